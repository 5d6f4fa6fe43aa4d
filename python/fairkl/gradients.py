"""HSIC, CKA and MMD² with their gradients with respect to the first sample, for use as penalties in training.

Each function returns the value and a gradient of the first sample's shape. The kernel on that sample is RBF, Linear or
Polynomial. A median sigma is held constant.
"""

import numpy as np
from numpy.typing import ArrayLike

from fairkl._arrays import arrays, columns
from fairkl._bridge import Array, Scalar, Term, statistic
from fairkl._parameters import estimator
from fairkl._samples import encoded
from fairkl.kernels.algebra import Kernel, term

__all__ = ["cka_gradient", "hsic_gradient", "mmd_gradient"]


def hsic_gradient(
    f: ArrayLike, q: ArrayLike, kernel_f: Kernel, kernel_q: Kernel, debiased: bool = False
) -> tuple[Scalar, Array]:
    """Returns the HSIC of the paired rows of f and q, and its gradient with respect to f."""
    return _dependence("HSICGradient", f, q, kernel_f, kernel_q, debiased)


def cka_gradient(
    f: ArrayLike, q: ArrayLike, kernel_f: Kernel, kernel_q: Kernel, debiased: bool = False
) -> tuple[Scalar, Array]:
    """Returns the CKA of the paired rows of f and q, and its gradient with respect to f. A constant side gives 0."""
    return _dependence("CKAGradient", f, q, kernel_f, kernel_q, debiased)


def mmd_gradient(X: ArrayLike, Y: ArrayLike, kernel: Kernel, debiased: bool = False) -> tuple[Scalar, Array]:
    """Returns the squared MMD between the rows of X and those of Y, and its gradient with respect to X."""
    x, y = arrays(X=X, Y=Y)
    return _differentiate("MMDGradient", term("kernel", kernel, columns(x)), x, y, debiased)


def _dependence(
    name: str, f: ArrayLike, q: ArrayLike, kernel_f: Kernel, kernel_q: Kernel, debiased: bool
) -> tuple[Scalar, Array]:
    x, y = arrays(f=f, **encoded(q=q))
    kernels = term("kernel_f", kernel_f, columns(x)), term("kernel_q", kernel_q, columns(y))
    return _differentiate(name, kernels, x, y, debiased)


def _differentiate(name: str, kernels: Term, x: Array, y: Array, debiased: bool) -> tuple[Scalar, Array]:
    gradient = np.empty_like(x)
    return statistic(x.dtype, name, kernels, x, y, estimator(debiased), "Into", gradient), gradient
