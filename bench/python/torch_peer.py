"""PyTorch on the CPU."""

import numpy as np
import torch
from answers import Answers
from blas import loaded_blas
from formulas import Formulas
from job import Array, Call, Job
from tiled import Tiled


class Torch(Answers):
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

    def manhattan(self, x: Array, y: Array) -> Array:
        return torch.cdist(x, y, p=1)

    def permuted(self, k: Array, order: Array) -> Array:
        return k.index_select(0, order).gather(1, order.expand_as(k))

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


class Autograd(Formulas):
    """The gradients as PyTorch finds them from the values. Torch has those that are worked out by hand."""

    xp = torch
    about = Torch.about

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        if not job.differentiated:
            return None
        x, y = self.inputs(job, arrays)
        x.requires_grad_()

        def value_and_gradient() -> tuple[Array, Array]:
            value = getattr(self, job.differentiated)(job, x, y)
            return value.detach(), *torch.autograd.grad(value, x)

        return value_and_gradient

    def in_place(self, function: str, a: Array, *arguments: float) -> Array:
        return getattr(a, f"{function}_")(*arguments)  # out= cannot be differentiated
