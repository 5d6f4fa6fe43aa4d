"""Writes features.npz: what the maps beside it give, by the formulas in docs/features.md.

The maps are files of format version 1, saved from seed 7 with σ = 2. They must never be written again.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

File = Mapping[str, np.ndarray]


def dense(f: File, x: np.ndarray) -> np.ndarray:
    return np.sqrt(2 / len(f["phases"])) * np.cos(x @ f["weights"] + f["phases"])


def sign(f: File, x: np.ndarray) -> np.ndarray:
    return np.sign(x @ f["weights"]) / np.sqrt(f["weights"].shape[1])


def structured(f: File, x: np.ndarray) -> np.ndarray:
    hadamard = np.ones((1, 1))
    while len(hadamard) < max(128, f["inputs"]):
        hadamard = np.kron([[1, 1], [1, -1]], hadamard)
    blocks = np.pad(x, [(0, 0), (0, len(hadamard) - f["inputs"])])[:, None]
    for signs in f["signs"]:
        blocks = (blocks * signs.reshape(-1, len(hadamard))) @ hadamard
    angles = 2 * np.pi * blocks.reshape(len(x), -1)[:, : len(f["frequencies"])] * f["frequencies"]
    return np.sqrt(2 / f["count"]) * np.cos(np.hstack([angles + np.pi / 4, angles - np.pi / 4]))[:, : f["count"]]


def nystrom(f: File, x: np.ndarray) -> np.ndarray:
    assert f["kernel"] == "RBF(2)"
    return np.exp(-((x[:, None] - f["landmarks"]) ** 2).sum(2) / 8) @ f["weights"]


if __name__ == "__main__":
    here, x = Path(__file__).parent, (np.arange(35) ** 2 % 23 / 8 - 1.25).reshape(7, 5)
    features = {f.__name__: f(np.load(here / f"{f.__name__}.npz"), x) for f in (dense, sign, structured, nystrom)}
    np.savez(here / "features.npz", kind="features", version=1, x=x, **features)
