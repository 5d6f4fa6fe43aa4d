"""Turns parameters into what Go reads. Go checks their ranges."""

from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np

from fairkl._arrays import real_array
from fairkl._bridge import Term

Bandwidth: TypeAlias = SupportsFloat | Literal["median"]

LINEAR: Term = ("Linear",)


def real(name: str, value: object) -> float:
    if isinstance(value, (float, np.floating)) or (isinstance(value, int) and value.bit_length() < 1024):
        return float(value)
    array = real_array(name, value)
    if array.size != 1:
        raise TypeError(f"fairkl: {name} has shape {array.shape}, but must be one number")
    return float(array.item())


def integer(name: str, value: SupportsIndex, allowed: range = range(-(2**63), 2**63)) -> int:
    """Takes whole floats too, such as 3.0."""
    if type(value) is not int:
        number = real(name, value)
        if not number.is_integer():
            raise ValueError(f"fairkl: bad parameter: {name} is {number}, but must be a whole number")
        value = int(number)
    if value not in allowed:
        raise ValueError(f"fairkl: bad parameter: {name} is {value}, outside {allowed[0]} to {allowed[-1]}")
    return value


def bandwidth(name: str, sigma: Bandwidth) -> float | None:
    """Returns None for the median."""
    if not isinstance(sigma, str):
        return real(name, sigma)
    if sigma != "median":
        raise ValueError(f'fairkl: bad parameter: {name} is {sigma!r}, but must be a number or "median"')
    return None


def rbf(name: str, sigma: Bandwidth) -> Term:
    width = sigma if type(sigma) is float else bandwidth(name, sigma)
    return ("RBFMedian",) if width is None else ("RBF", width)


def estimator(debiased: bool) -> Term:
    return ("Debiased",) if debiased else ()
