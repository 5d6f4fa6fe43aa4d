from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_array_equal

import fairkl

FORMS = {
    "DataFrame": (pd.DataFrame, "float64"),
    "DataFrame of float32": (lambda x: pd.DataFrame(x, dtype="float32"), "float32"),
    "DataFrame of objects": (lambda x: pd.DataFrame(x, dtype=object), "float64"),
    "nullable columns": (lambda x: pd.DataFrame(x).astype({0: "Int64", 1: "Float64"}), "float64"),
    "tensor": (torch.tensor, "float64"),
    "tensor of float32": (lambda x: torch.tensor(x).float(), "float32"),
    "tensor of bfloat16": (lambda x: torch.tensor(x).bfloat16(), "float32"),
    "tensor of int64": (lambda x: torch.tensor(x).long(), "float64"),
    "transposed tensor": (lambda x: torch.tensor(x.T.copy()).T, "float64"),
    "JAX": (jnp.asarray, "float32"),
    "JAX bfloat16": (lambda x: jnp.asarray(x, jnp.bfloat16), "float32"),
    "JAX int32": (lambda x: jnp.asarray(x, jnp.int32), "float64"),
}


@pytest.mark.parametrize(("form", "want"), FORMS.values(), ids=FORMS)
def test_accepted(x: np.ndarray, form: Any, want: str) -> None:
    assert_array_equal(fairkl.linear_kernel(form(x)), (x @ x.T).astype(want), strict=True)


def test_series_and_mixed_columns() -> None:
    frame = pd.DataFrame({"score": [0.5, 2.0], "flag": [True, False]})
    assert fairkl.linear_kernel(frame).tolist() == [[1.25, 1], [1, 4]]
    assert fairkl.linear_kernel(frame["score"], frame["flag"]).tolist() == [[0.5, 0], [2, 0]]


def test_text_and_missing_cells_are_located() -> None:
    with pytest.raises(TypeError, match=r"'male' at index \(0, 1\)"):
        fairkl.rbf_kernel(pd.DataFrame({"age": [30, 40], "sex": ["male", "female"]}))
    with pytest.raises(TypeError, match=r"<NA> at index \(1, 0\)"):
        fairkl.rbf_kernel(pd.DataFrame({"age": pd.array([30, None], "Int64"), "score": [0.5, 2.0]}))


@pytest.mark.parametrize("sigma", [torch.tensor(2.0), jnp.float32(2)], ids=["torch", "jax"])
def test_bandwidth_from_a_framework(x: np.ndarray, sigma: Any) -> None:
    assert_array_equal(fairkl.rbf_kernel(x, sigma=sigma), fairkl.rbf_kernel(x, sigma=2.0))


def test_a_tensor_is_never_silently_detached(x: np.ndarray) -> None:
    f = torch.tensor(x, requires_grad=True)
    with pytest.raises(TypeError, match=r"f requires grad.*not offered.*f\.detach\(\)"):
        fairkl.hsic_rbf(f, x)
    with pytest.raises(TypeError, match="sigma requires grad"):
        fairkl.rbf_kernel(x, sigma=torch.tensor(1.0, requires_grad=True))
    with torch.no_grad():
        assert fairkl.hsic_rbf(f, x) == fairkl.hsic_rbf(x, x)


@pytest.mark.parametrize("transform", [jax.grad, jax.jit])
def test_tracing_is_explained(x: np.ndarray, transform: Any) -> None:
    with pytest.raises(TypeError, match=r"f is being traced by jax\.grad.*not offered"):
        transform(lambda f: fairkl.cka_rbf(f, x))(jnp.asarray(x))
    with pytest.raises(TypeError, match="sigma is being traced"):
        transform(lambda sigma: fairkl.mmd_rbf(x, x, sigma))(1.0)
