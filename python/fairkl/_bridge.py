"""Calls into Go.

A call is the name of a function in shim/functions.go, its arguments and its options. A kernel or an option is a
name and its arguments, and tuples only group: "MMD", ("RBF", 1.0), x, y, ("Debiased",).
"""

import functools
import importlib.util
import math
import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.floating[Any]]
Scalar: TypeAlias = np.floating[Any]
Precision: TypeAlias = np.dtype[np.floating[Any]]
Term: TypeAlias = tuple[object, ...]

SINGLE: Precision = np.dtype(np.float32)
DOUBLE: Precision = np.dtype(np.float64)


@functools.cache
def _core() -> Callable[..., Any]:
    """Starts the Go runtime. That waits for the first call, since a child forked afterwards cannot use it."""
    # An import statement would take a lock, which a fork by another thread would leave held in the child.
    spec = importlib.util.find_spec("fairkl._core")
    if spec is None:
        raise ImportError("fairkl: the Go library has not been built; install the package with pip")
    call: Callable[..., Any] = importlib.util.module_from_spec(spec).call
    # Go sees the environment that the process started with, without later changes to os.environ.
    if (threads := os.environ.get("GOMAXPROCS", "")).isdecimal():
        call(DOUBLE.itemsize, "GOMAXPROCS", int(threads))
    return call


@functools.cache
def _memory_limit() -> float:
    return float(value(DOUBLE, "DefaultMemoryLimit"))


def value(dtype: Precision, *call: object) -> Any:
    """Calls a function that returns a float, bytes, or a Go object that later calls can take."""
    return _core()(dtype.itemsize, call)


def statistic(dtype: Precision, *call: object) -> Scalar:
    """Calls a function that returns a number, for the user."""
    return dtype.type(_core()(dtype.itemsize, call))


def matrix(shape: tuple[int, ...], dtype: Precision, *call: object) -> Array:
    """Calls a function that returns a matrix, which has the given shape if the arguments are valid."""
    small = 0 < shape[0] < 1024 and 0 < shape[-1] < 4096  # spares a small call the cost of the full check
    if not small and (min(shape) < 0 or math.prod(shape) * dtype.itemsize > _memory_limit()):
        # With nowhere to write, Go refuses: a bad argument if there is one, and otherwise the size.
        _core()(dtype.itemsize, call, "MemoryLimit", _memory_limit())
    result = np.empty(shape, dtype)
    _core()(dtype.itemsize, call, "Into", result)
    return result
