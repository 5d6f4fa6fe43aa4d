"""Checks what docs/tour.md says of each picture, on the numbers that are drawn."""

import re
from pathlib import Path

import numpy as np
import tour
from matplotlib.figure import Figure
from matplotlib.image import imread


def matrices(figure: Figure) -> list[np.ndarray]:
    return [axes.collections[0].get_array() for axes in figure.axes if axes.get_title()]


def curves(figure: Figure) -> list[np.ndarray]:
    return [line.get_ydata() for line in figure.axes[0].lines]


def test_kernels_have_their_own_scales() -> None:
    np.testing.assert_allclose([K.max() for K in matrices(tour.kernels())], [1, 4, 125])


def test_bandwidth_goes_from_diagonal_to_constant() -> None:
    narrow, _, wide = matrices(tour.bandwidth())
    assert narrow[0, 5] < 0.01
    assert wide.min() > 0.9


def test_centered_rows_sum_to_zero() -> None:
    _, centered, u_centered = matrices(tour.centering())
    np.testing.assert_allclose([centered.sum(axis=1), u_centered.sum(axis=1)], 0, atol=1e-11)


def test_dependent_is_above_independent() -> None:
    independent, *dependent = np.array([re.findall(r"\d\.\d+", a.get_title()) for a in tour.dependence().axes], float)
    assert np.all(dependent > 10 * independent)


def test_only_biased_cka_rises() -> None:
    biased, debiased = curves(tour.debiasing())
    assert np.all(np.diff(biased) > 0)
    assert biased[0] < 0.15
    assert biased[-1] > 0.9
    np.testing.assert_allclose(debiased, 0, atol=0.1)


def test_mmd_grows_with_the_shift() -> None:
    measured, exact = curves(tour.shift())
    assert np.all(np.diff(measured) > 0)
    np.testing.assert_allclose(measured, exact, atol=0.1)


def test_fourier_error_falls_as_the_root_of_d() -> None:
    measured, _ = curves(tour.fourier())
    np.testing.assert_allclose(measured, 1 / np.sqrt([10, 50, 200, 1000]), rtol=0.2)


def test_writes_the_pictures_of_the_manual(tmp_path: Path) -> None:
    tour.write_pictures(tmp_path / "new")
    written = sorted((tmp_path / "new").iterdir())
    manual = Path(__file__).parents[1] / "docs" / "tour"
    assert [path.name for path in written] == sorted(path.name for path in manual.iterdir())
    assert all(imread(path).min() < 1 for path in written)
