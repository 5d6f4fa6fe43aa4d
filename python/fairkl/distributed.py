"""Exact HSIC, CKA and MMD, and embedding, over Dask arrays. It needs the extra "distributed".

Each task has Go sum one pair of row blocks, on one thread. Go also merges the sums and finishes them, so the results
are those of one machine. They are computed at once, by Dask's current scheduler.
"""

import contextlib
import copy
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, SupportsIndex, TypeAlias

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from fairkl._arrays import arrays
from fairkl._bridge import DOUBLE, Array, Scalar, Term, value
from fairkl._parameters import estimator, integer
from fairkl.features import FeatureMap
from fairkl.kernels.algebra import Kernel, Linear, term
from fairkl.streams import LinearStream

__all__ = ["cka", "embed", "hsic", "mmd"]

Lazy: TypeAlias = Any  # a Dask array or a delayed value
Block: TypeAlias = tuple[int, list[Lazy]]  # its first row, and its part of each side


def hsic(
    f: Lazy, q: Lazy, kernel_f: Kernel, kernel_q: Kernel, debiased: bool = False, block_rows: SupportsIndex = 8192
) -> Scalar:
    """Returns the HSIC of the paired rows of f and q. There is a task for each pair of blocks of block_rows rows."""
    return _dependence("HSIC", _matrices(block_rows, f=f, q=q), kernel_f, kernel_q, debiased)


def cka(
    f: Lazy, q: Lazy, kernel_f: Kernel, kernel_q: Kernel, debiased: bool = False, block_rows: SupportsIndex = 8192
) -> Scalar:
    """Returns the CKA of the paired rows of f and q."""
    return _dependence("CKA", _matrices(block_rows, f=f, q=q), kernel_f, kernel_q, debiased)


def mmd(X: Lazy, Y: Lazy, kernel: Kernel, debiased: bool = False, block_rows: SupportsIndex = 8192) -> Scalar:
    """Returns the squared MMD between the rows of X and those of Y."""
    x, y = _matrices(block_rows, X=X, Y=Y)
    if x.shape[1] != y.shape[1]:
        raise ValueError(f"fairkl: wrong shape: X has {x.shape[1]} columns but Y has {y.shape[1]}")
    return _statistic("MMD", (term("kernel", kernel), len(x), len(y)), [da.concatenate([x, y])], debiased)


def embed(X: Lazy, feature_map: FeatureMap) -> Lazy:
    """Returns the lazy features of the rows of X under a fitted map, in the same chunks of rows."""
    (x,) = _matrices(None, X=X)
    meta = feature_map.transform(np.zeros((1, x.shape[1]), x.dtype))
    chunks = x.chunks[0], meta.shape[1:]
    return x.map_blocks(_transform, dask.delayed(feature_map, traverse=False), chunks=chunks, meta=meta[:0])


def _transform(x: Array, feature_map: FeatureMap, block_info: Any = None) -> Array:
    if not len(x):
        return np.empty((0, len(feature_map.get_feature_names_out())), x.dtype)
    (first, _), _ = block_info[0]["array-location"]
    with _in_block(first):
        return feature_map.transform(x)


@contextlib.contextmanager
def _in_block(first: int) -> Iterator[None]:
    """Says from where an error counts its rows."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{error}, in the block that starts at row {first}") from None


def _matrices(block_rows: SupportsIndex | None, **named: Lazy) -> list[Lazy]:
    """Returns the arguments in one precision, in chunks of whole rows."""
    height = {} if block_rows is None else {0: integer("block_rows", block_rows, range(1, 2**31))}
    lazy = {name: da.asarray(array) for name, array in named.items()}
    dtype = arrays(**{name: np.empty(0, x.dtype) for name, x in lazy.items()})[0].dtype
    matrices = []
    for name, x in lazy.items():
        if not 0 < x.ndim < 3:
            raise ValueError(f"fairkl: wrong shape: {name} has shape {x.shape}, but must have 1 or 2 axes")
        x = x.copy().compute_chunk_sizes() if np.isnan(x.size) else x
        if not x.size:
            raise ValueError(f"fairkl: empty input: {name} has shape {x.shape}")
        matrices.append((x[:, None] if x.ndim == 1 else x).astype(dtype).rechunk({1: -1} | height))
    return matrices


def _dependence(name: str, sides: list[Lazy], kernel_f: Kernel, kernel_q: Kernel, debiased: bool) -> Scalar:
    x, y = sides
    if len(x) != len(y):
        raise ValueError(f"fairkl: wrong shape: f has {len(x)} rows but q has {len(y)}")
    if isinstance(kernel_f, Linear) and isinstance(kernel_q, Linear) and x.shape[1] + y.shape[1] < len(x):
        streams = [dask.delayed(_stream)(debiased, first, *parts) for first, parts in _blocks(sides)]
        total: LinearStream = _fold(_merge_streams, streams)
        return total.hsic() if name == "HSIC" else total.cka()
    return _statistic(name, (term("kernel_f", kernel_f), term("kernel_q", kernel_q), len(x)), sides, debiased)


def _stream(debiased: bool, first: int, x: Array, y: Array) -> LinearStream:
    stream = LinearStream(debiased)
    with _in_block(first):
        stream.add(x, y)
    return stream


def _merge_streams(*streams: LinearStream) -> LinearStream:
    total = copy.copy(streams[0])  # a task that is run again needs its inputs unchanged
    for stream in streams[1:]:
        total.merge(stream)
    return total


def _statistic(name: str, arguments: Term, sides: list[Lazy], debiased: bool) -> Scalar:
    dtype, blocks = sides[0].dtype, _blocks(sides)
    rows = np.frombuffer(value(DOUBLE, "PlanRows", len(sides[0])), np.int64)
    planning = [_with_rare_rows(listed, side) for listed, side in zip(_fetch(blocks, rows), sides, strict=True)]
    outcome = value(dtype, "Plan" + name, arguments, *planning, estimator(debiased))
    while isinstance(outcome, bytes):  # a plan, first or revised
        plan = dask.delayed(outcome)
        sums = [dask.delayed(_sum)(plan, a, b) for i, a in enumerate(blocks) for b in blocks[i:]]
        outcome = value(dtype, "Plan.Finish", outcome, _fold(_merge_sums, sums))
    result: Scalar = dtype.type(outcome)
    return result


def _blocks(sides: list[Lazy]) -> list[Block]:
    firsts = np.cumsum((0, *sides[0].chunks[0][:-1])).tolist()
    return [(first, parts) for first, *parts in zip(firsts, *(x.to_delayed().ravel() for x in sides), strict=True)]


def _fetch(blocks: list[Block], rows: NDArray[np.int64]) -> list[Array]:
    """Returns the given rows of each side."""
    distinct, places = np.unique(rows, return_inverse=True)
    wanted = np.split(distinct, np.searchsorted(distinct, [first for first, _ in blocks[1:]]))
    take = dask.delayed(functools.partial(np.take, axis=0))
    pieces = [
        [take(part, own - first) for part in parts]
        for (first, parts), own in zip(blocks, wanted, strict=True)
        if len(own)
    ]
    return [np.concatenate(side)[places] for side in zip(*dask.compute(*pieces), strict=True)]


def _with_rare_rows(listed: Array, side: Lazy) -> Array:
    """Where the listed rows are all the same, the few that differ decide the median, and whether the side varies."""
    if (listed != listed[0]).any():
        return listed
    rare = [dask.delayed(_differing)(part, listed[0]) for part in side.to_delayed().ravel()]
    return np.concatenate([listed, *dask.compute(*rare)])


def _differing(rows: Array, common: Array) -> Array:
    finite = np.isfinite(rows).all(axis=1)  # the sums will name the others
    return rows.compress(finite & (rows != common).any(axis=1), axis=0)


def _sum(plan: bytes, *blocks: tuple[int, list[Array]]) -> bytes:
    terms = [(first, *arrays(x=parts[0], y=parts[-1])) for first, parts in blocks]
    return bytes(value(blocks[0][1][0].dtype, "Plan.Sum", plan, *terms, "Threads", 1))


def _merge_sums(*sums: bytes) -> bytes:
    return bytes(value(DOUBLE, "Sums.Merge", len(sums), sums))


def _fold(merge: Callable[..., Any], parts: Sequence[Lazy]) -> Any:
    """Merges in a fixed tree, so that the bits do not depend on which worker ends first."""
    while len(parts) > 1:
        parts = [dask.delayed(merge)(*parts[start : start + 8]) for start in range(0, len(parts), 8)]
    return parts[0].compute()
