"""PyTorch on the CPU."""

import torch
from blas import loaded_blas
from formulas import Formulas
from job import Array, Job
from tiled import Tiled


class Torch(Formulas):
    xp = torch
    about = f"PyTorch {torch.__version__}, threads {torch.get_num_threads()}, {loaded_blas()}"

    def __init__(self) -> None:
        self.inference = torch.inference_mode()
        self.inference.__enter__()  # for the life of the process

    def median_of(self, x: Array) -> float:
        distances = torch.pdist(x)
        below = distances.median()  # the lower of the middle two
        above = below if len(distances) % 2 else -distances.neg_().median()
        return float(below + above) / 2

    def draw(self, x: Array, count: int) -> tuple[Array, Array]:
        return torch.randn(x.shape[1], count, dtype=x.dtype), torch.rand(count, dtype=x.dtype)

    def whiten(self, a: Array, b: Array) -> Array:
        return torch.linalg.solve_triangular(torch.linalg.cholesky(a), b, upper=False)

    def solve_cholesky(self, job: Job, a: Array, b: Array) -> Array:
        lower = torch.linalg.cholesky(a)
        half = torch.linalg.solve_triangular(lower, b, upper=False)
        return torch.linalg.solve_triangular(lower.T, half, upper=True)


class TiledTorch(Tiled, Torch):
    pass
