"""Turns array-likes into what Go reads."""

import math
import numbers
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairkl._bridge import DOUBLE, SINGLE, Array, Precision
from fairkl._not_offered import NO_GRADIENTS


def arrays(**named: Any) -> list[Array]:
    """Returns the arguments as aligned, C-contiguous vectors or matrices of one precision, copied only if need be."""
    values = [*named.values()]
    return values if is_ready(*values) else _convert(named)


def is_ready(*values: Any) -> bool:
    """Reports whether Go can read the values as they are."""
    dtype = SINGLE if getattr(values[0], "dtype", None) is SINGLE else DOUBLE
    for value in values:
        if not (type(value) is np.ndarray and value.dtype is dtype and 0 < value.ndim < 3):
            return False
        if not ((flags := value.flags).c_contiguous and flags.aligned):
            return False
    return True


def flat(name: str, value: Any) -> NDArray[Any]:
    """Is real_array with one row for each first index."""
    array = real_array(name, value)
    return array.reshape(len(array), math.prod(array.shape[1:])) if array.ndim > 2 else array


def columns(array: Array) -> int:
    """A vector is one column."""
    return int(array.shape[1]) if array.ndim == 2 else 1


def real_array(name: str, value: Any) -> NDArray[Any]:
    """Returns value as an array of booleans, integers or floats, and refuses what NumPy would misread."""
    if type(value) is np.ndarray and value.dtype.kind == "f":
        return value
    _refuse_wrappers(name, value)
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        if value.requires_grad and torch.is_grad_enabled():
            raise TypeError(f"fairkl: {name} requires grad, but {NO_GRADIENTS}; pass {name}.detach()")
        if value.is_floating_point() and value.element_size() < SINGLE.itemsize:
            value = value.float()  # NumPy has no bfloat16
    array = np.asarray(value)
    if array.dtype == object:
        return _unbox(name, array)
    if array.dtype.kind != "f" and not np.can_cast(array.dtype, DOUBLE):
        raise TypeError(f"fairkl: {name} has dtype {array.dtype}, but must hold real numbers")
    return array


def _convert(named: dict[str, Any]) -> list[Array]:
    # An argument that is given twice is converted once, so that Go still sees the symmetry.
    distinct: dict[int, NDArray[Any]] = {}
    for name, value in named.items():
        if id(value) not in distinct:
            array = distinct[id(value)] = real_array(name, value)
            if not 0 < array.ndim < 3:
                raise ValueError(f"fairkl: wrong shape: {name} has shape {array.shape}, but must have 1 or 2 axes")
    dtype = _precision([array.dtype for array in distinct.values()])
    for key, array in distinct.items():
        distinct[key] = np.ascontiguousarray(array, dtype) if array.flags.aligned else array.astype(dtype, order="C")
    return [distinct[id(value)] for value in named.values()]


def _precision(dtypes: list[np.dtype[Any]]) -> Precision:
    # Floats are known by what they are not, since JAX's narrow ones have other kinds than "f".
    narrow_floats = all(dtype.kind not in "biu" and dtype.itemsize <= SINGLE.itemsize for dtype in dtypes)
    return SINGLE if narrow_floats else DOUBLE


def _refuse_wrappers(name: str, value: Any) -> None:
    """Refuses masked arrays and JAX's tracers, also as the rows of a list."""
    masked, jax = sys.modules.get("numpy.ma"), sys.modules.get("jax")
    for kind in set(map(type, value)) if isinstance(value, list | tuple) else [type(value)]:
        if masked and issubclass(kind, masked.MaskedArray):
            raise TypeError(f"fairkl: {name} is masked; drop the masked rows, or fill them with .filled()")
        if jax and issubclass(kind, jax.core.Tracer):
            raise TypeError(f"fairkl: {name} is being traced by jax.grad, jax.jit or the like, but {NO_GRADIENTS}")


def _unbox(name: str, array: NDArray[np.object_]) -> Array:
    """Converts Python objects, among which astype alone would parse text and drop imaginary parts."""
    refused = {kind for kind in set(map(type, array.flat)) if not _is_real(kind)}
    if refused:
        index, item = next((index, item) for index, item in np.ndenumerate(array) if type(item) in refused)
        found = f"has {item!r:.40} at index {index}" if index else f"is of type {type(item).__name__}"
        raise TypeError(f"fairkl: {name} {found}, but must hold real numbers")
    try:
        return array.astype(DOUBLE)
    except OverflowError as error:
        raise ValueError(f"fairkl: overflow: {name} has a number beyond the range of float64") from error


def _is_real(kind: type) -> bool:
    if issubclass(kind, numbers.Complex):
        return issubclass(kind, numbers.Real) and not issubclass(kind, np.timedelta64)  # an Integral to NumPy
    return issubclass(kind, numbers.Number | np.bool_)  # Decimal is only a Number
