"""Turns the samples of a statistic into arrays. Unlike other arguments, they may be tables with categories."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairkl._arrays import arrays, flat, is_ready, real_array
from fairkl._bridge import Array

_MOST_LEVELS = 1000  # beyond this, a column is more likely names or free text than categories


def paired(f: Any, q: Any) -> list[Array]:
    """Returns two sides with the same rows, as arrays does."""
    return [f, q] if is_ready(f, q) else arrays(**encoded(f=f), **encoded(q=q))


def pooled(X: Any, Y: Any) -> list[Array]:
    """Returns two samples with the same columns, as arrays does."""
    return [X, Y] if is_ready(X, Y) else arrays(**encoded(X=X, Y=Y))


def encoded(**samples: Any) -> dict[str, NDArray[Any]]:
    """Returns a row for each first index, and a column of 0 and 1 for each category that any of the samples has."""
    samples = _aligned(samples)
    if all(map(_is_plain, samples.values())):
        return {name: flat(name, sample) for name, sample in samples.items()}
    tables = {name: _columns(name, sample) for name, sample in samples.items()}
    if len({len(table) for table in tables.values()}) > 1:
        widths = " but ".join(f"{name} has {len(table)} columns" for name, table in tables.items())
        raise ValueError(f"fairkl: wrong shape: {widths}")
    blocks = [_numbers(dict(shared)) for shared in zip(*tables.values(), strict=True)]
    return {name: np.column_stack(parts) for name, parts in zip(samples, zip(*blocks, strict=True), strict=True)}


def _is_pandas(value: object, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def _aligned(samples: dict[str, Any]) -> dict[str, Any]:
    """Matches the columns of two data frames by name."""
    if len(samples) != 2 or not all(_is_pandas(sample, "DataFrame") for sample in samples.values()):
        return samples
    (first, x), (second, y) = samples.items()
    if x.columns.equals(y.columns):
        return samples
    if set(x.columns) != set(y.columns) or not (x.columns.is_unique and y.columns.is_unique):
        names = f"{first} has the columns {[*x.columns]!r:.200} but {second} has {[*y.columns]!r:.200}"
        raise ValueError(f"fairkl: wrong shape: {names}; to match them by place, pass {second}.to_numpy()")
    return {first: x, second: y[x.columns]}


def _is_plain(sample: Any) -> bool:
    """Reports whether NumPy's own conversion is the right one."""
    if _is_pandas(sample, "DataFrame"):
        kinds = {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in set(sample.dtypes)}
        return kinds <= set("iuf") or kinds == {"b"}
    if _is_pandas(sample, "Series", "Index", "Categorical"):
        return isinstance(sample.dtype, np.dtype) and sample.dtype.kind != "O"
    if isinstance(sample, list | tuple):
        return not (sample and isinstance(sample[0], str))
    return not (type(sample) is np.ndarray and sample.dtype.kind in "OUT" and 0 < sample.ndim < 3 and sample.size)


def _columns(name: str, sample: Any) -> list[tuple[str, Any]]:
    """Returns each column with what errors call it."""
    if _is_pandas(sample, "DataFrame"):
        return [part for label, column in sample.items() for part in _columns(f"column {label!r} of {name}", column)]
    if _is_pandas(sample, "Series", "Index", "Categorical"):
        if (missing := np.asarray(sample.isna())).any():
            remedy = "drop such rows first, as DataFrame.dropna does"
            raise ValueError(f"fairkl: not finite: {name} has a missing value at row {missing.argmax()}; {remedy}")
        holds_vectors = sample.dtype == object and len(sample) and np.ndim(next(iter(sample))) > 0
        return _columns(name, sample.tolist()) if holds_vectors else [(name, sample)]
    array = flat(name, sample) if _is_plain(sample) else np.asarray(sample, dtype=object)
    if array.ndim < 2:
        return [(name, np.atleast_1d(array))]
    return [(f"column {j} of {name}", column) for j, column in enumerate(array.T)]


def _numbers(shared: dict[str, Any]) -> list[NDArray[Any]]:
    """Converts a column of each sample. Categories get the same levels in all."""
    declared = any(column.dtype.name == "category" for column in shared.values())
    if not declared and not any(map(_has_text, shared.values())):
        return [real_array(where, column) for where, column in shared.items()]
    coded = {where: _factorized(column) for where, column in shared.items()}
    if not declared:
        for where, (codes, values) in coded.items():
            _refuse_numbers(where, codes, values)
    levels = {value for _, values in coded.values() for value in values}
    if len(levels) > _MOST_LEVELS:
        where = " with ".join(shared)
        raise ValueError(f"fairkl: bad parameter: {where} has {len(levels)} categories, but may have {_MOST_LEVELS}")
    one_hot = dict(zip(sorted(levels, key=repr), np.eye(len(levels)), strict=True))
    return [np.array([one_hot[value] for value in values]).take(codes, axis=0) for codes, values in coded.values()]


def _has_text(column: Any) -> bool:
    return column.dtype.kind == "O" and any(isinstance(cell, str) for cell in column)


def _factorized(column: Any) -> tuple[NDArray[np.intp], list[Any]]:
    """Returns the place of each cell among the distinct values, and those in the order that they come."""
    if hasattr(column, "factorize"):
        codes, values = column.factorize()
        return codes, list(values)
    places: dict[Any, int] = {}
    return np.array([places.setdefault(cell, len(places)) for cell in column], np.intp), [*places]


def _refuse_numbers(where: str, codes: NDArray[np.intp], values: list[Any]) -> None:
    """Numbers that were read as text, often for one stray cell, must not pass for categories."""
    for code, value in enumerate(values):
        if not _is_word(value):
            raise TypeError(
                f"fairkl: {where} is read as text, but has {value!r:.40} at row {np.argmax(codes == code)}; "
                "convert it to numbers, or to pandas' dtype 'category'"
            )


def _is_word(cell: object) -> bool:
    if not isinstance(cell, str):
        return False
    try:
        float(cell)
    except ValueError:
        return True
    return False
