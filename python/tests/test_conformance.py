import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fairkl

SUITE = json.loads((Path(__file__).parents[2] / "testdata/conformance/cases.json").read_text())


@pytest.mark.parametrize("case", SUITE["cases"], ids=lambda case: f"{case['function']}: {case['about']}")
def test_case(case: dict[str, Any], dtype: str) -> None:
    arguments = {
        name: np.array(SUITE["inputs"][value], dtype) if isinstance(value, str) else value
        for name, value in case["args"].items()
    }
    got, want = getattr(fairkl, case["function"])(**arguments), np.array(case["want"])
    assert isinstance(got, np.ndarray if want.ndim else np.floating)
    assert (got.dtype, got.shape) == (dtype, want.shape)
    assert np.abs(got - want).max() <= case["tolerance"][dtype]
