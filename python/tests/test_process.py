"""Threads, signals, forks and exit. A fault here shows as a hang, which the time-out of `run` ends."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fairkl

Run = Callable[..., str]

# endless takes hours, and its data leave no short cut.
ENDLESS = """
        wide = np.random.default_rng(0).random((1_000_000, 32), "float32")
        endless = lambda: fairkl.hsic_rbf(wide, wide)
        fairkl.rbf_kernel([1.0])
"""


def test_calls_from_many_threads() -> None:
    def work(seed: int) -> list[bytes]:
        x = np.random.default_rng(seed).random((300, 4))
        k = fairkl.rbf_kernel(x) + np.eye(300)
        results = [k, fairkl.cka_rbf(x, x**2), fairkl.random_fourier_features(x, 16, 1.0, seed)]
        return [result.tobytes() for result in [*results, fairkl.solve_cg(lambda v: (k * v).sum(1), x[:, 0])]]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(32))) == [work(seed) for seed in range(32)]


@pytest.mark.parametrize("threads", ["1", "4"])
def test_ctrl_c_ends_a_call(run: Run, threads: str) -> None:
    """The signal comes from a Python thread, which can only run if the call has released the GIL."""
    script = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            endless()
        except KeyboardInterrupt:
            print(fairkl.linear_kernel([3.0]))
    """
    assert run(ENDLESS + script, GOMAXPROCS=threads) == "[[9.]]"


def test_a_handler_that_returns_lets_the_call_go_on(run: Run) -> None:
    script = """
        seen = []
        def handler(*_):
            seen.append(fairkl.linear_kernel([3.0]).item())
            if len(seen) == 3:
                raise TimeoutError
            signal.setitimer(signal.ITIMER_REAL, 0.3)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        try:
            endless()
        except TimeoutError:
            print(seen)
    """
    assert run(ENDLESS + script) == "[9.0, 9.0, 9.0]"


def test_exit_while_daemon_threads_are_in_go(run: Run) -> None:
    script = """
        import time
        def solve():
            while True:
                fairkl.solve_cg(lambda v: 2 * v, [1.0, 2.0])
        class SlowExit:
            def __del__(self, sleep=time.sleep):
                sleep(0.5)  # lets both threads ask a finalizing interpreter for the GIL
        sys.slow_exit = SlowExit()
        for target in endless, solve:
            threading.Thread(target=target, daemon=True).start()
        time.sleep(0.5)
        print("done")
    """
    assert run(ENDLESS + script) == "done"


@pytest.mark.parametrize(("method", "use"), [("fork", False), ("spawn", True)])
def test_workers(run: Run, method: str, use: bool) -> None:
    script = f"""
        import multiprocessing
        if {use}:
            fairkl.rbf_kernel([1.0])
        with multiprocessing.get_context({method!r}).Pool(2) as pool:
            print([int(k.sum()) for k in pool.map(fairkl.linear_kernel, [np.ones(1000), np.ones(2000)])])
    """
    assert run(script) == "[1000000, 4000000]"


@pytest.mark.parametrize(
    "fork",
    [
        "os.fork() or fairkl.rbf_kernel(np.ones(2000))",
        "fairkl.solve_cg(lambda v: (forks or forks.append(os.fork()), v)[1], [1.0])",
    ],
    ids=["between calls", "inside a callable"],
)
def test_a_child_forked_after_use_names_the_remedy(run: Run, fork: str) -> None:
    script = f"""
        kept, forks = fairkl.rbf_kernel([2.0]), []
        try:
            {fork}
        except RuntimeError as error:
            print("spawn" in str(error), kept)
            sys.exit()
        print(os.wait()[1], fairkl.linear_kernel([3.0]))
    """
    assert run(script).splitlines() == ["True [[1.]]", "0 [[9.]]"]


def test_a_closed_pipe_is_still_an_exception(run: Run) -> None:
    script = """
        fairkl.rbf_kernel([1.0])
        reader, writer = os.pipe()
        os.close(reader)
        try:
            os.write(writer, b"x")
        except BrokenPipeError:
            print("raised")
    """
    assert run(script) == "raised"


@pytest.mark.parametrize("at_start", [{}, {"GOMAXPROCS": "5"}])
def test_gomaxprocs_can_be_set_until_the_first_call(run: Run, at_start: dict[str, str]) -> None:
    script = """
        os.environ["GOMAXPROCS"] = "37"
        print(fairkl._bridge.value(np.dtype(float), "GOMAXPROCS", 0))
    """
    assert run(script, **at_start) == "37.0"
