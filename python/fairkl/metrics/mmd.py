"""The maximum mean discrepancy."""

from numpy.typing import ArrayLike

from fairkl._bridge import Scalar, statistic
from fairkl._parameters import Bandwidth, estimator, rbf
from fairkl._samples import pooled


def mmd_rbf(X: ArrayLike, Y: ArrayLike, sigma: Bandwidth = 1.0, debiased: bool = False) -> Scalar:
    """Returns the squared MMD between the rows of X and those of Y: mean Kxx + mean Kyy − 2·mean Kxy.

    sigma="median" pools both samples. The debiased estimator leaves out the diagonals, and may be negative.
    """
    x, y = pooled(X, Y)
    return statistic(x.dtype, "MMD", rbf("sigma", sigma), x, y, estimator(debiased))
