"""The RBF statistics on tiles that stay in cache, with half of each symmetric matrix left out."""

from collections.abc import Iterator

from formulas import Formulas, Pairs
from job import Array, Job, Kernel

SIDE = 512
STATISTICS = "hsic", "cka", "mmd", "cka_matrix"


class Tiled(Formulas):
    def offers(self, job: Job) -> bool:
        return job.function in STATISTICS and job.kernel.name == "rbf" and job.entries > SIDE**2

    def tiles(self, kernel: Kernel, x: Array, y: Array) -> Iterator[tuple[slice, slice, int, Array]]:
        """Yields a tile's rows, its columns, how many tiles it stands for, and its values."""
        a, b = self.factors(-0.5 / kernel.sigma**2, x, y)
        for i in range(0, len(x), SIDE):
            for j in range(i if y is x else 0, len(y), SIDE):
                rows, cols = slice(i, i + SIDE), slice(j, j + SIDE)
                yield rows, cols, 2 if y is x and i != j else 1, self.in_place("exp", a[rows] @ b[cols].T)

    def total(self, kernel: Kernel, x: Array, y: Array) -> Array:
        tiles = self.tiles(kernel, x, y)
        return sum(copies * float((tile @ self.xp.ones_like(tile[0])).sum()) for _, _, copies, tile in tiles)

    def pair_moments(self, job: Job, sides: list[tuple[Kernel, Array]], pairs: Pairs) -> list[Array]:
        ones = self.xp.ones_like(sides[0][1][:, 0])
        sums, products = [self.xp.zeros_like(ones) for _ in sides], dict.fromkeys(pairs, 0.0)
        for tiles in zip(*(self.tiles(kernel, x, x) for kernel, x in sides), strict=True):
            for row_sums, (rows, cols, copies, tile) in zip(sums, tiles, strict=True):
                row_sums[rows] += tile @ ones[cols]
                if copies == 2:
                    row_sums[cols] += ones[rows] @ tile
            for a, b in pairs:
                products[a, b] += copies * float(self.dot(tiles[a][3], tiles[b][3]))
        return [self.from_sums(job, products[a, b], sums, [ones] * len(sides), a, b) for a, b in pairs]
