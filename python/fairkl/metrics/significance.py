"""Tests of independence, and of two samples coming from one distribution."""

from dataclasses import dataclass, field
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairkl._arrays import columns
from fairkl._bridge import Array, Precision, Term, value
from fairkl._parameters import Bandwidth, estimator, integer, rbf
from fairkl._samples import paired, pooled
from fairkl.kernels.algebra import Kernel, term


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
    kernel_f: Kernel | None = None,
    kernel_q: Kernel | None = None,
    debiased: bool = False,
    permutations: SupportsIndex = 1000,
    seed: SupportsIndex = 0,
    *,
    sigma_f: Bandwidth | None = None,
    sigma_q: Bandwidth | None = None,
) -> TestResult:
    """Tests whether the paired rows of f and q are independent, by comparing their HSIC with that of random pairings.

    p_value is (1 + the number that are at least as large) / (1 + permutations). A side without a kernel gets an RBF,
    whose bandwidth is its sigma or else the median.
    """
    x, y = paired(f, q)
    kernels = _kernel("_f", kernel_f, sigma_f, x), _kernel("_q", kernel_q, sigma_q, y)
    return _result(x.dtype, "HSICTest", kernels, x, y, _draws(permutations, seed), estimator(debiased))


def hsic_gamma_test(
    f: ArrayLike,
    q: ArrayLike,
    kernel_f: Kernel | None = None,
    kernel_q: Kernel | None = None,
    *,
    sigma_f: Bandwidth | None = None,
    sigma_q: Bandwidth | None = None,
) -> TestResult:
    """Is hsic_test without permutations. Its approximate p-value is good near 0.05, and too small far below it."""
    x, y = paired(f, q)
    kernels = _kernel("_f", kernel_f, sigma_f, x), _kernel("_q", kernel_q, sigma_q, y)
    return _result(x.dtype, "HSICGammaTest", kernels, x, y)


def mmd_test(
    X: ArrayLike,
    Y: ArrayLike,
    kernel: Kernel | None = None,
    debiased: bool = False,
    permutations: SupportsIndex = 1000,
    seed: SupportsIndex = 0,
    *,
    sigma: Bandwidth | None = None,
) -> TestResult:
    """Tests whether the rows of X and of Y come from one distribution, by comparing their MMD² with random splits'.

    Without a kernel it takes an RBF, whose bandwidth is sigma or else the median of both samples together.
    """
    x, y = pooled(X, Y)
    k = _kernel("", kernel, sigma, x)
    return _result(x.dtype, "MMDTest", k, x, y, _draws(permutations, seed), estimator(debiased))


def _kernel(suffix: str, kernel: Kernel | None, sigma: Bandwidth | None, rows: Array) -> Term:
    if kernel is None:
        return rbf(f"sigma{suffix}", "median" if sigma is None else sigma)
    if sigma is not None:
        raise TypeError(f"fairkl: give kernel{suffix} or sigma{suffix}, but not both")
    return term(f"kernel{suffix}", kernel, columns(rows))


def _draws(permutations: SupportsIndex, seed: SupportsIndex) -> Term:
    return integer("permutations", permutations), integer("seed", seed, range(2**32))


def _result(dtype: Precision, *call: object) -> TestResult:
    numbers = np.frombuffer(value(dtype, *call), np.float64)
    return TestResult(float(numbers[0]), float(numbers[1]), numbers[2:].copy())
