"""HSIC, CKA and MMD² with their gradients with respect to the first sample, for use as penalties in training.

Each function returns the value and a gradient of the first sample's shape. A kernel is "rbf", which takes a sigma,
"linear", or "polynomial", which is (x·y + coef0)^degree. A median sigma is held constant.
"""

from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fairkl._arrays import arrays
from fairkl._bridge import Array, Scalar, Term, statistic
from fairkl._parameters import LINEAR, Bandwidth, estimator, integer, rbf, real

__all__ = ["cka_gradient", "hsic_gradient", "mmd_gradient"]

KernelName: TypeAlias = Literal["rbf", "linear", "polynomial"]


def hsic_gradient(
    f: ArrayLike,
    q: ArrayLike,
    sigma_f: Bandwidth = 1.0,
    sigma_q: Bandwidth = 1.0,
    debiased: bool = False,
    *,
    kernel_f: KernelName = "rbf",
    kernel_q: KernelName = "rbf",
    degree: SupportsIndex = 3,
    coef0: SupportsFloat = 1.0,
) -> tuple[Scalar, Array]:
    """Returns the HSIC of the paired rows of f and q, and its gradient with respect to f."""
    kernels = _kernel("_f", kernel_f, sigma_f, degree, coef0), _kernel("_q", kernel_q, sigma_q, degree, coef0)
    return _differentiate("HSICGradient", kernels, arrays(f=f, q=q), debiased)


def cka_gradient(
    f: ArrayLike,
    q: ArrayLike,
    sigma_f: Bandwidth = 1.0,
    sigma_q: Bandwidth = 1.0,
    debiased: bool = False,
    *,
    kernel_f: KernelName = "rbf",
    kernel_q: KernelName = "rbf",
    degree: SupportsIndex = 3,
    coef0: SupportsFloat = 1.0,
) -> tuple[Scalar, Array]:
    """Returns the CKA of the paired rows of f and q, and its gradient with respect to f. A constant side gives 0."""
    kernels = _kernel("_f", kernel_f, sigma_f, degree, coef0), _kernel("_q", kernel_q, sigma_q, degree, coef0)
    return _differentiate("CKAGradient", kernels, arrays(f=f, q=q), debiased)


def mmd_gradient(
    X: ArrayLike,
    Y: ArrayLike,
    sigma: Bandwidth = 1.0,
    debiased: bool = False,
    *,
    kernel: KernelName = "rbf",
    degree: SupportsIndex = 3,
    coef0: SupportsFloat = 1.0,
) -> tuple[Scalar, Array]:
    """Returns the squared MMD between the rows of X and those of Y, and its gradient with respect to X."""
    return _differentiate("MMDGradient", _kernel("", kernel, sigma, degree, coef0), arrays(X=X, Y=Y), debiased)


def _differentiate(function: str, kernels: Term, samples: list[Array], debiased: bool) -> tuple[Scalar, Array]:
    gradient = np.empty_like(samples[0])
    return statistic(gradient.dtype, function, kernels, *samples, estimator(debiased), "Into", gradient), gradient


def _kernel(side: str, name: KernelName, sigma: Bandwidth, degree: SupportsIndex, coef0: SupportsFloat) -> Term:
    if name == "rbf":
        return rbf("sigma" + side, sigma)
    if name == "linear":
        return LINEAR
    if name == "polynomial":
        return "Polynomial", integer("degree", degree), real("coef0", coef0)
    raise ValueError(f'fairkl: bad parameter: kernel{side} is {name!r}, but must be "rbf", "linear" or "polynomial"')
