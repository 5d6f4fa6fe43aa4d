"""Explains the parts of the original library that are left out."""

import functools
import re
import sys
from typing import NoReturn

NO_GRADIENTS = (
    "these functions run outside JAX and PyTorch, so tracing or differentiating them is not offered "
    "(fairkl.gradients has the derivatives of HSIC, CKA and MMD)"
)

_KERAS_NAME = re.compile(r"layers|losses|models|Fair[A-Z]\w*|[A-Z]\w*(Layer|Loss|Metric|Model|Regularizer)")


def refuse(name: str) -> NoReturn:
    raise ImportError(
        f"{name} is not offered: fairkl-go has no Keras layers, losses or models. It has the functions in "
        "fairkl.kernels, fairkl.metrics and fairkl.ops, such as rbf_kernel, hsic_rbf, cka_rbf, mmd_rbf and "
        "solve_cholesky. For the rest, install the original fairkl in another environment."
    )


def explain_missing_names() -> None:
    """Gives each module of the package a __getattr__, here so that type checkers still report unknown names."""
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] == "fairkl":
            vars(module)["__getattr__"] = functools.partial(_missing, name)


def _missing(module: str, name: str) -> NoReturn:
    # "from fairkl import name" would replace the message of an AttributeError.
    if _KERAS_NAME.fullmatch(name):
        refuse(f"{module}.{name}")
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
