"""Kernels, and their matrices, exact and approximate."""

from fairkl.kernels.algebra import (
    NTK,
    RBF,
    Arcsine,
    Cosine,
    Delta,
    DistanceKernel,
    Exp,
    FeatureKernel,
    FuncKernel,
    Kernel,
    Laplacian,
    Linear,
    Matern,
    Normalized,
    Polynomial,
)
from fairkl.kernels.approximate import nystrom_approximate, random_fourier_features, random_kitchen_sinks
from fairkl.kernels.exact import linear_kernel, polynomial_kernel, rbf_kernel
from fairkl.kernels.mercer import IndefiniteError, check_mercer
from fairkl.kernels.statistics import cka, hsic, mmd

__all__ = [
    "NTK",
    "RBF",
    "Arcsine",
    "Cosine",
    "Delta",
    "DistanceKernel",
    "Exp",
    "FeatureKernel",
    "FuncKernel",
    "IndefiniteError",
    "Kernel",
    "Laplacian",
    "Linear",
    "Matern",
    "Normalized",
    "Polynomial",
    "check_mercer",
    "cka",
    "hsic",
    "linear_kernel",
    "mmd",
    "nystrom_approximate",
    "polynomial_kernel",
    "random_fourier_features",
    "random_kitchen_sinks",
    "rbf_kernel",
]
