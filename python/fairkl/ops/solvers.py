"""Solvers of Ax = b for a symmetric positive definite A. b is (n,) or (n, k), and x has its shape."""

from collections.abc import Callable
from typing import SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from fairkl._arrays import arrays, real_array
from fairkl._bridge import Array, Term, matrix
from fairkl._parameters import integer, real


def solve_cholesky(A: ArrayLike, b: ArrayLike) -> Array:
    """Solves Ax = b by Cholesky factorisation. Raises ValueError if A is not positive definite."""
    a, rhs = arrays(A=A, b=b)
    return matrix(rhs.shape, rhs.dtype, "SolveCholesky", a, rhs)


def solve_cg(
    A: ArrayLike | Callable[[Array], ArrayLike],
    b: ArrayLike,
    x0: ArrayLike | None = None,
    maxiter: SupportsIndex = 100,
    tol: SupportsFloat = 1e-5,
) -> Array:
    """Solves Ax = b by conjugate gradients, starting from x0 or from 0.

    A may be a function that returns Av for a NumPy array v of the shape of b.
    If the residual is above tol·‖b‖ after maxiter steps, the last iterate comes with a RuntimeWarning.
    """
    guess = {} if x0 is None else {"x0": x0}
    if callable(A):
        rhs, *start = arrays(b=b, **guess)
        solver: Term = ("SolveCGFunc", _operator(A, rhs))
    else:
        a, rhs, *start = arrays(A=A, b=b, **guess)
        solver = ("SolveCG", a)
    limits = ("MaxIterations", integer("maxiter", maxiter), "Tolerance", real("tol", tol))
    return matrix(rhs.shape, rhs.dtype, solver, rhs, limits, ("InitialGuess", *start) if start else ())


def _operator(function: Callable[[Array], ArrayLike], like: Array) -> Term:
    """Returns an array for Go to put v in, and a callable that replaces it with function(v)."""
    shared = np.empty_like(like)

    def apply() -> None:
        product = real_array("A(v)", function(shared.copy()))  # the function may keep its argument
        if product.shape != shared.shape:
            raise ValueError(f"fairkl: wrong shape: A(v) has shape {product.shape}, but v has {shared.shape}")
        shared[...] = product

    return shared, apply
