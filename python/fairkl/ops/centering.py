"""Centering in feature space."""

from typing import SupportsIndex

from numpy.typing import ArrayLike

from fairkl._arrays import arrays
from fairkl._bridge import DOUBLE, Array, matrix
from fairkl._parameters import integer


def center_kernel(K: ArrayLike) -> Array:
    """Returns HKH for the square matrix K, where H = I − 11ᵀ/n. Its rows and columns sum to 0."""
    (k,) = arrays(K=K)
    return matrix(k.shape, k.dtype, "Center", k)


def centering_matrix(n: SupportsIndex) -> Array:
    """Returns the n × n matrix H = I − 11ᵀ/n, in float64. center_kernel does not need it."""
    size = integer("n", n)
    return matrix((size, size), DOUBLE, "CenteringMatrix", size)
