import os
import subprocess
import sys
import textwrap
from collections.abc import Callable

import numpy as np
import pytest


@pytest.fixture(params=["float32", "float64"])
def dtype(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture
def x() -> np.ndarray:
    """Small whole numbers, which every type under test holds exactly."""
    return np.random.default_rng(0).integers(0, 5, (12, 3)).astype("float64")


@pytest.fixture
def run() -> Callable[..., str]:
    """Runs a script in a new interpreter, which must end cleanly, and returns what it has printed."""

    def run(script: str, **environment: str) -> str:
        source = "import os, signal, sys, threading\nimport numpy as np\nimport fairkl\n" + textwrap.dedent(script)
        command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", source]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
