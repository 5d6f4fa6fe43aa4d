"""The process of a contestant that is written in Python. Usage: worker.py NAME."""

import ctypes
import gc
import importlib
import json
import sys
import time
from typing import Any

import numpy as np
from job import Call, Contestant, Job

# Each imports only its own library.
CONTESTANTS = {
    "python": ("ours", "Ours"),
    "numpy": ("numpy_peer", "NumPy"),
    "numpy-tiled": ("numpy_peer", "TiledNumPy"),
    "torch": ("torch_peer", "Torch"),
    "torch-tiled": ("torch_peer", "TiledTorch"),
    "autograd": ("torch_peer", "Autograd"),
    "jax": ("jax_peer", "Jax"),
    "sklearn": ("sklearn_peer", "ScikitLearn"),
    "hyppo": ("hyppo_peer", "Hyppo"),
}


class Worker:
    """Has a method for each verb."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.contestant: Contestant
        self.call: Call | None = None

    def describe(self, request: dict[str, Any]) -> dict[str, Any]:
        module, name = CONTESTANTS[self.name]
        self.contestant = getattr(importlib.import_module(module), name)()
        gc.freeze()  # later collections need not walk the imported modules
        return {"about": self.contestant.about}

    def load(self, request: dict[str, Any]) -> dict[str, Any]:
        job = Job.parse(request["job"])
        self.call = self.contestant.prepare(job, [np.load(file) for file in job.files])
        trim()
        return {"declined": self.call is None}

    def first(self, request: dict[str, Any]) -> dict[str, Any]:
        start = time.perf_counter()
        result = self.call()
        seconds = time.perf_counter() - start
        values = np.concatenate([np.ravel(part) for part in result]) if type(result) is tuple else np.asarray(result)
        positions = [p for p in request["positions"] or [] if p < values.size]
        sample = values.flat[positions].astype(np.float64).view(np.uint64)
        return {"seconds": [seconds], "size": values.size, "sample": sample.tolist()}

    def time(self, request: dict[str, Any]) -> dict[str, Any]:
        call, calls, seconds = self.call, range(request["calls"]), []
        for _ in range(request["batches"]):
            start = time.perf_counter()
            for _ in calls:
                call()
            seconds.append(time.perf_counter() - start)
        return {"seconds": seconds}

    def release(self, request: dict[str, Any]) -> dict[str, Any]:
        self.call = None
        trim()
        return {}


def trim() -> None:
    """Gives free memory back, so that a call's peak shows in the size of the process."""
    gc.collect()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def main() -> None:
    np.seterr(all="ignore")  # an overflow shows in the table, as that peer's error
    worker = Worker(sys.argv[1])
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = getattr(worker, request["verb"])(request)
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
