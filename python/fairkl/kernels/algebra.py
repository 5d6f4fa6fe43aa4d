"""Kernels as values: k + l, k * l, 2 * k and k ** 3 are kernels too, and k(X, Y) is a matrix.

Any sigma may be "median". It has no default, since no number suits all data.
Parameters are checked when the kernel is used.
"""

import functools
import numbers
from collections.abc import Callable
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from fairkl._arrays import arrays, columns, real_array
from fairkl._bridge import DOUBLE, Array, Term, matrix, value
from fairkl._parameters import Bandwidth, bandwidth, integer, real


class Kernel:
    """A similarity between two rows. Its repr is its text in Go."""

    __array_ufunc__ = None  # so that a NumPy number leaves 2 * k to us

    def __init__(self, name: str, *arguments: Any) -> None:
        self._name, self._arguments = name, arguments
        self._calls_python: bool = any(isinstance(part, Kernel) and part._calls_python for part in arguments)

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """Returns the n × m matrix between the n rows of X and the m rows of Y, which is X by default."""
        samples = arrays(X=X) if Y is None else arrays(X=X, Y=Y)
        x, y = samples[0], samples[-1]
        return matrix((len(x), len(y)), x.dtype, "CrossGram", self._term(columns(x)), x, y)

    def __add__(self, other: "Kernel") -> "Kernel":
        return self._join("Sum", other) if isinstance(other, Kernel) else NotImplemented

    def __radd__(self, other: int) -> "Kernel":
        return self if other == 0 else NotImplemented  # where sum() starts

    def __mul__(self, other: "Kernel | SupportsFloat") -> "Kernel":
        return self._join("Product", other) if isinstance(other, Kernel) else self.__rmul__(other)

    def __rmul__(self, factor: SupportsFloat) -> "Kernel":
        return Kernel("Scaled", float(factor), self) if isinstance(factor, numbers.Real) else NotImplemented

    def __pow__(self, degree: SupportsIndex) -> "Kernel":
        return Kernel("Power", self, integer("degree", degree))

    def __repr__(self) -> str:
        return self._text

    @functools.cached_property
    def _text(self) -> str:
        return f"{self._name}({', '.join(map(repr, self._arguments))})"

    def _join(self, name: str, other: "Kernel") -> "Kernel":
        """Keeps a long sum or product flat, since the depth of a kernel is limited."""
        return Kernel(name, *(self._arguments if self._name == name else [self]), other)

    def _term(self, width: int) -> Term:
        if not self._calls_python:
            return _parsed(self._text)
        parts = tuple(part._term(width) if isinstance(part, Kernel) else part for part in self._arguments)
        return (self._name, len(parts), parts) if self._name in ("Sum", "Product") else (self._name, parts)


def term(name: str, kernel: Kernel, width: int | None = None) -> Term:
    """Returns what Go reads of a kernel on rows of some width. Without one, Go may keep the kernel after the call."""
    if _checked(name, kernel)._calls_python and width is None:
        raise TypeError(f"fairkl: {name} has a Python function in it, which cannot be used here")
    return kernel._term(width or 0)


@functools.lru_cache(maxsize=256)
def _parsed(text: str) -> Term:
    return "Parsed", value(DOUBLE, "ParseKernel", text.encode())


def _checked(name: str, kernel: Kernel) -> Kernel:
    if not isinstance(kernel, Kernel):
        raise TypeError(f"fairkl: {name} is {kernel!r:.40}, but must be a Kernel such as RBF(1.0) or FuncKernel(f)")
    return kernel


class _Radial(Kernel):
    def __init__(self, name: str, sigma: Bandwidth, *before: float) -> None:
        if (width := bandwidth("sigma", sigma)) is None:
            super().__init__(f"{name}Median", *before)
        else:
            super().__init__(name, *before, width)


class RBF(_Radial):
    """exp(−‖x − y‖² / 2σ²)."""

    def __init__(self, sigma: Bandwidth) -> None:
        super().__init__("RBF", sigma)


class Laplacian(_Radial):
    """exp(−‖x − y‖₁/σ). scikit-learn's γ is 1/σ. The median is that of ‖x − y‖₁."""

    def __init__(self, sigma: Bandwidth) -> None:
        super().__init__("Laplacian", sigma)


class Matern(_Radial):
    """The Matérn kernel of smoothness nu, which is 0.5, 1.5 or 2.5. σ is scikit-learn's length_scale."""

    def __init__(self, nu: SupportsFloat, sigma: Bandwidth) -> None:
        super().__init__("Matern", sigma, real("nu", nu))


class Linear(Kernel):
    """x·y."""

    def __init__(self) -> None:
        super().__init__("Linear")


class Polynomial(Kernel):
    """(scale·x·y + coef0)^degree."""

    def __init__(self, degree: SupportsIndex = 3, coef0: SupportsFloat = 1.0, scale: SupportsFloat = 1.0) -> None:
        super().__init__("ScaledPolynomial", integer("degree", degree), real("coef0", coef0), real("scale", scale))


class Cosine(Kernel):
    """x·y/(‖x‖‖y‖). A zero row gives 0."""

    def __init__(self) -> None:
        super().__init__("Cosine")


class Delta(Kernel):
    """1 if x and y are equal in every column, and else 0."""

    def __init__(self) -> None:
        super().__init__("Delta")


class Arcsine(Kernel):
    """(2/π)·arcsin(cos θ), for the angle θ between x and y. A zero row gives 0."""

    def __init__(self) -> None:
        super().__init__("Arcsine")


class NTK(Kernel):
    """The neural tangent kernel of a fully connected ReLU network without biases, with depth hidden layers."""

    def __init__(self, depth: SupportsIndex = 1) -> None:
        super().__init__("NTK", integer("depth", depth))


class Exp(Kernel):
    """exp(k(x, y))."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__("Exp", _checked("kernel", kernel))


class Normalized(Kernel):
    """k(x, y)/√(k(x, x)·k(y, y)). A row whose k(x, x) is not positive gives 0."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__("Normalized", _checked("kernel", kernel))


class _Called(Kernel):
    """Go leaves rows in an array that both sides share, calls Python, and finds the result there."""

    def __init__(self, name: str, *arguments: Any) -> None:
        if not callable(arguments[-1]):
            raise TypeError(f"fairkl: {name} is given {arguments[-1]!r:.40}, but needs a function")
        super().__init__(name, *arguments)
        self._calls_python = True

    def _term(self, width: int) -> Term:
        (function,), shared = self._arguments, np.empty(2 * width + 1)

        def call() -> None:
            shared[-1] = real("the function's result", function(shared[:width].copy(), shared[width:-1].copy()))

        return self._name, shared, call


class FuncKernel(_Called):
    """function(x, y), which gets two rows in float64. It is taken to be symmetric, and runs on the calling thread."""

    def __init__(self, function: Callable[[Array, Array], SupportsFloat]) -> None:
        super().__init__("FuncKernel", function)


class DistanceKernel(_Called):
    """exp(−distance(x, y)). Not every metric makes this a kernel: see check_mercer."""

    def __init__(self, distance: Callable[[Array, Array], SupportsFloat]) -> None:
        super().__init__("DistanceKernel", distance)


class FeatureKernel(_Called):
    """features(x)·features(y), for a function that takes one row to count numbers."""

    def __init__(self, count: SupportsIndex, features: Callable[[Array], ArrayLike]) -> None:
        super().__init__("FeatureKernel", integer("count", count, range(1, 2**16 + 1)), features)

    def _term(self, width: int) -> Term:
        count, features = self._arguments
        shared = np.empty(width + count)

        def call() -> None:
            found = real_array("the features", features(shared[:width].copy()))
            if found.size != count:
                raise ValueError(f"fairkl: wrong shape: the features have shape {found.shape}, but count is {count}")
            shared[width:] = found.ravel()

        return self._name, count, shared, call


MEDIAN_RBF = RBF("median")
