"""The kernels beyond RBF and polynomials, in place, on the array library of a Formulas."""

import math
from typing import TYPE_CHECKING

from job import Array, Kernel

if TYPE_CHECKING:
    from formulas import Formulas


def laplacian(on: "Formulas", kernel: Kernel, x: Array, y: Array) -> Array:
    k = on.manhattan(x, y)
    k *= -1 / kernel.sigma
    return on.in_place("exp", k)


def matern(on: "Formulas", kernel: Kernel, x: Array, y: Array) -> Array:
    z = on.in_place("sqrt", on.in_place("abs", on.scaled_distances(2 * kernel.nu / kernel.sigma**2, x, y)))
    if kernel.nu == 0.5:
        return on.in_place("exp", on.in_place("negative", z))
    k = on.in_place("exp", -z)
    if kernel.nu == 1.5:
        z += 1
    else:  # 1 + z + z²/3
        z += 1.5
        z *= z
        z += 0.75
        z *= 1 / 3
    k *= z
    return k


def delta(on: "Formulas", kernel: Kernel, x: Array, y: Array) -> Array:
    assert y is x
    return on.equal_rows(x)


def cosine(on: "Formulas", kernel: Kernel, x: Array, y: Array) -> Array:
    """Two arrays, since NumPy is slow to mirror the product of one with itself."""
    return (x / on.norms(x) ** 0.5) @ (y / on.norms(y) ** 0.5).T


def arcsine(on: "Formulas", kernel: Kernel, x: Array, y: Array) -> Array:
    k = on.in_place("arcsin", on.in_place("clip", cosine(on, kernel, x, y), -1, 1))
    k *= 2 / math.pi
    return k


def ntk(on: "Formulas", kernel: Kernel, x: Array, y: Array) -> Array:
    rho = cosine(on, kernel, x, y)
    k = rho + 0
    for _ in range(kernel.depth):
        rho = on.in_place("clip", rho, -1, 1)
        slope = on.in_place("arccos", -rho)  # π − θ
        sine = on.xp.sin(slope)
        slope *= 1 / math.pi
        sine *= 1 / math.pi
        rho *= slope
        rho += sine
        k *= slope
        k += rho
    k *= on.norms(x) ** 0.5
    k *= on.norms(y).T ** 0.5
    return k
