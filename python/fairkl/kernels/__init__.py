"""Kernel matrices, exact and approximate."""

from fairkl.kernels.approximate import nystrom_approximate, random_fourier_features, random_kitchen_sinks
from fairkl.kernels.exact import linear_kernel, polynomial_kernel, rbf_kernel

__all__ = [
    "linear_kernel",
    "nystrom_approximate",
    "polynomial_kernel",
    "random_fourier_features",
    "random_kitchen_sinks",
    "rbf_kernel",
]
