"""Statistics of dependence and of discrepancy."""

from fairkl.metrics.cka import center_gram_unbiased, cka_biased, cka_debiased, cka_linear, cka_rbf
from fairkl.metrics.hsic import hsic_biased, hsic_linear, hsic_rbf
from fairkl.metrics.mmd import mmd_rbf
from fairkl.metrics.significance import TestResult, hsic_gamma_test, hsic_test, mmd_test

__all__ = [
    "TestResult",
    "center_gram_unbiased",
    "cka_biased",
    "cka_debiased",
    "cka_linear",
    "cka_rbf",
    "hsic_biased",
    "hsic_gamma_test",
    "hsic_linear",
    "hsic_rbf",
    "hsic_test",
    "mmd_rbf",
    "mmd_test",
]
