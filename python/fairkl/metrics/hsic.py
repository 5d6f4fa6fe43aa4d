"""The Hilbert–Schmidt independence criterion: ⟨K̃, L̃⟩/n² for the centered Gram matrices of paired rows."""

from numpy.typing import ArrayLike

from fairkl._arrays import arrays
from fairkl._bridge import Scalar, statistic
from fairkl._parameters import LINEAR, Bandwidth, estimator, rbf
from fairkl._samples import paired


def hsic_biased(K_f: ArrayLike, K_q: ArrayLike, H: object = None) -> Scalar:
    """Returns the HSIC of two n × n Gram matrices. H is ignored."""
    kf, kq = arrays(K_f=K_f, K_q=K_q)
    return statistic(kf.dtype, "HSICFromGram", kf, kq)


def hsic_rbf(
    f: ArrayLike, q: ArrayLike, sigma_f: Bandwidth = 1.0, sigma_q: Bandwidth = 1.0, debiased: bool = False
) -> Scalar:
    """Returns the HSIC of the paired rows of f and q under RBF kernels. It tends to 0 if they are independent.

    The debiased estimator needs 4 rows, and may be negative.
    """
    x, y = paired(f, q)
    return statistic(x.dtype, "HSIC", rbf("sigma_f", sigma_f), rbf("sigma_q", sigma_q), x, y, estimator(debiased))


def hsic_linear(f: ArrayLike, q: ArrayLike, debiased: bool = False) -> Scalar:
    """Returns the HSIC of the paired rows of f and q under linear kernels: the sum of their squared covariances."""
    x, y = paired(f, q)
    return statistic(x.dtype, "HSIC", LINEAR, LINEAR, x, y, estimator(debiased))
