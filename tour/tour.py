"""Draws the pictures of docs/tour.md."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import fairkl

# In order, so that neighbours in a Gram matrix are neighbours on the line.
POINTS = np.linspace(-2, 2, 41).reshape(-1, 1)


def kernels() -> Figure:
    return heat_maps(
        {
            "RBF, σ = 1": fairkl.rbf_kernel(POINTS, sigma=1.0),
            "Linear": fairkl.linear_kernel(POINTS),
            "Polynomial, degree 3": fairkl.polynomial_kernel(POINTS, degree=3, coef0=1.0),
        }
    )


def bandwidth() -> Figure:
    return heat_maps({f"RBF, σ = {sigma}": fairkl.rbf_kernel(POINTS, sigma=sigma) for sigma in (0.1, 1, 10)})


def centering() -> Figure:
    K = fairkl.rbf_kernel(POINTS, sigma=1.0)
    return heat_maps(
        {"RBF, σ = 1": K, "Centered": fairkl.center_kernel(K), "U-centered": fairkl.center_gram_unbiased(K)}
    )


def dependence() -> Figure:
    x, noise = np.random.default_rng(0).normal(size=(2, 200, 1))
    samples = {"Independent": noise, "Line": x + noise / 3, "Wave": 2 * np.cos(2 * x) + noise / 3}
    return scatters(
        x,
        {f"{name}\nHSIC {fairkl.hsic_rbf(x, y):.3f}, CKA {fairkl.cka_rbf(x, y):.2f}": y for name, y in samples.items()},
    )


def debiasing() -> Figure:
    rng = np.random.default_rng(0)
    dimensions = np.array([2, 5, 10, 20, 50, 100, 200, 500])
    samples = [rng.normal(size=(2, 50, d)) for d in dimensions]
    curves = {
        "Biased": [fairkl.cka_linear(x, y) for x, y in samples],
        "Debiased": [fairkl.cka_linear(x, y, debiased=True) for x, y in samples],
    }
    title = "Two independent samples of 50 rows"
    return chart(dimensions, curves, title=title, xlabel="Dimension", ylabel="Linear CKA", xscale="log")


def shift() -> Figure:
    x, y = np.random.default_rng(0).normal(size=(2, 2000, 1))
    shifts = np.linspace(0, 3, 7)
    curves = {
        "From 2,000 rows of each": [fairkl.mmd_rbf(x, y + s, sigma=1.0) for s in shifts],
        "Exact": 2 / np.sqrt(3) * (1 - np.exp(-(shifts**2) / 6)),
    }
    return chart(shifts, curves, title="N(0, 1) against N(shift, 1)", xlabel="Shift", ylabel="MMD²")


def fourier() -> Figure:
    x = np.random.default_rng(0).normal(size=(200, 10))
    exact = fairkl.rbf_kernel(x, sigma=2.0)
    counts = np.array([10, 50, 200, 1000])
    features = [fairkl.random_fourier_features(x, count, sigma=2.0, seed=0) for count in counts]
    curves = {
        "Measured": [np.sqrt(np.mean((z @ z.T - exact) ** 2)) for z in features],
        "1/√D": 1 / np.sqrt(counts),
    }
    title = "Random Fourier features against the RBF kernel"
    return chart(counts, curves, title=title, xlabel="Features, D", ylabel="RMS error", xscale="log", yscale="log")


def heat_maps(matrices: dict[str, np.ndarray]) -> Figure:
    figure = Figure(figsize=(11, 3.2), layout="compressed")
    for axes, (title, K) in zip(figure.subplots(1, len(matrices)), matrices.items(), strict=True):
        # Grey is always 0, and all matrices within ±1 share one scale.
        limit = max(1, np.abs(K).max())
        cells = axes.pcolormesh(POINTS.ravel(), POINTS.ravel(), K, cmap="coolwarm", vmin=-limit, vmax=limit)
        axes.set(title=title, xlabel="$x'$", ylabel="$x$", aspect="equal", xticks=range(-2, 3), yticks=range(-2, 3))
        axes.invert_yaxis()
        figure.colorbar(cells, ticks=[-limit, 0, limit])
    return figure


def scatters(x: np.ndarray, samples: dict[str, np.ndarray]) -> Figure:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for axes, (title, y) in zip(figure.subplots(1, len(samples)), samples.items(), strict=True):
        axes.scatter(x, y, s=8)
        axes.set(title=title, xlabel="$x$", ylabel="$y$", xlim=(-4, 4), ylim=(-4, 4))
    return figure


def chart(x: np.ndarray, curves: dict[str, ArrayLike], **settings: str) -> Figure:
    figure = Figure(figsize=(5.4, 3.4), layout="constrained")
    axes = figure.add_subplot(**settings)
    first, second = curves.values()
    axes.plot(x, first, "o-", markersize=5)
    axes.plot(x, second, "s--", markersize=9, fillstyle="none")  # the first shows where they coincide
    axes.set_xticks(x, [f"{tick:g}" for tick in x])
    if axes.get_yscale() == "log":
        axes.set_yticks([0.03, 0.1, 0.3], ["0.03", "0.1", "0.3"])
    else:
        axes.set_ylim(top=1)
    axes.minorticks_off()
    axes.grid(axis="y", color="0.9")
    axes.legend(list(curves))
    return figure


def write_pictures(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for picture in kernels, bandwidth, centering, dependence, debiasing, shift, fourier:
        picture().savefig(directory / f"{picture.__name__}.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="where to write the PNG files")
    write_pictures(parser.parse_args().directory)
