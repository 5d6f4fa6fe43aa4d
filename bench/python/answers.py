"""Permutation tests, gradients, layers and streams on an array library. Tests and gradients are biased, under RBF."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement

import numpy as np
from formulas import ALL_PAIRS, Formulas, cka
from job import Array, Job, Kernel


class Answers(Formulas):
    """A subclass also gives permuted."""

    def centered(self, job: Job, kernel: Kernel, x: Array) -> Array:
        return self.center(job, self.matrix(kernel, x, x))

    def hsic_test(self, job: Job, x: Array, y: Array) -> tuple[Array, Array]:
        """Computes and centers once, so that a permutation is two gathers and a dot product."""
        first, second = self.centered(job, job.kernel, x), self.matrix(job.kernel_y, y, y)
        random, values = np.random.default_rng(0), [float(self.dot(first, second))]
        for _ in range(job.count):
            order = self.xp.asarray(random.permutation(len(x)))
            values.append(float(self.dot(first, self.permuted(second, order))))
        return outcome(np.array(values) / len(x) ** 2)

    def mmd_test(self, job: Job, x: Array, y: Array) -> tuple[Array, Array]:
        """One product with a matrix of signs, whose first row is the observed split."""
        pooled, sizes = self.xp.concatenate([x, y]), [len(x), len(y)]
        signs = np.tile(np.repeat([1 / len(x), -1 / len(y)], sizes).astype(job.precision), (1 + job.count, 1))
        np.random.default_rng(0).permuted(signs[1:], axis=1, out=signs[1:])
        signs = self.xp.asarray(signs)
        products = signs @ self.matrix(job.kernel, pooled, pooled)
        products *= signs
        return outcome(products.sum(1))

    def pull(self, job: Job, weighted: Array, x: Array, z: Array) -> tuple[Array, Array]:
        """Returns the sum of a weighted kernel between x and z, and twice its gradient with respect to x."""
        sums = weighted @ self.xp.concatenate([z, self.xp.ones_like(z[:, :1])], 1)
        return sums[:, -1].sum(), (sums[:, :-1] - sums[:, -1:] * x) * (2 / job.kernel.sigma**2)

    def hsic_gradient(self, job: Job, x: Array, y: Array) -> tuple[Array, Array]:
        weighted = self.centered(job, job.kernel_y, y)
        weighted *= self.matrix(job.kernel, x, x)
        total, gradient = self.pull(job, weighted, x, x)
        return total / len(x) ** 2, gradient / len(x) ** 2

    def cka_gradient(self, job: Job, x: Array, y: Array) -> tuple[Array, Array]:
        k = self.matrix(job.kernel, x, x)
        sides = [self.center(job, k), self.centered(job, job.kernel_y, y)]
        cross, first, second = (self.dot(sides[a], sides[b]) for a, b in ALL_PAIRS)
        weighted = sides[0]
        weighted *= -cross / first
        weighted += sides[1]
        weighted *= k
        return cka(cross, first, second), cka(self.pull(job, weighted, x, x)[1], first, second)

    def mmd_gradient(self, job: Job, x: Array, y: Array) -> tuple[Array, Array]:
        n, m = len(x), len(y)
        (own, inward), (across, outward) = (self.pull(job, self.matrix(job.kernel, x, z), x, z) for z in (x, y))
        value = own / n**2 - 2 * across / (n * m) + self.total(job.kernel, y, y) / m**2
        return value, inward / n**2 - outward / (n * m)

    def cka_matrix(self, job: Job, *layers: Array) -> Array:
        return self.summed_cka(job, len(layers), [layers])

    def minibatch_cka(self, job: Job, *layers: Array) -> Array:
        return self.summed_cka(job, len(layers), job.batches(layers))

    def summed_cka(self, job: Job, count: int, batches: Iterable[Sequence[Array]]) -> Array:
        pairs = list(combinations_with_replacement(range(count), 2))
        sums = sum(self.xp.stack(self.moments(job, batch, pairs)) for batch in batches)
        places = [[pairs.index((min(a, b), max(a, b))) for b in range(count)] for a in range(count)]
        cross = sums[self.xp.asarray(places)]
        return cka(cross, cross.diagonal()[:, None], cross.diagonal())

    def stream_cka(self, job: Job, x: Array, y: Array) -> Array:
        """Keeps the products and the sums of the columns, and centers at the end."""
        products, sums = [0] * len(ALL_PAIRS), [0, 0]
        for batch in job.batches([x, y]):
            for p, (a, b) in enumerate(ALL_PAIRS):
                products[p] += batch[a].T @ batch[b]
            for side, rows in enumerate(batch):
                sums[side] += rows.sum(0)
        scatters = (products[p] - sums[a][:, None] * sums[b] / len(x) for p, (a, b) in enumerate(ALL_PAIRS))
        return cka(*(self.dot(scatter, scatter) for scatter in scatters))


def outcome(values: Array) -> tuple[Array, Array]:
    """Returns the first of the statistics, and its p-value among all."""
    return values[0], int((values >= values[0]).sum()) / len(values)
