"""Kernel matrices. Each is n × m for the n rows of X and the m rows of Y, which is X by default."""

from typing import SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from fairkl._arrays import arrays
from fairkl._bridge import Array, Term, matrix
from fairkl._parameters import LINEAR, Bandwidth, integer, rbf, real


def rbf_kernel(X: ArrayLike, Y: ArrayLike | None = None, sigma: Bandwidth = 1.0) -> Array:
    """Returns exp(−‖x − y‖² / 2σ²) for each row x of X and y of Y.

    sigma="median" takes the median distance among the rows of both. For scikit-learn's γ, σ is 1/√(2γ).
    """
    return _gram(rbf("sigma", sigma), X, Y)


def linear_kernel(X: ArrayLike, Y: ArrayLike | None = None) -> Array:
    """Returns x·y for each row x of X and y of Y."""
    return _gram(LINEAR, X, Y)


def polynomial_kernel(
    X: ArrayLike, Y: ArrayLike | None = None, degree: SupportsIndex = 3, coef0: SupportsFloat = 1.0
) -> Array:
    """Returns (x·y + coef0)^degree for each row x of X and y of Y."""
    return _gram(("Polynomial", integer("degree", degree), real("coef0", coef0)), X, Y)


def _gram(kernel: Term, X: ArrayLike, Y: ArrayLike | None) -> Array:
    if Y is None:
        (x,) = arrays(X=X)
        return matrix((len(x), len(x)), x.dtype, "Gram", kernel, x)
    x, y = arrays(X=X, Y=Y)
    return matrix((len(x), len(y)), x.dtype, "CrossGram", kernel, x, y)
