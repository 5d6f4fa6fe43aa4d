import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fairkl

_ROOT = np.random.default_rng(0).standard_normal((12, 12))
A = _ROOT @ _ROOT.T + 12 * np.eye(12)
B = np.arange(12.0)


@pytest.mark.parametrize("shape", [(12,), (12, 1), (12, 3)])
def test_solutions_have_the_shape_and_type_of_b(dtype: str, shape: tuple[int, ...]) -> None:
    a, b = A.astype(dtype), np.random.default_rng(1).random(shape, dtype)
    for got in fairkl.solve_cholesky(a, b), fairkl.solve_cg(a, b), fairkl.solve_cg(lambda v: a @ v, b):
        assert (got.shape, got.dtype) == (shape, dtype)
        assert np.linalg.norm(A @ got - b) <= 1e-5 * np.linalg.norm(b)


def test_tolerance() -> None:
    assert_allclose(fairkl.solve_cg(A, B, tol=1e-13), np.linalg.solve(A, B), rtol=0, atol=1e-11)


def test_a_right_guess_is_kept() -> None:
    x0 = np.linalg.solve(A, B)
    assert_array_equal(fairkl.solve_cg(A, B, x0, maxiter=1), x0)
    assert_array_equal(fairkl.solve_cg(A.dot, B, x0, maxiter=1), x0)


def test_the_last_iterate_comes_with_a_warning() -> None:
    with pytest.warns(RuntimeWarning, match="not converged") as caught:
        got = fairkl.solve_cg(A, B, maxiter=1)
    assert_allclose(got, B * (B @ B) / (B @ A @ B), rtol=1e-11)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"), pytest.raises(RuntimeWarning):
        fairkl.solve_cg(A, B, maxiter=1)


@pytest.mark.parametrize("error", [ZeroDivisionError("mine"), KeyboardInterrupt(), SystemExit(3)], ids=repr)
def test_an_exception_of_the_callable_is_raised_as_it_is(error: BaseException) -> None:
    calls = []

    def failing(v: np.ndarray) -> np.ndarray:
        calls.append(v)
        raise error

    with pytest.raises(type(error)) as caught:
        fairkl.solve_cg(failing, B)
    assert caught.value is error
    assert len(calls) == 1


def test_the_callable_may_keep_its_argument_and_call_fairkl() -> None:
    kept = []

    def product(v: np.ndarray) -> np.ndarray:
        kept.append((v, v.copy()))
        return fairkl.linear_kernel(A, v[None]).ravel()

    assert_allclose(A @ fairkl.solve_cg(product, B, tol=1e-13), B, rtol=0, atol=1e-11)
    assert len(kept) > 1
    assert all(np.array_equal(v, copy) for v, copy in kept)
