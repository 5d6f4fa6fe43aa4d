"""The feature maps that are built by fit.

A seed from 0 to 2³² − 1 gives the map that it gives in Go and in the command. None draws a fresh one at each fit.
"""

from dataclasses import dataclass
from typing import SupportsIndex

from numpy.typing import ArrayLike

from fairkl._arrays import arrays, columns
from fairkl._bridge import Array, matrix
from fairkl._parameters import Bandwidth, integer
from fairkl._random import fourier_arguments, key
from fairkl.features._built import Built
from fairkl.features.feature_map import FeatureMap
from fairkl.kernels.algebra import MEDIAN_RBF, Kernel, term


@dataclass(eq=False)
class StructuredFeatures(FeatureMap):
    """Structured orthogonal features for the RBF kernel: faster than FourierFeatures, and no less accurate."""

    n_features: SupportsIndex = 1024
    sigma: Bandwidth = "median"
    seed: SupportsIndex | None = 0

    def _build(self, x: Array) -> Built:
        return Built(x.dtype, "NewStructuredMap", fourier_arguments(x, self.n_features, self.sigma, self.seed))


@dataclass(eq=False)
class FourierFeatures(FeatureMap):
    """The features of random_fourier_features, for the RBF kernel."""

    n_features: SupportsIndex = 1024
    sigma: Bandwidth = "median"
    seed: SupportsIndex | None = 0

    def _build(self, x: Array) -> Built:
        return Built(x.dtype, "NewFourierMap", fourier_arguments(x, self.n_features, self.sigma, self.seed))


@dataclass(eq=False)
class SignFeatures(FeatureMap):
    """sign(XW)/√n_features with Gaussian W, for the arcsine kernel."""

    n_features: SupportsIndex = 1024
    seed: SupportsIndex | None = 0

    def _build(self, x: Array) -> Built:
        return Built(x.dtype, "NewSignMap", columns(x), integer("n_features", self.n_features), key(self.seed))


@dataclass(eq=False)
class NystromFeatures(FeatureMap):
    """Nyström features of any kernel without a Python function in it, one for each landmark.

    The landmarks are n_features rows of X that the seed chooses, unless they are given.
    """

    n_features: SupportsIndex = 100
    kernel: Kernel = MEDIAN_RBF
    seed: SupportsIndex | None = 0
    landmarks: ArrayLike | None = None

    def _build(self, x: Array) -> Built:
        if self.landmarks is None:
            count = integer("n_features", self.n_features)
            z = matrix((count, columns(x)), x.dtype, "SampleLandmarks", x, count, key(self.seed))
        else:
            x, z = arrays(X=x, landmarks=self.landmarks)
            if columns(x) != columns(z):
                raise ValueError(f"fairkl: wrong shape: X has {columns(x)} columns but landmarks has {columns(z)}")
        return Built(x.dtype, "NewNystromMap", term("kernel", self.kernel), x, z)
