import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import fairkl
from fairkl.gradients import cka_gradient, hsic_gradient, mmd_gradient
from fairkl.kernels import RBF, Delta, FuncKernel, Laplacian, Linear, Polynomial

GRAMS = {
    "rbf": lambda a, b: torch.exp(-((a[:, None] - b) ** 2).sum(-1) / (2 * 1.5**2)),
    "linear": lambda a, b: a @ b.T,
    "polynomial": lambda a, b: (a @ b.T + 0.5) ** 2,
}
KERNELS = {"rbf": RBF(1.5), "linear": Linear(), "polynomial": Polynomial(2, 0.5)}


def centered(k: torch.Tensor, debiased: bool) -> torch.Tensor:
    n = len(k)
    if not debiased:
        return k - k.mean(0) - k.mean(1, keepdim=True) + k.mean()
    hollow = 1 - torch.eye(n)
    k = k * hollow
    return hollow * (k - (k.sum(0) + k.sum(1, keepdim=True)) / (n - 2) + k.sum() / ((n - 1) * (n - 2)))


def mean(k: torch.Tensor, debiased: bool) -> torch.Tensor:
    return (k.sum() - k.trace()) / (len(k) * (len(k) - 1)) if debiased else k.mean()


@pytest.mark.parametrize("debiased", [False, True])
@pytest.mark.parametrize("kernel", GRAMS)
def test_against_autograd(x: np.ndarray, dtype: str, kernel: str, debiased: bool) -> None:
    x[3] = x[7]
    y = np.roll(x, 1, axis=0) // 2 + x % 2
    f, q, gram, n = torch.tensor(x, requires_grad=True), torch.tensor(y), GRAMS[kernel], len(x)
    kf, kq = centered(gram(f, f), debiased), centered(GRAMS["rbf"](q, q), debiased)
    x, y = x.astype(dtype), y.astype(dtype)
    for (value, gradient), want in [
        (
            hsic_gradient(x, y, KERNELS[kernel], RBF(1.5), debiased),
            (kf * kq).sum() / (n * (n - 3 * debiased)),
        ),
        (
            cka_gradient(x, y, KERNELS[kernel], RBF(1.5), debiased),
            (kf * kq).sum() / (kf.norm() * kq.norm()),
        ),
        (
            mmd_gradient(x, y, KERNELS[kernel], debiased),
            mean(gram(f, f), debiased) + mean(gram(q, q), debiased) - 2 * gram(f, q).mean(),
        ),
    ]:
        (slopes,) = torch.autograd.grad(want, f, retain_graph=True)
        tolerance = {"float32": 1e-5, "float64": 1e-11}[dtype]
        assert value.dtype == gradient.dtype == dtype
        assert_allclose(value, want.item(), rtol=tolerance)
        assert_allclose(gradient, slopes, rtol=0, atol=tolerance * slopes.abs().max().item())


def test_vectors_medians_and_the_second_kernel(x: np.ndarray) -> None:
    f, q = x[:, 0], x[:, 1:]
    value, gradient = cka_gradient(list(f), q, RBF("median"), RBF("median"))
    assert gradient.shape == f.shape
    assert value == pytest.approx(fairkl.cka_rbf(f, q, "median", "median"), rel=1e-11)
    _, one_hot = hsic_gradient(f, np.eye(5)[q[:, 0].astype(int)], RBF(1), Linear())
    for same in Delta(), FuncKernel(lambda a, b: float(a[0] == b[0])):
        assert_allclose(hsic_gradient(f, q[:, 0], RBF(1), same)[1], one_hot, rtol=0, atol=1e-14)


def test_errors(x: np.ndarray) -> None:
    with pytest.raises(ValueError, match=r"Laplacian\(1\), but a gradient needs"):
        hsic_gradient(x, x, Laplacian(1), RBF(1))
    with pytest.raises(ValueError, match="no rows"):
        mmd_gradient(x[:0], x, RBF(1))
    x[2, 1] = np.nan
    with pytest.raises(ValueError, match="row 2, column 1"):
        cka_gradient(x, x, RBF(1), RBF(1))


def test_the_documented_autograd_function(x: np.ndarray) -> None:
    page = (Path(__file__).parents[2] / "docs/gradients.md").read_text(encoding="utf-8")
    names: dict[str, Any] = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["after"] < names["before"] / 10

    f, q = torch.tensor(x, requires_grad=True), torch.tensor(x % 2)
    penalty = names["Penalty"].apply
    assert torch.autograd.gradcheck(lambda f: 3 * penalty(hsic_gradient, f, q, RBF(1), Linear(), True), f)
    assert torch.autograd.gradcheck(lambda f: 3 * penalty(mmd_gradient, f, q, RBF(1)), f)
