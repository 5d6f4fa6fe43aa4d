"""The fairkl package, called as a user would."""

from functools import partial

import numpy as np
from job import CG_ITERATIONS, CG_TOLERANCE, Call, Job

import fairkl


class Ours:
    about = f"fairkl {fairkl.__version__}, NumPy {np.__version__}"

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        sigma, sigma_y = job.kernel.sigma or "median", job.kernel_y.sigma or "median"
        match job.function, job.kernel.name:
            case "gram", "rbf":
                return partial(fairkl.rbf_kernel, *arrays, sigma=sigma)
            case "gram", "linear":
                return partial(fairkl.linear_kernel, *arrays)
            case "gram", "poly":
                return partial(fairkl.polynomial_kernel, *arrays, degree=job.kernel.degree, coef0=job.kernel.coef0)
            case "center", _:
                return partial(fairkl.center_gram_unbiased if job.debiased else fairkl.center_kernel, *arrays)
            case "centering_matrix", _ if fairkl.centering_matrix(1).dtype == job.precision:
                return partial(fairkl.centering_matrix, job.count)
            case "hsic" | "cka" as statistic, "rbf":
                return partial(getattr(fairkl, f"{statistic}_rbf"), *arrays, sigma, sigma_y, job.debiased)
            case "hsic" | "cka" as statistic, "linear":
                return partial(getattr(fairkl, f"{statistic}_linear"), *arrays, job.debiased)
            case "mmd", "rbf":
                return partial(fairkl.mmd_rbf, *arrays, sigma, job.debiased)
            case "hsic_from_gram", _ if not job.debiased:
                return partial(fairkl.hsic_biased, *arrays)
            case "cka_from_gram", _:
                return partial(fairkl.cka_debiased if job.debiased else fairkl.cka_biased, *arrays)
            case "fourier", _:
                return partial(fairkl.random_kitchen_sinks, *arrays)
            case "embed", _:
                return partial(fairkl.random_fourier_features, *arrays, job.count, sigma, 0)
            case "nystrom", "rbf":
                return partial(fairkl.nystrom_approximate, *arrays, partial(fairkl.rbf_kernel, sigma=sigma))
            case "solve_cholesky", _:
                return partial(fairkl.solve_cholesky, *arrays)
            case "solve_cg", _:
                return partial(fairkl.solve_cg, *arrays, maxiter=CG_ITERATIONS, tol=CG_TOLERANCE)
        return None
