import json
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import fairkl
from fairkl import NTK, RBF, Arcsine, Cosine, Delta, Exp, Laplacian, Linear, Matern, Normalized, Polynomial

FIXTURES = json.loads((Path(__file__).parents[2] / "testdata/kernels/sklearn.json").read_text())


@pytest.mark.parametrize("name", FIXTURES)
def test_kernels_agree_with_scikit_learn(name: str, dtype: str) -> None:
    case = FIXTURES[name]
    x, y = (np.array(case[side], dtype).reshape(case["rows"], -1) for side in "xy")
    kernels = [Laplacian(200), Cosine(), Matern(0.5, 50), Matern(1.5, 50), Matern(2.5, 50)]
    kernels.append(np.float32(2) * Matern(1.5, 50) ** 3 + RBF(50) * Polynomial(1, 4))
    for kernel, want in zip(kernels, case["grams"].values(), strict=True):
        got = kernel(x, y)
        assert got.dtype == dtype
        assert np.abs(got.ravel() - want).max() <= {"float32": 1e-5, "float64": 1e-11}[dtype] * max(want)


def test_other_kernels() -> None:
    x = np.array([[3.0, 0], [0, 4], [3, 0], [0, 0]])
    same = np.array([[1, 0, 1, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0]])
    np.testing.assert_allclose(Arcsine()(x), same, atol=1e-15)
    np.testing.assert_allclose(Normalized(Linear() ** 2)(x), same, atol=1e-15)
    np.testing.assert_allclose(Exp(Delta())(x), np.exp(same + np.diag([0, 0, 0, 1])))
    np.testing.assert_allclose(NTK()(x)[0], [18, 12 / np.pi, 18, 0])
    np.testing.assert_allclose(Laplacian("median")(x[:2])[0, 1], 1 / np.e)


def test_statistics_take_any_kernel(x: np.ndarray) -> None:
    k, delta = sum(RBF(sigma) for sigma in range(1, 41)) + Cosine(), Delta()
    q = x[:, 0]
    assert fairkl.hsic(x, q, k, delta) == pytest.approx(fairkl.hsic_biased(k(x), delta(q)), rel=1e-11)
    assert fairkl.cka(x, q, k, delta, debiased=True) == pytest.approx(fairkl.cka_debiased(k(x), delta(q)), rel=1e-11)
    a, b = x[:5], x[5:]
    assert fairkl.mmd(a, b, k) == pytest.approx(k(a).mean() + k(b).mean() - 2 * k(a, b).mean(), rel=1e-11)
    np.testing.assert_allclose(fairkl.nystrom_approximate(x, x, k), k(x), atol=1e-9)


def test_python_functions_combine_and_stay_on_the_calling_thread(dtype: str) -> None:
    x, threads = np.random.default_rng(0).normal(size=(150, 2)).astype(dtype), set()

    def distance(a: np.ndarray, b: np.ndarray) -> float:
        threads.add(threading.get_ident())
        return abs(a[0] - b[0]) + abs(a[1] - b[1])

    dot, doubled = fairkl.FuncKernel(np.dot), fairkl.FeatureKernel(4, lambda row: [*row, *row])
    ours = 2 * fairkl.DistanceKernel(distance) ** 2 * RBF("median") + Exp(Normalized(dot)) + doubled
    built_in = 2 * Laplacian(0.5) * RBF("median") + Exp(Cosine()) + 2 * Linear()
    np.testing.assert_allclose(ours(x), built_in(x), atol=1e-4)
    assert fairkl.mmd(x[:9], x[9:20], ours) == pytest.approx(fairkl.mmd(x[:9], x[9:20], built_in), rel=1e-4)
    assert threads == {threading.get_ident()}


def test_errors(x: np.ndarray) -> None:
    with pytest.raises(ZeroDivisionError):
        fairkl.hsic(x, x, fairkl.FuncKernel(lambda a, b: 1 / 0), RBF(1))
    for kernel, message in [
        (Matern(2, 1), "nu is 2, but must be 0.5, 1.5 or 2.5"),
        (-1 * RBF(1), "factor is -1"),
        (RBF(np.nan), "sigma is NaN"),
        (fairkl.FuncKernel(lambda a, b: np.inf), r"function is \+Inf for the row"),
        (fairkl.FeatureKernel(2, lambda row: row), r"shape \(3,\), but count is 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            kernel(x)
    with pytest.raises(TypeError, match="kernel is 'rbf', but must be a Kernel"):
        fairkl.mmd(x, x, "rbf")
    with pytest.raises(TypeError):
        RBF(1) + 1


def test_kernels_pickle() -> None:
    kernel = pickle.loads(pickle.dumps(Matern(2.5, "median") + 2 * NTK(3)))
    assert repr(kernel) == "Sum(MaternMedian(2.5), Scaled(2.0, NTK(3)))"


def test_mercer(x: np.ndarray) -> None:
    fairkl.check_mercer(x, Arcsine() * NTK(2))
    fairkl.check_mercer([[1, -1], [-1, 1]])
    with pytest.raises(ValueError, match="not symmetric"):
        fairkl.check_mercer(x, fairkl.FuncKernel(lambda a, b: a[0]))
    k = np.array([[1.0, 2], [2, 1]])
    with pytest.raises(fairkl.IndefiniteError, match="negative eigenvalue") as caught:
        fairkl.check_mercer(k)
    assert caught.value.alpha @ k @ caught.value.alpha < 0
