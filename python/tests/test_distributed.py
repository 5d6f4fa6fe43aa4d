import os
import signal

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import fairkl
from fairkl import RBF, Laplacian, Linear, Polynomial, distributed
from fairkl._bridge import DOUBLE, value

RANDOM = np.random.default_rng(0)
F = RANDOM.normal(size=(2500, 12))
Q = np.tanh(F[:, :2]) + RANDOM.normal(size=(2500, 2))
MEDIAN = RBF("median")
TOLERANCE = {np.float32: 1e-5, np.float64: 1e-11}


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(processes=True, **settings) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def on_cluster(client):
    with dask.config.set(scheduler=client):
        yield client


def lazy(array, dtype):
    return da.from_array(array.astype(dtype), chunks=(700, 5)[: array.ndim])


def check_dependence(f, q, kernel_f, kernel_q, dtype, debiased):
    f, q = f.astype(dtype), q.astype(dtype)
    arguments = lazy(f, dtype), lazy(q, dtype), kernel_f, kernel_q, debiased, 611
    hsic, cka = (statistic(f, q, kernel_f, kernel_q, debiased) for statistic in (fairkl.hsic, fairkl.cka))
    got = distributed.cka(*arguments)
    assert got.dtype == dtype
    assert got == pytest.approx(cka, rel=0, abs=TOLERANCE[dtype])
    assert distributed.hsic(*arguments) == pytest.approx(hsic, rel=0, abs=TOLERANCE[dtype] * abs(hsic / (cka or 1)))


@pytest.mark.parametrize(("dtype", "debiased"), [(np.float32, False), (np.float64, True)])
def test_a_cluster_agrees_with_one_machine(on_cluster, dtype, debiased):
    check_dependence(F, Q, MEDIAN, MEDIAN, dtype, debiased)
    check_dependence(F, Q, Linear(), Linear(), dtype, debiased)
    x, y = F[:1400].astype(dtype), (F[1400:] + 0.2).astype(dtype)
    got = distributed.mmd(lazy(x, dtype), lazy(y, dtype), MEDIAN, debiased, 611)
    assert got == pytest.approx(fairkl.mmd(x, y, MEDIAN, debiased), rel=0, abs=TOLERANCE[dtype] / 10)


def test_a_cluster_embeds(on_cluster):
    feature_map = fairkl.FourierFeatures(64, sigma="median").fit(F)
    features = distributed.embed(lazy(F, np.float32), feature_map)
    assert (features.shape, features.dtype) == ((2500, 64), np.float32)
    np.testing.assert_array_equal(features.compute(), feature_map.transform(F.astype(np.float32)))


class KillMidway(WorkerPlugin):
    """The first worker to finish five sums dies, with all that it holds."""

    def __init__(self, marker):
        self.marker, self.finished = marker, 0

    def transition(self, key, start, finish, **_):
        self.finished += start == "executing" and str(key).startswith("_sum")
        if self.finished == 5 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_a_killed_worker_changes_no_bit(on_cluster, tmp_path):
    arguments = lazy(F, np.float32), lazy(Q, np.float32), MEDIAN, MEDIAN, True, 300
    undisturbed = distributed.cka(*arguments)
    on_cluster.register_plugin(KillMidway(tmp_path / "killed"))
    assert distributed.cka(*arguments) == undisturbed
    assert (tmp_path / "killed").exists()


RARE = (np.arange(2500) % 500 == 7) * 1.0
OUTLIER = F + 1e5 * (np.arange(2500) == 9)[:, None]


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("debiased", [False, True])
@pytest.mark.parametrize(
    ("f", "q", "kernel_f", "kernel_q"),
    [
        pytest.param(F + 1e4, RARE, RBF(1e6), RBF(1.0), id="wide sigma, rare class"),
        pytest.param(OUTLIER, Q, Linear(), RBF(0.01), id="outlier, narrow sigma"),
        pytest.param(F * 1e15, Q, Polynomial(2), Laplacian("median") * MEDIAN, id="overflow, combination"),
        pytest.param(F, np.ones(2500), MEDIAN, MEDIAN, id="constant"),
        pytest.param(F, Q, RBF(0.03), RBF(1e200), id="kernels that are nearly constant"),
    ],
)
def test_awkward_data(f, q, kernel_f, kernel_q, dtype, debiased):
    if np.abs(f).max() > 1e10 and dtype == np.float32:
        f = f / 1e7  # the squares of the entries overflow, but HSIC does not
    check_dependence(f, q, kernel_f, kernel_q, dtype, debiased)


def test_the_median_finds_rows_that_its_sample_misses(on_cluster):
    x = np.zeros(12_000)
    missed = np.setdiff1d(np.arange(len(x)), np.frombuffer(value(DOUBLE, "PlanRows", len(x)), np.int64))
    x[missed[[0, 1, -1]]] = 3, 5, 11
    want = fairkl.mmd(x[:7000], x[7000:], RBF(5.0))
    assert distributed.mmd(x[:7000], x[7000:], MEDIAN) == pytest.approx(want, rel=0, abs=1e-12)
    assert fairkl.mmd(x[:7000], x[7000:], MEDIAN) == want


def test_bad_input_is_named():
    for row in (0, 1, 2, 1234):
        broken = F.copy()
        broken[row, 3] = np.nan
        with pytest.raises(ValueError, match=f"NaN at row {row}, column 3"):
            distributed.hsic(broken, Q, MEDIAN, MEDIAN, block_rows=500)
    with pytest.raises(ValueError, match="2500 rows but q has 9"):
        distributed.cka(F, Q[:9], MEDIAN, MEDIAN)
    with pytest.raises(ValueError, match="12 columns but Y has 2"):
        distributed.mmd(F, Q, MEDIAN)
    with pytest.raises(ValueError, match="y has NaN at row 1234, column 3"):
        distributed.mmd(F, broken, MEDIAN, block_rows=500)
    with pytest.raises(ValueError, match="NaN at row 234, column 3, in the block that starts at row 1000"):
        distributed.hsic(broken, Q, Linear(), Linear(), block_rows=500)
    with pytest.raises(ValueError, match="NaN at row 534, column 3, in the block that starts at row 700"):
        distributed.embed(lazy(broken, np.float64), fairkl.FourierFeatures(8).fit(F)).compute()
    with pytest.raises(ValueError, match=r"f has shape \(2500, 3, 4\)"):
        distributed.cka(F.reshape(-1, 3, 4), Q, MEDIAN, MEDIAN)
