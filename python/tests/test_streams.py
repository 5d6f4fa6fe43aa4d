import copy
import pickle
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

import fairkl
from fairkl.kernels import RBF
from fairkl.streams import LinearStream, MinibatchCKA, cka_matrix

TOLERANCE = {"float32": 1e-5, "float64": 1e-11}


def network(rows: int, *widths: int, dtype: str = "float64") -> list[np.ndarray]:
    random = np.random.default_rng(rows)
    layers = [random.standard_normal((rows, widths[0]))]
    for width in widths[1:]:
        layers.append(np.tanh(layers[-1] @ random.standard_normal((layers[-1].shape[1], width))))
    return [layer.astype(dtype) for layer in layers]


def u_centered(x: np.ndarray) -> np.ndarray:
    n, k = len(x), x.astype("float64") @ x.T.astype("float64")
    np.fill_diagonal(k, 0)
    k = k - (k.sum(0) + k.sum(1, keepdims=True)) / (n - 2) + k.sum() / ((n - 1) * (n - 2))
    np.fill_diagonal(k, 0)
    return k


@pytest.mark.parametrize("debiased", [False, True])
def test_matrix_has_the_cka_of_each_pair(dtype: str, debiased: bool) -> None:
    xs, ys = network(50, 4, 9, 3, dtype=dtype), network(50, 4, 70, dtype=dtype)
    got = cka_matrix(xs, dict(enumerate(ys)), debiased=debiased)
    assert got.dtype == dtype
    assert_allclose(got, [[fairkl.cka_linear(x, y, debiased) for y in ys] for x in xs], 0, TOLERANCE[dtype])
    want = [[fairkl.cka_rbf(x, y, "median", "median", debiased) for y in xs] for x in xs]
    assert_allclose(cka_matrix(xs, kernel=RBF("median"), debiased=debiased), want, 0, TOLERANCE[dtype])


def test_many_layers_with_many_axes() -> None:
    layers = network(12, *[6] * 100)
    assert_array_equal(cka_matrix([torch.tensor(x).reshape(12, 2, 3) for x in layers]), cka_matrix(layers))


@pytest.mark.parametrize("debiased", [False, True])
def test_stream_is_exact_across_processes(dtype: str, debiased: bool) -> None:
    x, y = network(3000, 20, 15, dtype=dtype)
    x += np.linspace(1000, 1005, 3000, dtype=dtype)[:, None]
    whole, part = LinearStream(debiased), LinearStream(debiased)
    part.add(x[:1], y[:1])
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda i: part.add(x[i : i + 100], y[i : i + 100]), range(1, 1501, 100)))
    whole.merge(pickle.loads(pickle.dumps(part)))
    whole.merge(LinearStream(debiased))
    whole.add(x[1501:], y[1501:])
    assert (whole.rows, part.rows, whole.cka().dtype) == (3000, 1501, dtype)
    cka, hsic = fairkl.cka_linear(x, y, debiased), fairkl.hsic_linear(x, y, debiased)
    assert_allclose([whole.cka(), whole.hsic() / hsic * cka], cka, 0, TOLERANCE[dtype])


def test_minibatch_sums_and_divides_once(dtype: str) -> None:
    accumulator, sums = MinibatchCKA(), np.zeros((3, 3))
    for n in [4, 30, 17]:
        layers = network(n, 5, 8, 2, dtype=dtype)
        accumulator = copy.deepcopy(accumulator)
        accumulator.add(layers)
        sums += [[np.vdot(u_centered(x), u_centered(y)) / (n * (n - 3)) for y in layers] for x in layers]
    assert_allclose(accumulator.cka(), sums / np.sqrt(np.outer(sums.diagonal(), sums.diagonal())), 0, TOLERANCE[dtype])


def test_errors_leave_an_accumulator_as_it_was() -> None:
    accumulator, other, layers = MinibatchCKA(), MinibatchCKA(), network(9, 2, 3, dtype="float32")
    accumulator.add(layers)
    other.add(network(9, 2, 3))
    other.add(layers)  # float64 can take float32
    before = accumulator.cka()
    for kind, message, call in [
        (ValueError, "at least 4", lambda: accumulator.add([x[:3] for x in layers])),
        (ValueError, r"earlier ones had \[2 3\]", lambda: accumulator.add(layers[::-1])),
        (ValueError, r"xs\[1\] has NaN", lambda: accumulator.add([layers[0], layers[1] * np.nan])),
        (ValueError, "no layers", lambda: accumulator.add([])),
        (ValueError, "same kernels", lambda: accumulator.merge(MinibatchCKA(RBF(1)))),
        (TypeError, "must be a Kernel", lambda: MinibatchCKA("rbf")),
        (TypeError, "list or dict", lambda: accumulator.add(layers[0])),
        (TypeError, "needs float64", lambda: accumulator.add(network(9, 2, 3))),
        (TypeError, "other has seen float64", lambda: accumulator.merge(other)),
        (TypeError, "must be a MinibatchCKA", lambda: accumulator.merge(LinearStream())),
    ]:
        with pytest.raises(kind, match=message):
            call()
    assert_array_equal(accumulator.cka(), before)
    accumulator.reset()
    with pytest.raises(ValueError, match="no batch"):
        accumulator.cka()


def test_examples_in_the_manual() -> None:
    manual = (Path(__file__).parents[2] / "docs" / "streams.md").read_text(encoding="utf-8")
    real, generated = network(40, 8, 8)
    layers = network(60, 4, 5, 6)
    batches = [([x[i : i + 30] for x in layers], [x[i : i + 30] for x in layers[1:]]) for i in (0, 30)]
    names = {"real": real, "generated": generated, "resnet": layers, "vit": layers[1:], "batches": batches}
    for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(code, names)
    assert names["matrix"].shape == names["estimate"].shape == (3, 2)
    assert_allclose(names["exact"], fairkl.cka_linear(layers[0], layers[2], debiased=True))

    def means(kernel: Callable[..., np.ndarray], debiased: bool) -> float:
        xx, yy, xy = kernel(real, real), kernel(generated, generated), kernel(real, generated)
        return (xx + yy)[~np.eye(40, dtype=bool) | (not debiased)].mean() - 2 * xy.mean()

    assert_allclose(names["kid"], means(lambda x, y: (x @ y.T / 8 + 1) ** 3, True), 1e-10)
    assert_allclose(
        names["cmmd"], 1000 * means(lambda x, y: np.exp(-((x[:, None] - y) ** 2).sum(2) / 200), False), 1e-10
    )
