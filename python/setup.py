"""Has Go build the extension module. The metadata is in pyproject.toml."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildWithGo(build_ext):
    def build_extension(self, ext: Extension) -> None:
        # Go writes a header beside the library, which must stay out of the wheel.
        library = Path(self.build_temp, "core.so").resolve()
        include = shlex.quote("-I" + sysconfig.get_path("include"))
        flags = ["-buildmode=c-shared", "-tags=python", "-trimpath", "-buildvcs=false", "-ldflags=-s"]
        environment = os.environ | {"CGO_ENABLED": "1", "CGO_CPPFLAGS": include}
        subprocess.run(["go", "build", *flags, "-o", library, "./shim"], env=environment, check=True)
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        library.replace(target)


setup(
    ext_modules=[Extension("fairkl._core", sources=[], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithGo},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
