"""Writes sklearn.json: what scikit-learn's learners give on digits and diabetes.

python make_fixtures.py
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

HERE = Path(__file__).parent
TRAIN, LABELLED, SCORED = 250, 100, 8  # the first rows train, and the next ones test

KERNELS: dict[str, dict[str, Any]] = {
    "RBFGamma(0.0625)": {"kernel": "rbf", "gamma": 0.0625},
    "ScaledPolynomial(2, 1, 0.125)": {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 0.125},
    "Linear()": {"kernel": "linear"},
}


def load(name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns inputs, targets and labels, as data_test.go does."""
    table = np.loadtxt(HERE.parents[2] / "testdata" / f"{name}.csv", delimiter=",", skiprows=1)
    x, y = table[:, :-1], table[:, -1]
    if name == "digits":
        return x / 16, y, y.astype(int)
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=1), y - y.mean(), np.where(y > y.mean(), 1, -1)


def results(name: str, kernel: dict[str, Any]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yields each learner's name, values on the scored rows, and labels."""
    x, y, labels = load(name)
    train, test, y, labels = x[:TRAIN], x[TRAIN:][:LABELLED], y[:TRAIN], labels[:TRAIN]
    none = np.empty(0)

    yield "ridge", KernelRidge(alpha=0.5, **kernel).fit(train, y).predict(test), none
    yield "pca", KernelPCA(4, eigen_solver="dense", **kernel).fit(train).transform(test), none

    svm = SVC(C=2, tol=1e-9, decision_function_shape="ovo", **kernel).fit(train, labels)
    sign = 1 if len(svm.classes_) == 2 else -1  # to be positive for the second of a pair
    yield "svm", sign * svm.decision_function(test), svm.predict(test)

    # With every row a landmark, these features give the kernel exactly.
    features = Nystroem(n_components=TRAIN, random_state=0, **kernel).fit(train).transform
    if kernel["kernel"] == "linear":
        features = np.asarray
        perceptron = Perceptron(shuffle=False, tol=None, max_iter=3).fit(train, labels)
        yield "perceptron", perceptron.decision_function(test), perceptron.predict(test)
    logistic = LogisticRegression(C=2, tol=1e-12, solver="newton-cg").fit(features(train), labels)
    yield "logistic", logistic.predict_proba(features(test)), logistic.predict(features(test))

    parameters = dict(kernel)
    k = pairwise_kernels(x, metric=parameters.pop("kernel"), **parameters)
    distances = np.maximum(np.add.outer(k.diagonal(), k.diagonal()) - 2 * k, 0)[:, :TRAIN]
    neighbors = KNeighborsClassifier(5, metric="precomputed").fit(distances[:TRAIN], labels)
    distances = distances[TRAIN:][:LABELLED]
    yield "neighbors", neighbors.kneighbors(distances, return_distance=False), neighbors.predict(distances)


def main() -> None:
    cases = [
        {
            "Learner": learner,
            "Data": name,
            "Kernel": text,
            "Values": [float(f"{value:.12g}") for value in values[:SCORED].flat],
            "Labels": labels.tolist(),
        }
        for name in ["digits", "diabetes"]
        for text, kernel in KERNELS.items()
        for learner, values, labels in results(name, kernel)
    ]
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (HERE / "sklearn.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
