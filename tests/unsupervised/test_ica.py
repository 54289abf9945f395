import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition

from mllib import ConvergenceWarning, FastICA
from mllib.unsupervised.ica import CONTRASTS, fastica, whiten
from tests.contract import check_contract

A = np.array([[1, 0.5, 0.2], [0.7, 1, -1], [0.3, 2, 1]])
S = np.random.default_rng(0).laplace(size=(2000, 3))
X = S @ A.T


def recovery(sources, found):
    """The worst source's correlation with its best match."""
    k = sources.shape[1]
    return np.abs(np.corrcoef(sources.T, found.T)[:k, k:]).max(axis=1).min()


@pytest.mark.filterwarnings("ignore::mllib.ConvergenceWarning")  # its rows are Gaussian
def test_contract():
    check_contract(FastICA(max_iter=5, random_state=0))


@pytest.mark.parametrize("kind", ["laplace", "uniform"])
def test_sources_come_back(kind):
    for seed in range(5):
        sources = getattr(np.random.default_rng(seed), kind)(size=(2000, 2))
        found = FastICA(random_state=seed).fit_transform(sources @ A[:2, :2].T)
        assert recovery(sources, found) > 0.995
        assert_allclose(np.cov(found.T, ddof=0), np.eye(2), atol=1e-12)


@pytest.mark.parametrize("fun", CONTRASTS)
def test_equals_scikit_learn(fun):
    Z, _ = whiten(X)
    models = (FastICA, decomposition.FastICA)
    ours, theirs = (m(whiten=False, fun=fun, w_init=A).fit(Z) for m in models)
    assert_allclose(ours.components_, theirs.components_)
    steps = list(fastica(Z, A, CONTRASTS[fun]))
    assert len(steps) - 1 == ours.n_iter_ == theirs.n_iter_
    assert_allclose(steps[-1].W, ours.components_)
    ours, theirs = (m(2, fun=fun, tol=1e-12, random_state=0).fit(X) for m in models)
    assert recovery(theirs.transform(X), ours.transform(X)) > 1 - 1e-8
    assert_allclose(ours.mixing_, np.linalg.pinv(ours.components_))


@pytest.mark.parametrize(
    "rows", [X + 1e9, X * [1e-4, 1, 1e5], X * 1e-100, np.c_[X, X[:, 0]], np.c_[X, 0 * X + 0.1]]
)
def test_offsets_units_and_idle_columns(rows):
    model = FastICA(random_state=0)
    found = model.fit_transform(rows)
    assert found.shape == S.shape
    assert recovery(S, found) > 0.995
    assert_allclose(model.inverse_transform(found), rows, atol=1e-9 * np.abs(rows).max())


@pytest.mark.parametrize(
    ("options", "rows", "message"),
    [
        ({"n_components": 4}, np.c_[X, X], "only 3 directions"),
        ({}, X[:1], "only 0 directions"),
        ({}, X * 1e200, "too large"),
        ({"w_init": np.eye(2)}, X, "shape"),
        ({"fun": "tanh"}, X, "fun"),
        ({"whiten": False, "n_components": 2}, X, "whiten=False"),
    ],
)
def test_bad_input(options, rows, message):
    with pytest.raises(ValueError, match=message):
        FastICA(**options).fit(rows)


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        FastICA(max_iter=1, random_state=0).fit(X)
