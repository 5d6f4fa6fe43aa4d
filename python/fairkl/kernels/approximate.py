"""Random features and the Nyström approximation."""

from collections.abc import Callable
from typing import SupportsIndex

from numpy.typing import ArrayLike

from fairkl._arrays import arrays, columns
from fairkl._bridge import Array, matrix, value
from fairkl._parameters import Bandwidth
from fairkl._random import fourier_arguments


def random_fourier_features(
    X: ArrayLike, n_features: SupportsIndex, sigma: Bandwidth, seed: SupportsIndex | None = None
) -> Array:
    """Returns n × n_features features whose dot products approximate rbf_kernel(X, sigma=sigma).

    A seed from 0 to 2³² − 1 gives the features that it gives in the original library. None draws a fresh one.
    """
    (x,) = arrays(X=X)
    inputs, count, width, key = fourier_arguments(x, n_features, sigma, seed)
    features = value(x.dtype, "NewFourierMap", inputs, count, width, key)
    return matrix((len(x), count), x.dtype, "FeatureMap.Transform", features, x)


def random_kitchen_sinks(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> Array:
    """Returns √(2/D)·cos(XW + b) for d × D weights W, and phases b of shape (D,) or (1, D)."""
    x, w, phases = arrays(X=X, W=W, b=b)
    if phases.ndim == 2 and len(phases) != 1:
        raise ValueError(f"fairkl: wrong shape: b has shape {phases.shape}, but must have (D,) or (1, D)")
    return matrix((len(x), columns(w)), x.dtype, "FourierOnce", x, w, phases)


def nystrom_approximate(X: ArrayLike, landmarks: ArrayLike, kernel_fn: Callable[[Array, Array], ArrayLike]) -> Array:
    """Returns the n × n matrix Kxz Kzz⁺ Kzx, where z are the landmarks. Repeated landmarks are fine.

    kernel_fn(A, B) gets two NumPy matrices and returns their kernel matrix, whose precision the result has.
    """
    x, z = (array.reshape(len(array), columns(array)) for array in arrays(X=X, landmarks=landmarks))
    results = {"kernel_fn(X, landmarks)": kernel_fn(x, z), "kernel_fn(landmarks, landmarks)": kernel_fn(z, z)}
    kxz, kzz = arrays(**results)
    for name, k, rows in zip(results, (kxz, kzz), (len(x), len(z)), strict=True):
        if k.shape != (rows, len(z)):
            raise ValueError(f"fairkl: wrong shape: {name} has shape {k.shape}, but must have {(rows, len(z))}")
    return matrix((len(x), len(x)), kxz.dtype, "NystromFromGram", kxz, kzz)
