"""Turns the parameters of a random map into what Go reads."""

import os
from typing import SupportsIndex

from fairkl._arrays import columns
from fairkl._bridge import Array, value
from fairkl._parameters import Bandwidth, bandwidth, integer


def key(seed: SupportsIndex | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else integer("seed", seed, range(2**32))


def fourier_arguments(
    x: Array, n_features: SupportsIndex, sigma: Bandwidth, seed: SupportsIndex | None
) -> tuple[int, int, float, int]:
    count, drawn = integer("n_features", n_features), key(seed)
    if (width := bandwidth("sigma", sigma)) is None:
        width = value(x.dtype, "MedianBandwidth", x)
    return columns(x), count, width, drawn
