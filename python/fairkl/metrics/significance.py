"""Tests of independence, and of two samples coming from one distribution."""

from dataclasses import dataclass, field
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairkl._arrays import columns
from fairkl._bridge import Precision, Term, value
from fairkl._parameters import estimator, integer
from fairkl._samples import paired, pooled
from fairkl.kernels.algebra import MEDIAN_RBF, Kernel, term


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
    kernel_f: Kernel = MEDIAN_RBF,
    kernel_q: Kernel = MEDIAN_RBF,
    debiased: bool = False,
    permutations: SupportsIndex = 1000,
    seed: SupportsIndex = 0,
) -> TestResult:
    """Tests whether the paired rows of f and q are independent, by comparing their HSIC with that of random pairings.

    p_value is (1 + the number that are at least as large) / (1 + permutations). Each side gets its own median.
    """
    x, y = paired(f, q)
    kernels = term("kernel_f", kernel_f, columns(x)), term("kernel_q", kernel_q, columns(y))
    return _result(x.dtype, "HSICTest", kernels, x, y, _draws(permutations, seed), estimator(debiased))


def hsic_gamma_test(
    f: ArrayLike,
    q: ArrayLike,
    kernel_f: Kernel = MEDIAN_RBF,
    kernel_q: Kernel = MEDIAN_RBF,
) -> TestResult:
    """Is hsic_test without permutations. Its approximate p-value is good near 0.05, and too small far below it."""
    x, y = paired(f, q)
    kernels = term("kernel_f", kernel_f, columns(x)), term("kernel_q", kernel_q, columns(y))
    return _result(x.dtype, "HSICGammaTest", kernels, x, y)


def mmd_test(
    X: ArrayLike,
    Y: ArrayLike,
    kernel: Kernel = MEDIAN_RBF,
    debiased: bool = False,
    permutations: SupportsIndex = 1000,
    seed: SupportsIndex = 0,
) -> TestResult:
    """Tests whether the rows of X and of Y come from one distribution, by comparing their MMD² with random splits'.

    p_value is as in hsic_test. A median pools both samples.
    """
    x, y = pooled(X, Y)
    k = term("kernel", kernel, columns(x))
    return _result(x.dtype, "MMDTest", k, x, y, _draws(permutations, seed), estimator(debiased))


def _draws(permutations: SupportsIndex, seed: SupportsIndex) -> Term:
    return integer("permutations", permutations), integer("seed", seed, range(2**32))


def _result(dtype: Precision, *call: object) -> TestResult:
    numbers = np.frombuffer(value(dtype, *call), np.float64)
    return TestResult(float(numbers[0]), float(numbers[1]), numbers[2:].copy())
