"""What the harness asks for. This mirrors internal/job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

Array = Any  # of NumPy, PyTorch or JAX
Call = Callable[[], Array]

CG_TOLERANCE = 1e-5
CG_ITERATIONS = 100


@dataclass(slots=True)
class Kernel:
    name: str
    sigma: float  # 0 for the median bandwidth
    degree: int
    coef0: float

    @property
    def median(self) -> bool:
        return self.name == "rbf" and not self.sigma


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

    @property
    def huge(self) -> bool:
        """Whether a peer that stores whole matrices would need gigabytes."""
        return self.entries > 2**27


class Contestant(Protocol):
    about: str

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        """Returns the call to time, with nothing left to compile, or None to sit the job out."""
