"""Statistics of dependence and of discrepancy."""

from fairkl.metrics.cka import center_gram_unbiased, cka_biased, cka_debiased, cka_linear, cka_rbf
from fairkl.metrics.hsic import hsic_biased, hsic_linear, hsic_rbf
from fairkl.metrics.mmd import mmd_rbf

__all__ = [
    "center_gram_unbiased",
    "cka_biased",
    "cka_debiased",
    "cka_linear",
    "cka_rbf",
    "hsic_biased",
    "hsic_linear",
    "hsic_rbf",
    "mmd_rbf",
]
