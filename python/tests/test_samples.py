from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pytest
import torch

import fairkl

WORDS = ["b", "a", "c", "a"] * 3
ONE_HOT = np.eye(3)[[1, 0, 2, 0] * 3]

CATEGORIES = {
    "list": WORDS,
    "array of text": np.array(WORDS),
    "array of objects": np.array(WORDS, object)[:, None],
    "Series": pd.Series(WORDS),
    "Series of objects": pd.Series(WORDS, dtype=object),
    "unused category": pd.Categorical(WORDS, ["z", "c", "b", "a"]),
    "numbers as categories": pd.Series([20, 10, 3000, 10] * 3, dtype="category"),
    "DataFrame": pd.DataFrame({"group": WORDS}),
}

DEPENDENCE: dict[str, Callable[[Any, Any], Any]] = {
    "hsic_rbf": fairkl.hsic_rbf,
    "hsic_linear": fairkl.hsic_linear,
    "cka_rbf": fairkl.cka_rbf,
    "cka_linear": fairkl.cka_linear,
    "hsic": fairkl.hsic,
    "cka": fairkl.cka,
    "hsic_test": lambda f, q: fairkl.hsic_test(f, q).statistic,
    "hsic_gamma_test": lambda f, q: fairkl.hsic_gamma_test(f, q).statistic,
    "cka_gradient": lambda f, q: fairkl.cka_gradient(f, q, fairkl.RBF(1), fairkl.RBF(1))[0],
}


@pytest.mark.parametrize("groups", CATEGORIES.values(), ids=CATEGORIES)
@pytest.mark.parametrize("statistic", DEPENDENCE.values(), ids=DEPENDENCE)
def test_categories_are_one_hot(x: np.ndarray, statistic: Callable[[Any, Any], Any], groups: Any) -> None:
    assert statistic(x, groups) == pytest.approx(statistic(x, ONE_HOT), rel=1e-12)


def test_columns_of_every_kind(x: np.ndarray) -> None:
    flags = x[:, 0] > 2
    frame = pd.DataFrame({"a": flags, "b": WORDS, "c": pd.array(flags), "d": pd.array(x[:, 1], "Int64"), "e": [*x]})
    assert fairkl.cka(frame, x) == fairkl.cka(np.column_stack([flags, ONE_HOT, flags, x[:, 1], x]), x)


@pytest.mark.parametrize("mmd", [fairkl.mmd, fairkl.mmd_rbf, lambda X, Y: fairkl.mmd_test(X, Y).statistic])
def test_two_samples_share_levels_and_names(mmd: Callable[[Any, Any], Any]) -> None:
    before = pd.DataFrame({"group": ["a", "b", "b"], "age": [1, 2, 3]})
    after = pd.DataFrame({"age": [4, 5], "group": ["c", "b"]})
    assert mmd(before, after) == mmd([[1, 0, 0, 1], [0, 1, 0, 2], [0, 1, 0, 3]], [[0, 0, 1, 4], [0, 1, 0, 5]])


def test_a_column_of_embeddings_keeps_its_precision(x: np.ndarray, dtype: str) -> None:
    x = x.astype(dtype)
    np.testing.assert_array_equal(fairkl.mmd(pd.Series([*x]), x + 1), fairkl.mmd(x, x + 1), strict=True)


def test_layers_have_a_row_for_each_first_index(x: np.ndarray) -> None:
    layer = torch.arange(12 * 24.0).reshape(12, 2, 3, 4).sin().to(memory_format=torch.channels_last)
    rows = layer.reshape(12, 24).numpy()
    assert fairkl.cka_linear(layer, x) == fairkl.cka_linear(rows, x)
    assert fairkl.mmd(layer, layer + 1) == fairkl.mmd(rows, rows + 1)
    assert fairkl.cka_matrix({"conv": layer}.values(), [x]) == fairkl.cka_matrix([rows], [x])
    with pytest.raises(TypeError, match=r"pass xs\['conv'\]\.detach"):
        fairkl.cka_matrix({"conv": layer.requires_grad_()})


def test_the_default_kernel_is_the_median_rbf(x: np.ndarray) -> None:
    assert fairkl.hsic(x, x**2) == fairkl.hsic_rbf(x, x**2, "median", "median")
    assert fairkl.cka(x, x**2) == fairkl.cka_rbf(x, x**2, "median", "median")
    assert fairkl.mmd(x, x**2) == fairkl.mmd_rbf(x, x**2, "median")


@pytest.mark.parametrize(
    ("q", "error", "message"),
    [
        (pd.DataFrame({"sex": ["f", None]}), ValueError, "column 'sex' of q has a missing value at row 1.*dropna"),
        (pd.Series([None, "f"], dtype="category"), ValueError, "q has a missing value at row 0"),
        (pd.Series([True, None], dtype="boolean"), ValueError, "q has a missing value at row 1"),
        (pd.Series(["?", "0.5"]), TypeError, "q is read as text, but has '0.5' at row 1"),
        (pd.Series([0.5, "?"]), TypeError, "q is read as text, but has 0.5 at row 0"),
        (["f", None], TypeError, "q is read as text, but has None at row 1"),
        ([f"id{i}" for i in range(1001)], ValueError, "q has 1001 categories"),
        (pd.DataFrame({"day": pd.to_datetime([0, 1])}), TypeError, "column 'day' of q has dtype datetime64"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), TypeError, "q is masked"),
    ],
)
def test_refused(q: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        fairkl.hsic([1.0, 2.0], q)


def test_two_samples_need_the_same_columns() -> None:
    with pytest.raises(ValueError, match=r"X has the columns \['age'\] but Y has \['pay'\]"):
        fairkl.mmd(pd.DataFrame({"age": [1, 2]}), pd.DataFrame({"pay": [1, 2]}))
    with pytest.raises(ValueError, match="X has 1 columns but Y has 2"):
        fairkl.mmd(["a", "b"], np.eye(2))
