"""Writes the arrays that the tests read, so that they come from NumPy itself."""

import numpy as np

counting = np.arange(24).reshape(2, 3, 4)
arrays = {"vector": np.arange(3.0), "booleans": np.array([[True, False], [False, True]])}
for code in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8".split():
    values = counting if code[0] == "u" else counting - 12
    for end, mark in ("little", "<"), ("big", ">"):
        for order in "CF":
            arrays[f"{code} {end} {order}"] = values.astype(mark + code, order=order)
arrays |= {
    "extremes": np.array([-(2**63), 2**53, 2**62 + 2**10]),
    "inexact": np.array([-(2**53) - 1]),
    "inexact unsigned": np.array([2**64 - 1], "u8"),
    "complex": np.zeros(2, complex),
    "object": np.array([None]),
    "structured": np.zeros(2, [("shape", "f4"), ("b", "i2")]),
    "text": np.array(["a"]),
    "scalar": np.array(1.0),
    "empty": np.zeros((0, 3)),
}
np.savez_compressed("arrays.npz", **arrays)
np.save("matrix.npy", np.array([[1, 2.5], [-3, 4], [5, 6]], "f4"))
