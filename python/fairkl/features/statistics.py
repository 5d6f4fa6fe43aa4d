"""HSIC, CKA and MMD through fitted feature maps, in time that is linear in the rows."""

import copy
from typing import Self

from numpy.typing import ArrayLike

from fairkl._arrays import arrays
from fairkl._bridge import Scalar, statistic, value
from fairkl._parameters import estimator
from fairkl.features.feature_map import FeatureMap


def approximate_hsic(
    f: ArrayLike, q: ArrayLike, map_f: FeatureMap, map_q: FeatureMap, debiased: bool = False
) -> Scalar:
    """Returns hsic_linear of the features of f and q, a band at a time. Give two random maps different seeds."""
    return _dependence("ApproximateHSIC", f, q, map_f, map_q, debiased)


def approximate_cka(f: ArrayLike, q: ArrayLike, map_f: FeatureMap, map_q: FeatureMap, debiased: bool = False) -> Scalar:
    """Is approximate_hsic for cka_linear."""
    return _dependence("ApproximateCKA", f, q, map_f, map_q, debiased)


def _dependence(name: str, f: ArrayLike, q: ArrayLike, map_f: FeatureMap, map_q: FeatureMap, debiased: bool) -> Scalar:
    x, y = arrays(f=f, q=q)
    maps = map_f._for(f).handle(x.dtype), map_q._for(q).handle(x.dtype)
    return statistic(x.dtype, name, maps, x, y, estimator(debiased))


def approximate_mmd(X: ArrayLike, Y: ArrayLike, feature_map: FeatureMap, debiased: bool = False) -> Scalar:
    """Returns the squared distance between the mean features of X and of Y, which approximates MMD²."""
    x, y = arrays(X=X, Y=Y)
    feature_map._for(Y)
    return statistic(x.dtype, "ApproximateMMD", feature_map._for(X).handle(x.dtype), x, y, estimator(debiased))


class MeanEmbedding:
    """The mean features of rows that arrive in batches, in the precision that the map was built in."""

    def __init__(self, feature_map: FeatureMap) -> None:
        self._map = copy.copy(feature_map)  # a later fit must not change it
        built = feature_map._fitted()
        self._dtype, self._handle = built.dtype, value(built.dtype, "NewMeanEmbedding", built.handle(built.dtype))

    @property
    def rows(self) -> int:
        """The number of rows seen."""
        return int(value(self._dtype, "MeanEmbedding.Rows", self._handle))

    def add(self, X: ArrayLike) -> Self:
        """Adds the rows of X."""
        self._map._for(X)
        value(self._dtype, "MeanEmbedding.Add", self._handle, arrays(X=X)[0].astype(self._dtype, copy=False))
        return self

    def merge(self, other: "MeanEmbedding") -> Self:
        """Adds all rows that other has seen."""
        value(self._dtype, "MeanEmbedding.Merge", self._with(other))
        return self

    def mmd(self, other: "MeanEmbedding", debiased: bool = False) -> Scalar:
        """Returns the approximate_mmd between the rows that this has seen and those that other has."""
        return statistic(self._dtype, "MeanEmbedding.MMD", self._with(other), estimator(debiased))

    def _with(self, other: "MeanEmbedding") -> tuple[object, object]:
        if other._map._fitted() is not self._map._fitted():
            raise ValueError("fairkl: bad parameter: other must be an embedding by the same fit of the same map")
        return self._handle, other._handle
