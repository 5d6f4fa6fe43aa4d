import array
import tracemalloc
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fairkl

Form = Callable[[np.ndarray], Any]


def unaligned(x: np.ndarray) -> np.ndarray:
    view = np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)
    assert not view.flags.aligned
    return view


LAYOUTS: dict[str, Form] = {
    "fortran": np.asfortranarray,
    "row stride": lambda x: x[::2],
    "column stride": lambda x: x[:, ::2],
    "negative stride": lambda x: x[::-1, ::-1],
    "zero stride": lambda x: np.broadcast_to(x[:, :1], x.shape),
    "strided vector": lambda x: x[:, 1],
    "contiguous vector": lambda x: x[:, 1].copy(),
    "one strided row": lambda x: x[::100],
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "other byte order": lambda x: x.astype(x.dtype.newbyteorder()),
    "unaligned": unaligned,
    "subclass": lambda x: x.view(np.matrix),
    "memoryview": memoryview,
    "array.array": lambda x: array.array(x.dtype.char, x[:, 0]),
    "list of rows": list,
}


@pytest.mark.parametrize("form", LAYOUTS.values(), ids=LAYOUTS)
def test_layout(x: np.ndarray, dtype: str, form: Form) -> None:
    given = form(x.astype(dtype))
    rows = np.array(np.asarray(given).tolist(), dtype).reshape(len(given), -1)
    assert_array_equal(fairkl.linear_kernel(given), rows @ rows.T, strict=True)


@pytest.mark.parametrize(
    ("first", "second", "want"),
    [
        ("float16", "float16", "float32"),
        ("float16", "float32", "float32"),
        ("float32", "float64", "float64"),
        ("float64", "float32", "float64"),
        ("float32", "int8", "float64"),
        ("bool", "float32", "float64"),
        ("uint8", "uint8", "float64"),
        ("int32", "uint64", "float64"),
        ("longdouble", "longdouble", "float64"),
        ("object", "object", "float64"),
    ],
)
def test_precision(x: np.ndarray, first: str, second: str, want: str) -> None:
    a, b = x.astype(first), x.astype(second)
    assert_array_equal(fairkl.linear_kernel(a, b), a.astype(want) @ b.astype(want).T, strict=True)


def test_python_numbers() -> None:
    got = fairkl.linear_kernel([True, 2**70, Decimal("0.5"), Fraction(1, 4), np.True_], range(1, 2))
    assert_array_equal(got, np.array([[1], [2.0**70], [0.5], [0.25], [1]]), strict=True)


@pytest.mark.parametrize("form", ["read-only", "subclass", "memoryview"])
def test_contiguous_input_is_not_copied(dtype: str, form: str) -> None:
    x = np.random.default_rng(0).random((100, 2000), dtype)
    given = LAYOUTS[form](x)
    fairkl.mmd_rbf(given, given)
    tracemalloc.start()
    fairkl.mmd_rbf(given, given)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 10


def test_converted_input_keeps_its_symmetry() -> None:
    rows = np.random.default_rng(0).random((50, 70)).tolist()
    k = fairkl.rbf_kernel(rows, rows)
    assert_array_equal(k, k.T)
    assert_array_equal(k.diagonal(), 1)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        (np.ma.array([1.0, 2.0], mask=[0, 1]), TypeError, "X is masked"),
        ([np.ma.array([1.0, 2.0], mask=[0, 1])], TypeError, "X is masked"),
        (np.ones(2, "complex64"), TypeError, "X has dtype complex64"),
        (np.array([1.0, np.complex128(1j)], object), TypeError, r"1j\)? at index \(1,\)"),
        (["1.5"], TypeError, "X has dtype .U3"),
        (np.array([[1, "1.5"]], object), TypeError, r"'1.5' at index \(0, 1\)"),
        ([1.0, None], TypeError, "X has None"),
        (np.zeros(2, "datetime64[s]"), TypeError, "datetime64"),
        (np.zeros(2, "timedelta64[s]"), TypeError, "timedelta64"),
        (np.zeros(2, [("a", "f8")]), TypeError, "must hold real numbers"),
        (None, TypeError, "X is of type NoneType"),
        ({1: 2}, TypeError, "X is of type dict"),
        ([10**400], ValueError, "beyond the range of float64"),
        (1.0, ValueError, r"X has shape \(\)"),
        (np.ones((2, 2, 2)), ValueError, r"X has shape \(2, 2, 2\)"),
        ([[1, 2], [3]], ValueError, "inhomogeneous"),
    ],
)
def test_refused(given: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        fairkl.rbf_kernel(given)


@pytest.mark.parametrize("two", [2, 2.0, np.float32(2), np.int64(2), np.array(2.0), np.array([2])], ids=repr)
def test_parameters_are_any_kind_of_number(x: np.ndarray, two: Any) -> None:
    assert_array_equal(fairkl.polynomial_kernel(x, degree=two, coef0=two), (x @ x.T + 2) ** 2)
    assert_array_equal(fairkl.rbf_kernel(x, sigma=two), fairkl.rbf_kernel(x, sigma=2.0))
