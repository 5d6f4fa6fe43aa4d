"""Tests of independence, and of two samples coming from one distribution."""

from dataclasses import dataclass, field
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairkl._arrays import arrays
from fairkl._bridge import Precision, Term, value
from fairkl._parameters import Bandwidth, estimator, integer, rbf


@dataclass(frozen=True)
class TestResult:
    """The observed statistic, its p-value, and in null the statistic of each permutation."""

    __test__ = False  # pytest would collect it from any test module that imports it

    statistic: float
    p_value: float
    null: NDArray[np.float64] = field(repr=False, compare=False)


def hsic_test(
    f: ArrayLike,
    q: ArrayLike,
    sigma_f: Bandwidth = "median",
    sigma_q: Bandwidth = "median",
    debiased: bool = False,
    permutations: SupportsIndex = 1000,
    seed: SupportsIndex = 0,
) -> TestResult:
    """Tests whether the paired rows of f and q are independent, by comparing their HSIC with that of random pairings.

    p_value is (1 + the number that are at least as large) / (1 + permutations).
    """
    x, y = arrays(f=f, q=q)
    kernels = rbf("sigma_f", sigma_f), rbf("sigma_q", sigma_q)
    return _result(x.dtype, "HSICTest", kernels, x, y, _draws(permutations, seed), estimator(debiased))


def hsic_gamma_test(
    f: ArrayLike, q: ArrayLike, sigma_f: Bandwidth = "median", sigma_q: Bandwidth = "median"
) -> TestResult:
    """Is hsic_test without permutations. Its approximate p-value is good near 0.05, and too small far below it."""
    x, y = arrays(f=f, q=q)
    return _result(x.dtype, "HSICGammaTest", rbf("sigma_f", sigma_f), rbf("sigma_q", sigma_q), x, y)


def mmd_test(
    X: ArrayLike,
    Y: ArrayLike,
    sigma: Bandwidth = "median",
    debiased: bool = False,
    permutations: SupportsIndex = 1000,
    seed: SupportsIndex = 0,
) -> TestResult:
    """Tests whether the rows of X and of Y come from one distribution, by comparing their MMD² with random splits'."""
    x, y = arrays(X=X, Y=Y)
    return _result(x.dtype, "MMDTest", rbf("sigma", sigma), x, y, _draws(permutations, seed), estimator(debiased))


def _draws(permutations: SupportsIndex, seed: SupportsIndex) -> Term:
    return integer("permutations", permutations), integer("seed", seed, range(2**32))


def _result(dtype: Precision, *call: object) -> TestResult:
    numbers = np.frombuffer(value(dtype, *call), np.float64)
    return TestResult(float(numbers[0]), float(numbers[1]), numbers[2:].copy())
