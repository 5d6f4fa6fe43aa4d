"""hyppo's permutation tests, with a process for each thread, and without its chi-squared shortcut."""

import os
import warnings
from importlib.metadata import version

import numpy as np
from hyppo.independence import Hsic
from hyppo.ksample import MMD
from job import Call, Job
from joblib import parallel_config
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer

WORKERS = int(os.environ["OMP_NUM_THREADS"])


class Hyppo:
    about = f"hyppo {version('hyppo')}, numba {version('numba')}, workers {WORKERS}"

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        if job.function not in ("hsic_test", "mmd_test"):
            return None
        x, y = arrays
        n, m, gamma = len(x), len(y), job.kernel.gamma  # hyppo has one bandwidth for both sides
        # Its statistics are multiples of √CKA, which these factors turn into ours.
        if job.function == "hsic_test":
            test, multiple, norms = Hsic, 1, centered_norm(x, gamma) * centered_norm(y, gamma) / n**2
        else:
            test, multiple = MMD, 2 * (n * m) ** 2 / (n + m) ** 4
            norms = centered_norm(np.concatenate(arrays), gamma) * (1 / n + 1 / m)

        def run(permutations: int, workers: int) -> tuple[float, float]:
            with parallel_config(backend="multiprocessing"):  # its workers end with the call
                found = test(bias=True, gamma=gamma).test(x, y, reps=permutations, workers=workers, auto=False)
            return (found.stat / multiple) ** 2 * norms, found.pvalue

        with warnings.catch_warnings(action="ignore"):  # of too few permutations
            run(2, 1)  # numba compiles
        return lambda: run(job.count, WORKERS)


def centered_norm(x: np.ndarray, gamma: float) -> float:
    return float(np.linalg.norm(KernelCenterer().fit_transform(rbf_kernel(x.astype(np.float64), gamma=gamma))))
