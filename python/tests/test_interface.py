import importlib
import inspect
from collections.abc import Callable

import pytest

import fairkl

SIGNATURES = {
    "kernels.exact": [
        "rbf_kernel(X, Y=None, sigma=1.0)",
        "linear_kernel(X, Y=None)",
        "polynomial_kernel(X, Y=None, degree=3, coef0=1.0)",
    ],
    "kernels.approximate": [
        "random_fourier_features(X, n_features, sigma, seed=None)",
        "random_kitchen_sinks(X, W, b)",
        "nystrom_approximate(X, landmarks, kernel_fn)",
    ],
    "ops.centering": ["center_kernel(K)", "centering_matrix(n)"],
    "ops.solvers": ["solve_cholesky(A, b)", "solve_cg(A, b, x0=None, maxiter=100, tol=1e-05)"],
    "metrics.hsic": [
        "hsic_biased(K_f, K_q, H=None)",
        "hsic_rbf(f, q, sigma_f=1.0, sigma_q=1.0, debiased=False)",
        "hsic_linear(f, q, debiased=False)",
    ],
    "metrics.cka": [
        "center_gram_unbiased(K)",
        "cka_biased(K_f, K_q)",
        "cka_debiased(K_f, K_q)",
        "cka_rbf(f, q, sigma_f=1.0, sigma_q=1.0, debiased=False)",
        "cka_linear(f, q, debiased=False)",
    ],
    "metrics.mmd": ["mmd_rbf(X, Y, sigma=1.0, debiased=False)"],
}


@pytest.mark.parametrize(("module", "want"), [(module, want) for module in SIGNATURES for want in SIGNATURES[module]])
def test_signature(module: str, want: str) -> None:
    name = want.partition("(")[0]
    function = getattr(importlib.import_module(f"fairkl.{module}"), name)
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    assert f"{name}{inspect.Signature(parameters)}" == want
    assert getattr(fairkl, name) is function
    assert name in fairkl.__all__


@pytest.mark.parametrize(
    "statement",
    [
        "import fairkl.layers",
        "from fairkl.losses import anything",
        "from fairkl.models import FairKernelRidge",
        "from fairkl import FairKernelRidge",
        "from fairkl.metrics.cka import CKALoss",
        "import fairkl; fairkl.models",
        "import fairkl; fairkl.metrics.HSICLoss",
    ],
)
def test_keras_parts_point_to_what_is_offered(statement: str) -> None:
    with pytest.raises(ImportError, match=r"not offered.*Keras.*hsic_rbf"):
        exec(statement, {})


def test_other_names_are_simply_missing() -> None:
    assert not hasattr(fairkl, "rbf_kernal")


def test_import_loads_neither_go_nor_a_framework(run: Callable[..., str]) -> None:
    script = """
        print({"jax", "keras", "pandas", "scipy", "torch"} & set(sys.modules))
        print(fairkl._bridge._core.cache_info().currsize)
    """
    assert run(script).split() == ["set()", "0"]
