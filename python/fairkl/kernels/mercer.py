"""Is it a kernel?"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairkl._arrays import arrays, columns
from fairkl._bridge import DOUBLE, value
from fairkl.kernels.algebra import Kernel, term


class IndefiniteError(ValueError):
    """A symmetric matrix K has a negative eigenvalue. alpha is a unit vector with alpha @ K @ alpha < 0."""

    alpha: NDArray[np.float64]


def check_mercer(X: ArrayLike, kernel: Kernel | None = None) -> None:
    """Checks the matrix of kernel on the rows of X or, without a kernel, the matrix X itself.

    Raises ValueError if it is not symmetric, and IndefiniteError if an eigenvalue is below −τ times its Frobenius norm.
    τ is 10⁻⁵ for a float32 matrix, and otherwise 10⁻¹¹. Negative entries are allowed.
    """
    (x,) = arrays(X=X)
    call = ("CheckMercerFromGram",) if kernel is None else ("CheckMercer", term("kernel", kernel, columns(x)))
    if proof := value(x.dtype, call, x):
        error = IndefiniteError(proof[len(x) * DOUBLE.itemsize :].decode())
        error.alpha = np.frombuffer(proof, np.float64, len(x)).copy()
        raise error
