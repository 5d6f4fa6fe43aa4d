"""HSIC, CKA and MMD under any Kernel. None stores an n × n matrix."""

from numpy.typing import ArrayLike

from fairkl._arrays import columns
from fairkl._bridge import Scalar, statistic
from fairkl._parameters import estimator
from fairkl._samples import paired, pooled
from fairkl.kernels.algebra import MEDIAN_RBF, Kernel, term


def hsic(
    f: ArrayLike, q: ArrayLike, kernel_f: Kernel = MEDIAN_RBF, kernel_q: Kernel = MEDIAN_RBF, debiased: bool = False
) -> Scalar:
    """Returns the HSIC of the paired rows of f and q. Each side gets its own median."""
    return _dependence("HSIC", f, q, kernel_f, kernel_q, debiased)


def cka(
    f: ArrayLike, q: ArrayLike, kernel_f: Kernel = MEDIAN_RBF, kernel_q: Kernel = MEDIAN_RBF, debiased: bool = False
) -> Scalar:
    """Returns HSIC, scaled so that a sample has 1 with itself. It is 0 if either side is constant."""
    return _dependence("CKA", f, q, kernel_f, kernel_q, debiased)


def mmd(X: ArrayLike, Y: ArrayLike, kernel: Kernel = MEDIAN_RBF, debiased: bool = False) -> Scalar:
    """Returns the squared MMD between the rows of X and those of Y. A median pools both samples."""
    x, y = pooled(X, Y)
    return statistic(x.dtype, "MMD", term("kernel", kernel, columns(x)), x, y, estimator(debiased))


def _dependence(name: str, f: ArrayLike, q: ArrayLike, kernel_f: Kernel, kernel_q: Kernel, debiased: bool) -> Scalar:
    x, y = paired(f, q)
    kernels = term("kernel_f", kernel_f, columns(x)), term("kernel_q", kernel_q, columns(y))
    return statistic(x.dtype, name, kernels, x, y, estimator(debiased))
