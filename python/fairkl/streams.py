"""CKA between many layers, and over rows that arrive in batches."""

import abc
import threading
from collections.abc import Mapping, Sequence, ValuesView
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fairkl._arrays import arrays, flat, is_ready
from fairkl._bridge import DOUBLE, SINGLE, Array, Precision, Scalar, Term, statistic, value
from fairkl._parameters import estimator
from fairkl.kernels.algebra import Kernel, Linear, term

__all__ = ["LinearStream", "MinibatchCKA", "cka_matrix"]

Layers: TypeAlias = Sequence[ArrayLike] | Mapping[Any, ArrayLike] | ValuesView[ArrayLike]

_LINEAR = Linear()


def cka_matrix(xs: Layers, ys: Layers | None = None, kernel: Kernel = _LINEAR, debiased: bool = False) -> Array:
    """Returns the CKA of each layer of xs with each layer of ys, or of xs.

    Layers come as a list or a dict. Each has one row for each first index, and all have the same rows. Each layer's
    kernel is computed once, and no n × n matrix is stored. With a median bandwidth, each layer has its own.
    """
    k, (left, right) = term("kernel", kernel), _layers(xs, ys)
    dtype = left[0].dtype
    return _matrix(dtype, "CKAMatrix", k, k, _list(dtype, left), _list(dtype, right), estimator(debiased))


class _Accumulator(abc.ABC):
    """Holds a Go object, in the precision of its first batch."""

    _name: ClassVar[str]

    def __init__(self, setting: Any) -> None:
        self._setting, self._lock = setting, threading.Lock()
        self.reset()

    def reset(self) -> None:
        """Forgets all batches, with their shapes and their precision."""
        with self._lock:
            self._state = self._empty(DOUBLE)

    def merge(self, other: Self) -> None:
        """Adds the batches of other, which has the same settings, and leaves other as it is."""
        if not isinstance(other, type(self)):
            raise TypeError(f"fairkl: other is of type {type(other).__name__}, but must be a {self._name}")
        dtype, added = other._state
        with self._lock:
            own, handle = self._state if self.rows else self._empty(dtype)
            if own != dtype:
                if other.rows:
                    raise TypeError(f"fairkl: other has seen {dtype}, but this {self._name} has seen {own}")
                _, added = other._empty(own)
            value(own, f"{self._name}.Merge", handle, added)
            self._state = own, handle

    @property
    def rows(self) -> int:
        """The number of rows seen."""
        return int(value(DOUBLE, "Accumulator.Rows", self._state[1]))

    def __getstate__(self) -> tuple[Any, str, bytes]:
        dtype, handle = self._state
        return self._setting, dtype.name, value(dtype, "Accumulator.Save", handle)

    def __setstate__(self, state: tuple[Any, str, bytes]) -> None:
        self._setting, name, file = state
        self._lock, dtype = threading.Lock(), np.dtype(name)
        self._state = dtype, value(dtype, f"Load{self._name}", file)

    def _empty(self, dtype: Precision) -> tuple[Precision, object]:
        return dtype, value(dtype, f"New{self._name}", self._arguments())

    @abc.abstractmethod
    def _arguments(self) -> Term:
        """Returns what the Go constructor takes."""

    def _ready_for(self, dtype: Precision) -> tuple[Precision, object]:
        """Returns the state that a batch is added to. The caller holds the lock."""
        if self._state[0] != dtype and not self.rows:
            return self._empty(dtype)
        if self._state[0] == SINGLE and dtype != SINGLE:
            raise TypeError(f"fairkl: this batch needs float64, but earlier ones made the {self._name} float32")
        return self._state


class LinearStream(_Accumulator):
    """The exact linear HSIC and CKA of paired rows that arrive in batches of any size, down to one row.

    The results are those of hsic_linear and cka_linear on all rows at once. For d columns in all, it keeps d²/2 sums
    and a buffer of rows. It can be pickled, and a call that fails leaves it as it was.
    """

    _name = "LinearStream"

    def __init__(self, debiased: bool = False) -> None:
        super().__init__(debiased)

    def add(self, f: ArrayLike, q: ArrayLike) -> None:
        """Adds the paired rows of f and q. A vector is one column, so a single row has the shape (1, d)."""
        x, y = _sides(f, q)
        with self._lock:
            dtype, handle = self._ready_for(x.dtype)
            value(dtype, "LinearStream.Add", handle, x.astype(dtype, copy=False), y.astype(dtype, copy=False))
            self._state = dtype, handle

    def hsic(self) -> Scalar:
        """Returns the HSIC of the rows so far."""
        dtype, handle = self._state
        return statistic(dtype, "LinearStream.HSIC", handle)

    def cka(self) -> Scalar:
        """Returns the CKA of the rows so far."""
        dtype, handle = self._state
        return statistic(dtype, "LinearStream.CKA", handle)

    def _arguments(self) -> Term:
        return estimator(self._setting)


class MinibatchCKA(_Accumulator):
    """Estimates cka_matrix from random batches: it sums their debiased HSIC terms, and divides once.

    This is the estimator of Nguyen, Raghu and Kornblith (2021). It can be pickled, and a call that fails leaves it as
    it was. With a median bandwidth, each layer of each batch has its own.
    """

    _name = "MinibatchCKA"

    def __init__(self, kernel: Kernel = _LINEAR) -> None:
        super().__init__(kernel)

    def add(self, xs: Layers, ys: Layers | None = None) -> None:
        """Adds a batch of at least 4 rows, as the layers of cka_matrix, in the same order every time."""
        left, right = _layers(xs, ys)
        with self._lock:
            dtype, handle = self._ready_for(left[0].dtype)
            if dtype != left[0].dtype:
                left, right = _layers(xs, ys, dtype)
            value(dtype, "MinibatchCKA.Add", handle, _list(dtype, left), _list(dtype, right))
            self._state = dtype, handle

    def cka(self) -> Array:
        """Returns the layers × layers estimate from the batches so far."""
        dtype, handle = self._state
        return _matrix(dtype, "MinibatchCKA.CKA", handle)

    def _arguments(self) -> Term:
        return 2 * term("kernel", self._setting)


def _sides(f: Any, q: Any) -> list[Array]:
    return [f, q] if is_ready(f, q) else arrays(f=flat("f", f), q=flat("q", q))


def _layers(xs: Layers, ys: Layers | None, dtype: Precision | None = None) -> tuple[list[Array], list[Array]]:
    """Returns both lists in one precision. If they are the same, so are their arrays."""
    named = {}
    for side, layers in [("xs", xs)] if ys is None or ys is xs else [("xs", xs), ("ys", ys)]:
        if not isinstance(layers, Sequence | Mapping | ValuesView):
            raise TypeError(f"fairkl: {side} is of type {type(layers).__name__}, but must be a list or dict of layers")
        if not layers:
            raise ValueError(f"fairkl: empty input: {side} has no layers")
        for index, (key, layer) in enumerate(layers.items() if isinstance(layers, Mapping) else enumerate(layers)):
            named[f"{side}[{index}]"] = flat(f"{side}[{key!r}]", layer)
    converted = [layer if dtype is None else layer.astype(dtype) for layer in arrays(**named)]
    return converted[: len(xs)], converted[len(xs) :] or converted


def _list(dtype: Precision, layers: list[Array]) -> object:
    """Returns a Go list that views the layers, which must outlive its use."""
    handle = value(dtype, "NoLayers")
    for layer in layers:
        handle = value(dtype, "AppendLayer", handle, layer)
    return handle


def _matrix(dtype: Precision, *call: object) -> Array:
    numbers = np.frombuffer(value(dtype, *call))
    return numbers[1:].reshape(-1, int(numbers[0])).astype(dtype)
