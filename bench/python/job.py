"""What the harness asks for. This mirrors internal/job."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

Array = Any  # of NumPy, PyTorch or JAX
Call = Callable[[], Array | tuple[Array, ...]]  # a tuple stands for its parts' entries in turn

CG_TOLERANCE = 1e-5
CG_ITERATIONS = 100
REGULARIZATION = 1


@dataclass(slots=True)
class Kernel:
    name: str
    sigma: float  # 0 for the median bandwidth
    degree: int
    coef0: float
    nu: float
    depth: int

    @property
    def median(self) -> bool:
        return self.name == "rbf" and not self.sigma

    @property
    def gamma(self) -> float | None:
        return 0.5 / self.sigma**2 if self.sigma else None


@dataclass(slots=True)
class Job:
    function: str
    kernel: Kernel
    kernel_y: Kernel
    debiased: bool
    count: int
    precision: str
    files: list[str]
    entries: float

    @classmethod
    def parse(cls, fields: dict[str, Any]) -> "Job":
        return cls(**fields | {name: Kernel(**fields[name]) for name in ("kernel", "kernel_y")})

    def batches(self, samples: Sequence[Array]) -> Iterator[list[Array]]:
        for first in range(0, len(samples[0]), self.count):
            yield [x[first : first + self.count] for x in samples]

    @property
    def differentiated(self) -> str:
        """The statistic whose gradient is asked for, or nothing."""
        return self.function.rpartition("_gradient")[0]

    @property
    def huge(self) -> bool:
        """Whether a peer that stores whole matrices would need gigabytes."""
        return self.entries > 2**27


class Contestant(Protocol):
    about: str

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        """Returns the call to time, with nothing left to compile, or None to sit the job out."""
