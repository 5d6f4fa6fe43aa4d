"""The fairkl package, called as a user would."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter

import numpy as np
from job import CG_ITERATIONS, CG_TOLERANCE, Array, Call, Job, Kernel

import fairkl

outcome = attrgetter("statistic", "p_value")


class Ours:
    about = f"fairkl {fairkl.__version__}, NumPy {np.__version__}"

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        sigma, sigma_y = job.kernel.sigma or "median", job.kernel_y.sigma or "median"
        kernels = [fairkl.Linear() if job.kernel.name == "linear" else fairkl.RBF(s) for s in (sigma, sigma_y)]
        match job.function, job.kernel.name:
            case "gram", "rbf":
                return partial(fairkl.rbf_kernel, *arrays, sigma=sigma)
            case "gram", "linear":
                return partial(fairkl.linear_kernel, *arrays)
            case "gram", "poly":
                return partial(fairkl.polynomial_kernel, *arrays, degree=job.kernel.degree, coef0=job.kernel.coef0)
            case "gram", _:
                return partial(further_kernel(job.kernel), *arrays)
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
            case "hsic_test", _:
                return lambda: outcome(fairkl.hsic_test(*arrays, *kernels, permutations=job.count))
            case "mmd_test", _:
                return lambda: outcome(fairkl.mmd_test(*arrays, kernels[0], permutations=job.count))
            case "hsic_gradient" | "cka_gradient", _:
                return partial(getattr(fairkl, job.function), *arrays, *kernels)
            case "mmd_gradient", _:
                return partial(fairkl.mmd_gradient, *arrays, kernels[0])
            case "cka_matrix", _:
                return partial(fairkl.cka_matrix, arrays, kernel=kernels[0])
            case "minibatch_cka", _:
                return lambda: streamed(fairkl.MinibatchCKA(kernels[0]), zip(job.batches(arrays)))
            case "stream_cka", _:
                return lambda: streamed(fairkl.LinearStream(), job.batches(arrays))
            case "fourier", _:
                x, w, b = arrays
                return partial(fairkl.FeatureMap.from_weights(w, b[0]).transform, x)
            case "structured", _:
                return partial(fairkl.StructuredFeatures(job.count, sigma).fit(arrays[0]).transform, arrays[0])
            case "nystrom_transform", _:
                x, z = arrays
                return partial(fairkl.NystromFeatures(kernel=kernels[0], landmarks=z).fit(x).transform, x)
            case "embed", _:
                return partial(fairkl.random_fourier_features, *arrays, job.count, sigma, 0)
            case "nystrom", "rbf":
                return partial(fairkl.nystrom_approximate, *arrays, partial(fairkl.rbf_kernel, sigma=sigma))
            case "solve_cholesky", _:
                return partial(fairkl.solve_cholesky, *arrays)
            case "solve_cg", _:
                return partial(fairkl.solve_cg, *arrays, maxiter=CG_ITERATIONS, tol=CG_TOLERANCE)
        return None


def further_kernel(kernel: Kernel) -> "fairkl.Kernel":
    return {
        "laplacian": partial(fairkl.Laplacian, sigma=kernel.sigma),
        "matern": partial(fairkl.Matern, nu=kernel.nu, sigma=kernel.sigma),
        "cosine": fairkl.Cosine,
        "delta": fairkl.Delta,
        "arcsine": fairkl.Arcsine,
        "ntk": partial(fairkl.NTK, depth=kernel.depth),
    }[kernel.name]()


def streamed(accumulator: fairkl.LinearStream | fairkl.MinibatchCKA, batches: Iterable[Sequence[Array]]) -> Array:
    for arguments in batches:
        accumulator.add(*arguments)
    return accumulator.cka()
