"""What the conformance cases leave out."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fairkl

POINTS = np.random.default_rng(0).standard_normal((20, 3))


def median_distance(x: np.ndarray) -> float:
    return np.median(np.linalg.norm(x[:, None] - x, axis=2)[np.triu_indices(len(x), 1)])


def test_median_bandwidth() -> None:
    x, y = POINTS, 3 * POINTS**2
    own, pooled = (median_distance(x), median_distance(y)), median_distance(np.vstack([x, y]))
    for function, sigmas in [
        (partial(fairkl.rbf_kernel, x, None), own[:1]),
        (partial(fairkl.rbf_kernel, x, y), [pooled]),
        (partial(fairkl.mmd_rbf, x, y), [pooled]),
        (partial(fairkl.hsic_rbf, x, y), own),
        (partial(fairkl.cka_rbf, x, y), own),
        (partial(fairkl.random_fourier_features, x, 8, seed=1), own[:1]),
    ]:
        assert_allclose(function(*["median"] * len(sigmas)), function(*sigmas), rtol=0, atol=1e-11)


def test_centering_matrix() -> None:
    assert_array_equal(fairkl.centering_matrix(4), np.eye(4) - 0.25, strict=True)


def test_hsic_biased_ignores_h() -> None:
    k = fairkl.rbf_kernel(POINTS)
    assert fairkl.hsic_biased(k, k, H="anything") == fairkl.hsic_biased(k, k)


def test_no_seed_is_a_fresh_seed() -> None:
    first, second = (fairkl.random_fourier_features(POINTS, 8, 1.0) for _ in range(2))
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("shape", [(5,), (1, 5)])
def test_phases_are_a_vector_or_a_row(x: np.ndarray, shape: tuple[int, ...]) -> None:
    w, b = POINTS[:5].T, np.arange(5.0).reshape(shape)
    assert_allclose(fairkl.random_kitchen_sinks(x, w, b), np.sqrt(2 / 5) * np.cos(x @ w + b), rtol=0, atol=1e-11)


def test_nystrom_with_repeated_landmarks(dtype: str) -> None:
    x, z = POINTS.astype(dtype), POINTS[:5]
    got = fairkl.nystrom_approximate(x, x[[0, 1, 2, 3, 4, 4, 0]], fairkl.rbf_kernel)
    kxz = fairkl.rbf_kernel(POINTS, z)
    assert got.dtype == dtype
    assert_allclose(got, kxz @ np.linalg.solve(kxz[:5], kxz.T), rtol=0, atol=100 * np.finfo(dtype).eps)


def test_nystrom_gives_matrices_to_the_kernel() -> None:
    got = fairkl.nystrom_approximate([1, 2, 3], [2], lambda a, b: a @ b.T)
    assert_allclose(got, np.outer([1, 2, 3], [1, 2, 3]), rtol=1e-11)
