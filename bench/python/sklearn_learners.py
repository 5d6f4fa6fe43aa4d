"""scikit-learn's learners, on the problems that ours solve and at their tolerances."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from job import REGULARIZATION, Call, Job
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC


def learner(job: Job, arrays: list[np.ndarray]) -> Call | None:
    """Times either the fit or the use. In both cases the result is that of the use on the last array."""
    name, _, stage = job.function.partition("_")
    gamma, fitting = job.kernel.gamma, stage == "fit"
    match name:
        case "ridge":
            model, use = KernelRidge(alpha=REGULARIZATION, kernel="rbf", gamma=gamma), "predict"
        case "svm":  # the cache holds all of K
            model, use = SVC(C=REGULARIZATION, gamma=gamma, cache_size=500), "decision_function" if fitting else stage
        case "logistic":
            model, use = KernelLogistic(gamma), "predict_proba"
        case "neighbors":  # the nearest under an RBF kernel are the nearest rows
            model, use = KNeighborsClassifier(job.count, algorithm="brute"), "predict"
        case "pca":
            tolerance = 1e-6 if job.precision == "float32" else 1e-11
            model = KernelPCA(job.count, kernel="rbf", gamma=gamma, eigen_solver="arpack", tol=tolerance)
            use = "transform"
        case _:
            return None
    x, *targets, queries = arrays
    fit, result = partial(model.fit, x, *map(np.ravel, targets)), partial(getattr(model, use), queries)
    if fitting:
        return lambda: Later(fit(), result)
    fit()
    return result


@dataclass
class Later:
    """A fitted model, which is used only once the clock has stopped and its result is read."""

    model: Any
    result: Callable[[], np.ndarray]

    def __array__(self, dtype: object = None, copy: object = None) -> np.ndarray:
        return self.result()


@dataclass
class KernelLogistic:
    """LogisticRegression on the Cholesky factor of K. Those are exact features, and far cheaper than Nystroem's."""

    gamma: float

    def fit(self, x: np.ndarray, y: np.ndarray) -> Self:
        factor = cholesky(rbf_kernel(x, gamma=self.gamma).T, lower=True, overwrite_a=True, check_finite=False)
        linear = LogisticRegression(C=REGULARIZATION, tol=1e-5).fit(factor, y)
        weights = linear.coef_[0].astype(x.dtype)
        self.weights = solve_triangular(factor, weights, trans="T", lower=True, check_finite=False)
        self.x, self.bias = x, linear.intercept_[0]
        return self

    def predict_proba(self, x: np.ndarray) -> np.ndarray:
        scores = rbf_kernel(x, self.x, gamma=self.gamma) @ self.weights + self.bias
        return expit(np.stack([-scores, scores], 1))
