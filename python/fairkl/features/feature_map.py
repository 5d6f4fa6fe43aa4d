"""What all feature maps do."""

import dataclasses
import os
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairkl._arrays import arrays
from fairkl._bridge import DOUBLE, Array, matrix, value
from fairkl.features._built import Built


@dataclasses.dataclass(eq=False)
class FeatureMap:
    """Maps rows to features whose dot products approximate a kernel, as a scikit-learn transformer.

    A subclass builds its map in fit. One from load or from_weights is complete, and fit leaves it as it is.
    """

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "FeatureMap":
        """Reads a map that was saved by Python, Go or the command."""
        return FeatureMap()._hold(Built.load(DOUBLE, Path(path).read_bytes()))

    @staticmethod
    def from_weights(W: ArrayLike, b: ArrayLike) -> "FeatureMap":
        """Returns the map √(2/D)·cos(XW + b), as for the random_weights_ and random_offset_ of an RBFSampler."""
        w, phases = arrays(W=W, b=b)
        return FeatureMap()._hold(Built(w.dtype, "FourierMapFrom", w, phases))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .npz file, which NumPy, Go and the command can read too. If that fails, path stays as it was."""
        if errno := int(value(DOUBLE, "WriteFile", os.fsencode(path), self._fitted().file())):
            raise OSError(errno, os.strerror(errno), os.fspath(path))

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Builds the map for the columns of X. y is ignored."""
        self._hold(self._build(*arrays(X=X)))
        vars(self).pop("feature_names_in_", None)
        if names := _names(X):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Returns the features of each row of X, in the precision of X."""
        built, (x,) = self._for(X), arrays(X=X)
        return matrix((len(x), built.count), x.dtype, "FeatureMap.Transform", built.handle(x.dtype), x)

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).transform(X)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Changes what the next fit builds."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"fairkl: bad parameter: {type(self).__name__} has no {', '.join(sorted(unknown))}")
        vars(self).update(params)
        return self

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array([f"{type(self).__name__.lower()}{j}" for j in range(self._fitted().count)], dtype=object)

    def __sklearn_clone__(self) -> Self:
        return self if type(self) is FeatureMap else dataclasses.replace(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this

        precisions = utils.TransformerTags(preserves_dtype=["float64", "float32"])
        return utils.Tags(None, utils.TargetTags(required=False), transformer_tags=precisions)

    def _build(self, x: Array) -> Built:
        return self._fitted()

    def _hold(self, built: Built) -> Self:
        self._built, self.n_features_in_ = built, built.inputs
        return self

    def _fitted(self) -> Built:
        if not hasattr(self, "_built"):
            raise ValueError(f"fairkl: this {type(self).__name__} has no map yet; call fit first")
        return self._built

    def _for(self, X: object) -> Built:
        """Returns the map, unless X is a data frame with other columns than it was fitted on."""
        if type(X) is np.ndarray:
            return self._fitted()
        fitted = getattr(self, "feature_names_in_", None)
        if fitted is not None and (names := _names(X)) and names != [*fitted]:
            raise ValueError(f"fairkl: wrong shape: the columns are {names!r:.200}, but fit had {[*fitted]!r:.200}")
        return self._fitted()


def _names(X: object) -> list[str]:
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []
