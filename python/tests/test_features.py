import copy
import errno
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import make_circles
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import fairkl
from fairkl.features import (
    FeatureMap,
    FourierFeatures,
    MeanEmbedding,
    NystromFeatures,
    SignFeatures,
    StructuredFeatures,
)

MAPS = Path(__file__).parents[2] / "testdata" / "maps"

every_kind = pytest.mark.parametrize("kind", [FourierFeatures, NystromFeatures, SignFeatures, StructuredFeatures])


@pytest.mark.parametrize(
    ("name", "unfitted"),
    [
        ("dense", FourierFeatures(9, 2, 7)),
        ("structured", StructuredFeatures(259, 2, 7)),
        ("sign", SignFeatures(9, 7)),
        ("nystrom", NystromFeatures(4, fairkl.RBF(2), 7)),
    ],
)
def test_seeds_and_files_are_those_of_go(name: str, unfitted: FeatureMap, dtype: str, tmp_path: Path) -> None:
    with np.load(MAPS / "features.npz") as expected:
        x, want = expected["x"].astype(dtype), expected[name]
    unfitted.fit(x).save(tmp_path / "map.npz")
    for features in unfitted, FeatureMap.load(MAPS / f"{name}.npz"), FeatureMap.load(tmp_path / "map.npz"):
        assert features.transform(x).dtype == dtype
        np.testing.assert_allclose(features.transform(x), want, rtol=0, atol=1e-6 if dtype == "float32" else 1e-12)
    with np.load(tmp_path / "map.npz") as saved, np.load(MAPS / f"{name}.npz") as first:
        assert (saved["kind"], saved["version"]) == (first["kind"], 1)


def test_a_failed_save_loses_nothing(run: Callable[..., str], tmp_path: Path) -> None:
    path = tmp_path / "map.npz"
    path.write_bytes(b"old")
    script = f"""
        import resource
        features = fairkl.FourierFeatures(4096).fit(np.eye(3))
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        try:
            features.save({str(path)!r})
        except OSError as error:
            print(error.errno, error.filename)
    """
    assert run(script) == f"{errno.EFBIG} {path}"
    assert ([*tmp_path.iterdir()], path.read_bytes()) == ([path], b"old")
    with pytest.raises(FileNotFoundError):
        SignFeatures(2).fit(np.eye(3)).save(tmp_path / "nowhere" / "map.npz")


@every_kind
def test_copies_give_the_same_bits(kind: type, x: np.ndarray, dtype: str, tmp_path: Path) -> None:
    fitted = kind(3, seed=None).fit(x.astype(dtype))
    fitted.save(tmp_path / "map.npz")
    assert repr(pickle.loads(pickle.dumps(fitted))) == repr(fitted)
    for other in pickle.loads(pickle.dumps(fitted)), copy.deepcopy(fitted), FeatureMap.load(tmp_path / "map.npz"):
        for rows in x, x.astype("float32"):
            np.testing.assert_array_equal(other.transform(rows), fitted.transform(rows), strict=True)


@pytest.mark.parametrize("kind", [FourierFeatures, NystromFeatures, StructuredFeatures])
def test_search_over_a_pipeline(kind: type) -> None:
    x, y = make_circles(200, noise=0.05, factor=0.5, random_state=0)
    name, grid = (
        ("kernel", [fairkl.Linear(), fairkl.Laplacian(1)]) if kind is NystromFeatures else ("sigma", [1e3, 0.5])
    )
    step = f"{kind.__name__.lower()}__{name}"
    search = GridSearchCV(make_pipeline(kind(50), RidgeClassifier()), {step: grid}, cv=2).fit(x, y)
    assert search.best_params_ == {step: grid[1]}
    assert search.score(x, y) > 0.99
    assert search.best_estimator_[:-1].transform(x).shape == (
        200,
        len(search.best_estimator_[0].get_feature_names_out()),
    )


def test_weights_of_scikit_learn(x: np.ndarray) -> None:
    sampler = RBFSampler(gamma=0.1, random_state=0).fit(x)
    features = FeatureMap.from_weights(sampler.random_weights_, sampler.random_offset_)
    np.testing.assert_allclose(clone(make_pipeline(features)).fit_transform(x), sampler.transform(x), atol=1e-13)


def test_given_landmarks_agree_with_scikit_learn(x: np.ndarray) -> None:
    theirs = Nystroem(gamma=1 / (2 * 3**2), n_components=5, random_state=0).fit(x)
    got, want = (
        NystromFeatures(kernel=fairkl.RBF(3), landmarks=theirs.components_).fit_transform(x),
        theirs.transform(x),
    )
    np.testing.assert_allclose(got @ got.T, want @ want.T, atol=1e-11)


def test_the_median_is_that_of_the_fit(x: np.ndarray) -> None:
    want = fairkl.random_fourier_features(x, 16, "median", seed=0)
    np.testing.assert_array_equal(FourierFeatures(16).fit(x).transform(x[:2]), want[:2])


@pytest.mark.parametrize("debiased", [False, True])
def test_statistics_are_those_of_the_features(x: np.ndarray, debiased: bool) -> None:
    y = np.sin(x)
    map_x, map_y = StructuredFeatures(32).fit(x), NystromFeatures(4).fit(y)
    zx, zy = map_x.transform(x), map_y.transform(y)
    assert fairkl.approximate_hsic(x, y, map_x, map_y, debiased) == pytest.approx(fairkl.hsic_linear(zx, zy, debiased))
    assert fairkl.approximate_cka(x, y, map_x, map_y, debiased) == pytest.approx(fairkl.cka_linear(zx, zy, debiased))

    zy = map_x.transform(y)
    want = np.sum((zx.mean(0) - zy.mean(0)) ** 2) - debiased * (zx.var(0, ddof=1) + zy.var(0, ddof=1)).sum() / len(x)
    streamed = MeanEmbedding(map_x).add(x[:5]).merge(MeanEmbedding(map_x).add(x[5:].astype("float32")))
    assert fairkl.approximate_mmd(x, y, map_x, debiased) == pytest.approx(want)
    assert (streamed.rows, streamed.mmd(MeanEmbedding(map_x).add(y), debiased)) == (len(x), pytest.approx(want))


def test_errors(x: np.ndarray, tmp_path: Path) -> None:
    frame = pd.DataFrame(x, columns=["a", "b", "c"])
    fitted = StructuredFeatures().fit(frame)
    (tmp_path / "cut.npz").write_bytes((MAPS / "dense.npz").read_bytes()[:-9])
    for message, call in {
        "call fit first": lambda: SignFeatures().transform(x),
        "has no gamma": lambda: fitted.set_params(gamma=1),
        "2 columns but the map's input has 3": lambda: fitted.transform(x[:, :2]),
        "but fit had": lambda: fitted.transform(frame[["b", "a", "c"]]),
        "needs at least 100": lambda: NystromFeatures().fit(x),
        "but landmarks has 2": lambda: NystromFeatures(landmarks=x[:, :2]).fit(x),
        "damaged or truncated": lambda: FeatureMap.load(tmp_path / "cut.npz"),
        "the same fit": lambda: MeanEmbedding(fitted).mmd(MeanEmbedding(fitted.fit(x))),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(TypeError, match="Python function"):
        NystromFeatures(2, fairkl.FuncKernel(np.dot)).fit(x)
