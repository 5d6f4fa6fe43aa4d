"""scikit-learn and SciPy, where they have the function, with their checks turned off."""

from functools import partial

import numpy as np
import scipy
import sklearn
from blas import loaded_blas
from job import CG_ITERATIONS, CG_TOLERANCE, Call, Job
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import cg
from scipy.spatial.distance import pdist
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.metrics import pairwise
from sklearn.preprocessing import KernelCenterer
from sklearn_learners import learner

sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


class ScikitLearn:
    about = f"scikit-learn {sklearn.__version__}, SciPy {scipy.__version__}, {loaded_blas()}"

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        kernel, gamma = job.kernel, job.kernel.gamma
        match job.function, kernel.name, arrays:
            case "gram", "rbf", _ if gamma:
                return partial(pairwise.rbf_kernel, *arrays, gamma=gamma)
            case "gram", "linear", _:
                return partial(pairwise.linear_kernel, *arrays)
            case "gram", "poly", _:
                return partial(pairwise.polynomial_kernel, *arrays, degree=kernel.degree, gamma=1, coef0=kernel.coef0)
            case "gram", "laplacian", _:
                return partial(pairwise.laplacian_kernel, *arrays, gamma=1 / kernel.sigma)
            case "gram", "matern", _:
                return partial(Matern(kernel.sigma, nu=kernel.nu), *arrays)
            case "gram", "cosine", _:
                return partial(pairwise.cosine_similarity, *arrays)
            case "distances", _, _:
                return partial(pairwise.euclidean_distances, *arrays, squared=True)
            case "median", _, [x]:
                return lambda: np.median(pdist(x), overwrite_input=True)
            case "center", _, [k] if not job.debiased:
                return partial(KernelCenterer().fit_transform, k)
            case "fourier" | "structured", _, [x, w, b]:
                sampler = RBFSampler(n_components=w.shape[1]).fit(x)
                sampler.random_weights_, sampler.random_offset_ = w, b[0]
                return partial(sampler.transform, x)
            case "embed", _, [x]:
                return partial(RBFSampler(gamma=gamma, n_components=job.count).fit_transform, x)
            case "nystrom", "rbf", [x, z]:
                return lambda: outer(Nystroem(gamma=gamma, n_components=len(z)).fit(z).transform(x))
            case "nystrom_transform", "rbf", [x, z]:
                return partial(Nystroem(gamma=gamma, n_components=len(z)).fit(z).transform, x)
            case "solve_cholesky", _, [a, b]:
                return lambda: cho_solve(cho_factor(a.T, lower=True, check_finite=False), b, check_finite=False)
            case "solve_cg", _, [a, b] if b.shape[1] == 1:
                return lambda: cg(a, b, rtol=CG_TOLERANCE, maxiter=CG_ITERATIONS)[0]
        return learner(job, arrays)


def outer(features: np.ndarray) -> np.ndarray:
    return features @ features.T
