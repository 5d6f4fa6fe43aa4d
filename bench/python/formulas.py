"""What an expert writes on an array library: in place, norms folded into the product, linear CKA in feature space.

A method with a function's name offers that function. On JAX the augmented assignments rebind, and XLA fuses them.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import further_kernels
import numpy as np
from job import CG_ITERATIONS, CG_TOLERANCE, Array, Call, Job, Kernel

# Which samples' Gram matrices to multiply.
Pairs = list[tuple[int, int]]
CROSS = [(0, 1)]
ALL_PAIRS = [(0, 1), (0, 0), (1, 1)]


class Formulas:
    """A subclass gives xp, median_of, solve_cholesky, whiten, draw and manhattan."""

    xp: Any

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        if not self.offers(job):
            return None
        return partial(getattr(self, job.function), job, *self.inputs(job, arrays))

    def inputs(self, job: Job, arrays: list[np.ndarray]) -> list[Array]:
        """Returns the arrays in the library's type, and after them what a built map would hold."""
        inputs = [self.xp.asarray(a) for a in arrays]
        if job.function == "nystrom_transform":
            z = inputs[1]
            inputs.append(self.whiten(self.matrix(job.kernel, z, z), self.xp.eye(len(z), dtype=z.dtype)).T)
        return inputs

    def offers(self, job: Job) -> bool:
        return hasattr(self, job.function) and not job.huge

    def in_place(self, function: str, a: Array, *arguments: float) -> Array:
        return getattr(self.xp, function)(a, *arguments, out=a)

    def equal_rows(self, x: Array) -> Array:
        codes = self.xp.asarray(np.unique(np.asarray(x), axis=0, return_inverse=True)[1])
        return self.xp.asarray(codes[:, None] == codes, dtype=x.dtype)

    def with_diagonal(self, k: Array, value: float) -> Array:
        k.ravel()[:: len(k) + 1] = value
        return k

    def dot(self, a: Array, b: Array) -> Array:
        return a.ravel() @ b.ravel()

    def norms(self, x: Array) -> Array:
        return (x * x).sum(1)[:, None]

    def factors(self, scale: Array, x: Array, y: Array) -> tuple[Array, Array]:
        """Returns a and b whose product abᵀ is scale times the squared distances."""
        nx = scale * self.norms(x)
        ny = nx if y is x else scale * self.norms(y)
        ones, join = self.xp.ones_like, self.xp.concatenate
        return join([-2 * scale * x, nx, ones(nx)], 1), join([y, ones(ny), ny], 1)

    def scaled_distances(self, scale: Array, x: Array, y: Array) -> Array:
        if not self.prefers_bare_product(x, y):
            a, b = self.factors(scale, x, y)
            return a @ b.T
        nx, k = scale * self.norms(x), x @ y.T
        k *= -2 * scale
        k += nx
        k += (nx if y is x else scale * self.norms(y)).T
        return k

    def prefers_bare_product(self, x: Array, y: Array) -> bool:
        """Copying the inputs to widen them does not pay if they are larger than the result."""
        return (len(x) + len(y)) * x.shape[1] > 2 * len(x) * len(y)

    def resolved(self, kernel: Kernel, *samples: Array) -> Kernel:
        if not kernel.median:
            return kernel
        return replace(kernel, sigma=self.median_of(self.xp.concatenate(samples)))

    def matrix(self, kernel: Kernel, x: Array, y: Array) -> Array:
        if kernel.name == "rbf":
            return self.in_place("exp", self.scaled_distances(-0.5 / kernel.sigma**2, x, y))
        if kernel.name not in ("linear", "poly"):
            return getattr(further_kernels, kernel.name)(self, kernel, x, y)
        k = x @ y.T
        if kernel.name == "poly":
            k += kernel.coef0
            power = k * k  # pow is several times slower
            for _ in range(kernel.degree - 2):
                power *= k
            return power
        return k

    def moments(self, job: Job, samples: Sequence[Array], pairs: Pairs) -> list[Array]:
        """Returns the inner products of the centered Gram matrices."""
        if job.kernel.name == "linear":
            samples = [x - x.mean(0) for x in samples]
            if sum(x.shape[1] for x in samples) < len(samples[0]):
                return [self.feature_moment(job, samples[a], samples[b]) for a, b in pairs]
        sides = [(self.resolved(job.kernel_y if i else job.kernel, x), x) for i, x in enumerate(samples)]
        return self.pair_moments(job, sides, pairs)

    def pair_moments(self, job: Job, sides: list[tuple[Kernel, Array]], pairs: Pairs) -> list[Array]:
        grams = [self.matrix(kernel, x, x) for kernel, x in sides]
        if job.kernel.name == "linear" and not job.debiased:  # centered already
            return [self.dot(grams[a], grams[b]) for a, b in pairs]
        return self.gram_moments(job, grams, pairs)

    def gram_moments(self, job: Job, grams: list[Array], pairs: Pairs) -> list[Array]:
        """Reads each matrix without writing a centered copy."""
        ones = self.xp.ones_like(grams[0][0])
        rows, diagonals = [k @ ones for k in grams], [k.diagonal() for k in grams]
        return [self.from_sums(job, self.dot(grams[a], grams[b]), rows, diagonals, a, b) for a, b in pairs]

    def from_sums(self, job: Job, product: Array, rows: list[Array], diagonals: list[Array], a: int, b: int) -> Array:
        """Returns ⟨K̃, L̃⟩ from ⟨K, L⟩ and the row sums and diagonals of the sides a and b."""
        n, r, s = len(rows[a]), rows[a], rows[b]
        if not job.debiased:
            return product - 2 * (r @ s) / n + r.sum() * s.sum() / n**2
        r, s = r - diagonals[a], s - diagonals[b]
        return product - diagonals[a] @ diagonals[b] - 2 * (r @ s) / (n - 2) + r.sum() * s.sum() / ((n - 1) * (n - 2))

    def feature_moment(self, job: Job, x: Array, y: Array) -> Array:
        cross = x.T @ y
        if not job.debiased:
            return self.dot(cross, cross)
        diagonals = [self.norms(x)[:, 0], self.norms(y)[:, 0]]
        return self.from_sums(job, self.dot(cross, cross), [self.xp.zeros_like(diagonals[0])] * 2, diagonals, 0, 1)

    def total(self, kernel: Kernel, x: Array, y: Array) -> Array:
        return self.matrix(kernel, x, y).sum()

    def gram(self, job: Job, *samples: Array) -> Array:
        return self.matrix(self.resolved(job.kernel, *samples), samples[0], samples[-1])

    def distances(self, job: Job, x: Array, y: Array) -> Array:
        return self.scaled_distances(1.0, x, y)

    def median(self, job: Job, x: Array) -> Array:
        return self.median_of(x)

    def center(self, job: Job, k: Array) -> Array:
        n, sums = len(k), k @ self.xp.ones_like(k[0])
        if job.debiased:
            sums -= k.diagonal()
        offsets = (sums - sums.sum() / (2 * (n - job.debiased))) / (n - 2 * job.debiased)
        k = k - offsets
        k -= offsets[:, None]
        return self.with_diagonal(k, 0) if job.debiased else k

    def centering_matrix(self, job: Job) -> Array:
        h = self.xp.full((job.count, job.count), -1 / job.count, dtype=getattr(self.xp, job.precision))
        return self.with_diagonal(h, 1 - 1 / job.count)

    def hsic(self, job: Job, x: Array, y: Array) -> Array:
        return hsic(job, len(x), *self.moments(job, [x, y], CROSS))

    def cka(self, job: Job, x: Array, y: Array) -> Array:
        return cka(*self.moments(job, [x, y], ALL_PAIRS))

    def hsic_from_gram(self, job: Job, *grams: Array) -> Array:
        return hsic(job, len(grams[0]), *self.gram_moments(job, grams, CROSS))

    def cka_from_gram(self, job: Job, *grams: Array) -> Array:
        return cka(*self.gram_moments(job, grams, ALL_PAIRS))

    def mmd(self, job: Job, x: Array, y: Array) -> Array:
        kernel, n, m = self.resolved(job.kernel, x, y), len(x), len(y)
        across = self.total(kernel, x, y) / (n * m)
        return within(job, n, self.total(kernel, x, x), n) + within(job, m, self.total(kernel, y, y), m) - 2 * across

    def mmd_from_gram(self, job: Job, kxx: Array, kyy: Array, kxy: Array) -> Array:
        return sum(within(job, len(k), k.sum(), k.trace()) for k in (kxx, kyy)) - 2 * kxy.mean()

    def fourier(self, job: Job, x: Array, w: Array, b: Array) -> Array:
        z = x @ w
        z += b
        z = self.in_place("cos", z)
        z *= math.sqrt(2 / w.shape[1])
        return z

    def embed(self, job: Job, x: Array) -> Array:
        normal, uniform = self.draw(x, job.count)
        return self.fourier(job, x / job.kernel.sigma, normal, 2 * math.pi * uniform)

    structured = fourier  # the peers' features are dense

    def nystrom_transform(self, job: Job, x: Array, z: Array, whitening: Array) -> Array:
        return self.matrix(job.kernel, x, z) @ whitening

    def nystrom(self, job: Job, x: Array, z: Array) -> Array:
        features = self.whiten(self.matrix(job.kernel, z, z), self.matrix(job.kernel, z, x))
        return features.T @ features

    def solve_cg(self, job: Job, a: Array, b: Array) -> Array:
        """All columns at once, for one pass over a in each iteration."""
        x, r, p, rr = self.xp.zeros_like(b), b, b, (b * b).sum(0)
        enough = CG_TOLERANCE**2 * rr
        for _ in range(CG_ITERATIONS):
            ap = a @ p
            step = rr / (p * ap).sum(0)
            x += step * p
            r = r - step * ap
            previous, rr = rr, (r * r).sum(0)
            if (rr <= enough).all():
                break
            p = r + rr / previous * p
        return x


def hsic(job: Job, n: int, cross: Array) -> Array:
    return cross / (n * (n - 3 * job.debiased))


def cka(cross: Array, first: Array, second: Array) -> Array:
    return cross / (first**0.5 * second**0.5)


def within(job: Job, n: int, total: Array, trace: Array) -> Array:
    return (total - trace) / (n * (n - 1)) if job.debiased else total / n**2
