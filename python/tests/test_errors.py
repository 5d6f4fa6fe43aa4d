import sys
from collections.abc import Callable

import numpy as np
import pytest

import fairkl
from fairkl import _bridge

X = np.arange(6.0).reshape(3, 2)
TALL = np.ones((3_000_000, 1), "float32")

REFUSALS = [
    (lambda: fairkl.rbf_kernel(X, X.T), ValueError, "wrong shape: x has 2 columns but y has 3$"),
    (lambda: fairkl.rbf_kernel([]), ValueError, "empty input: x has no rows$"),
    (lambda: fairkl.rbf_kernel(X[:, :0]), ValueError, "empty input: x has no columns$"),
    (lambda: fairkl.hsic_rbf(X, [1, np.nan, 3]), ValueError, "not finite: y has NaN at row 1, column 0$"),
    (lambda: fairkl.cka_linear(X, X, debiased=True), ValueError, "too few rows"),
    (lambda: fairkl.center_kernel([1, 2]), ValueError, "wrong shape: k is 2 × 1"),
    (lambda: fairkl.rbf_kernel(X, sigma=0), ValueError, "bad parameter: sigma is 0"),
    (lambda: fairkl.rbf_kernel(X, sigma=10**400), ValueError, "overflow: sigma"),
    (lambda: fairkl.rbf_kernel(X, sigma="mean"), ValueError, 'bad parameter: .* a number or "median"'),
    (lambda: fairkl.rbf_kernel(X, sigma=[1, 2]), TypeError, "sigma .* must be one number"),
    (lambda: fairkl.rbf_kernel(X, sigma=None), TypeError, "sigma is of type NoneType"),
    (lambda: fairkl.polynomial_kernel(X, degree=2.5), ValueError, "bad parameter: degree .* whole number"),
    (lambda: fairkl.polynomial_kernel(X, degree=2**63), ValueError, "bad parameter: degree .* outside"),
    (lambda: fairkl.polynomial_kernel(X, degree=1000), ValueError, "overflow"),
    (lambda: fairkl.hsic_linear(*[np.float32([0, 1e15])] * 2), ValueError, "overflow: .* float32"),
    (lambda: fairkl.centering_matrix(0), ValueError, "bad parameter: n is 0"),
    (lambda: fairkl.centering_matrix(-2), ValueError, "bad parameter: n is -2"),
    (lambda: fairkl.random_fourier_features(X, -1, 1.0), ValueError, "bad parameter: the number of features"),
    (lambda: fairkl.random_fourier_features(X, 4, 1.0, 2**32), ValueError, "bad parameter: seed"),
    (lambda: fairkl.random_fourier_features(X, 4, 1.0, -1), ValueError, "bad parameter: seed"),
    (lambda: fairkl.random_kitchen_sinks(X, np.ones((2, 4)), np.ones((2, 2))), ValueError, "wrong shape: b has"),
    (lambda: fairkl.random_kitchen_sinks([1], [1, 2], [0]), ValueError, "wrong shape: x has 1 columns but w has 2"),
    (lambda: fairkl.random_kitchen_sinks([1], [1], [0, 0]), ValueError, "wrong shape: w has 1 columns but b has 2"),
    (lambda: fairkl.random_kitchen_sinks([1], [np.nan], [0]), ValueError, "not finite: w has NaN"),
    (lambda: fairkl.random_kitchen_sinks([1], [1], [np.nan]), ValueError, "not finite: b has NaN"),
    (lambda: fairkl.nystrom_approximate(X, X[:2], lambda a, b: b @ a.T), ValueError, "wrong shape: kernel_fn"),
    (lambda: fairkl.solve_cholesky(-np.eye(3), X), ValueError, "not positive definite"),
    (lambda: fairkl.solve_cg(lambda v: v[:1], X), ValueError, r"wrong shape: A\(v\)"),
    (lambda: fairkl.solve_cg(lambda v: 1j * v, X), TypeError, r"A\(v\) has dtype complex"),
    (lambda: fairkl.rbf_kernel(TALL), MemoryError, "too large: a 3000000 × 3000000 matrix of float32"),
    (lambda: fairkl.rbf_kernel(TALL, TALL.reshape(-1, 2)), ValueError, "wrong shape"),
    (lambda: fairkl.centering_matrix(2**63 - 1), MemoryError, "too large"),
    (lambda: fairkl.random_fourier_features(X, 2**62, 1.0), MemoryError, "too large"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS, ids=[message for _, _, message in REFUSALS])
def test_refusal(call: Callable[[], object], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match="^fairkl: " + message):
        call()


def test_results_have_the_memory_limit_of_go() -> None:
    with pytest.raises(MemoryError) as by_default:
        fairkl.random_fourier_features(X, 2**50, 1.0)
    with pytest.raises(MemoryError) as by_the_bridge:
        fairkl.rbf_kernel(TALL)
    assert str(by_the_bridge.value).split("limit")[1] == str(by_default.value).split("limit")[1]


def test_a_panic_becomes_an_exception() -> None:
    with pytest.raises(SystemError, match=r"internal error.*no kernel Unknown"):
        _bridge.statistic(X.dtype, "MMD", "Unknown", X, X)


def test_arguments_are_released_after_success_and_failure(x: np.ndarray) -> None:
    references = sys.getrefcount(x)
    fairkl.rbf_kernel(x)
    with pytest.raises(ValueError, match="sigma"):
        fairkl.rbf_kernel(x, sigma=-1.0)
    with pytest.raises(ValueError, match="at most 64 values"):
        _bridge.value(x.dtype, *[x] * 65)
    assert sys.getrefcount(x) == references
