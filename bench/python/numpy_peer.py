"""NumPy, with SciPy's LAPACK."""

import numpy as np
import scipy.linalg
from answers import Answers
from blas import loaded_blas
from job import Array, Job
from scipy.spatial.distance import cdist, pdist, squareform
from tiled import Tiled


class NumPy(Answers):
    xp = np
    about = f"NumPy {np.__version__}, {loaded_blas()}"

    def __init__(self) -> None:
        self.random = np.random.default_rng(0)

    def prefers_bare_product(self, x: Array, y: Array) -> bool:
        """NumPy computes only half of x @ x.T."""
        return (y is x and x.shape[1] > 256) or super().prefers_bare_product(x, y)

    def median_of(self, x: Array) -> float:
        if x.shape[1] <= 8:
            squares = pdist(x, "sqeuclidean")
        else:
            squares = squareform(self.scaled_distances(1.0, x, x), force="tovector", checks=False)
        middle = len(squares) // 2
        squares.partition(middle)
        below = squares[middle] if len(squares) % 2 else squares[:middle].max()
        return float(np.sqrt(below) + np.sqrt(squares[middle])) / 2

    def manhattan(self, x: Array, y: Array) -> Array:
        return cdist(x, y, "cityblock").astype(x.dtype, copy=False)

    def permuted(self, k: Array, order: Array) -> Array:
        return k.take(order, 0).take(order, 1, mode="wrap")

    def draw(self, x: Array, count: int) -> tuple[Array, Array]:
        return self.random.standard_normal((x.shape[1], count), x.dtype), self.random.random(count, x.dtype)

    def whiten(self, a: Array, b: Array) -> Array:
        lower = scipy.linalg.cholesky(a.T, lower=True, overwrite_a=True, check_finite=False)
        return scipy.linalg.get_blas_funcs("trsm", (a,))(1, lower, b.T, side=1, lower=1, trans_a=1, overwrite_b=1).T

    def solve_cholesky(self, job: Job, a: Array, b: Array) -> Array:
        posv = scipy.linalg.lapack.sposv if a.dtype == np.float32 else scipy.linalg.lapack.dposv
        return posv(a.T, b, lower=True)[1]  # a.T is in LAPACK's order already


class TiledNumPy(Tiled, NumPy):
    pass
