"""Writes sklearn.json: scikit-learn's kernel matrices between a few rows of digits and of diabetes."""

import json
from pathlib import Path

import numpy as np
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern
from sklearn.metrics.pairwise import cosine_similarity, laplacian_kernel

HERE = Path(__file__).parent
ROWS = 5  # of x; y has as many after them


def fixtures(name: str, sigma: float) -> dict[str, object]:
    data = np.loadtxt(HERE.parent / f"{name}.csv", delimiter=",", skiprows=1)[:, :-1]
    x, y = data[:ROWS], data[ROWS : 2 * ROWS]
    kernels = {
        f"Laplacian({4 * sigma})": lambda x, y: laplacian_kernel(x, y, gamma=1 / (4 * sigma)),
        "Cosine()": cosine_similarity,
        **{f"Matern({nu}, {sigma})": Matern(sigma, nu=nu) for nu in (0.5, 1.5, 2.5)},
        f"Sum(Scaled(2, Power(Matern(1.5, {sigma}), 3)), Product(RBF({sigma}), Polynomial(1, 4)))": (
            2 * Matern(sigma) ** 3 + RBF(sigma) * DotProduct(2)
        ),
    }
    grams = {text: kernel(x, y).ravel().tolist() for text, kernel in kernels.items()}
    return {"rows": ROWS, "x": x.ravel().tolist(), "y": y.ravel().tolist(), "grams": grams}


if __name__ == "__main__":
    (HERE / "sklearn.json").write_text(
        json.dumps({name: fixtures(name, 50.0) for name in ("digits", "diabetes")}) + "\n"
    )
