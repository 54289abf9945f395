import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors

from mllib import KNeighborsClassifier, KNeighborsRegressor, datasets
from tests.contract import check_contract

X, Y = datasets.friedman(500)
QUERIES = np.r_[X[:5], datasets.friedman(400, seed=1).X]


@pytest.mark.parametrize("model", [KNeighborsClassifier(), KNeighborsRegressor()], ids=repr)
def test_contract(model):
    check_contract(model, {"n_neighbors": [1, 3]})


@pytest.mark.parametrize("k", [1, 6, 120])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_equals_scikit_learn(k, weights):
    labels = np.digitize(Y, [12, 17])
    ours = KNeighborsClassifier(k, weights=weights).fit(X, labels)
    theirs = neighbors.KNeighborsClassifier(k, weights=weights).fit(X, labels)
    assert_allclose(ours.predict_proba(QUERIES), theirs.predict_proba(QUERIES))
    assert_array_equal(ours.predict(QUERIES), theirs.predict(QUERIES))
    assert_allclose(ours.kneighbors(), theirs.kneighbors())
    models = (m(k, weights=weights) for m in (KNeighborsRegressor, neighbors.KNeighborsRegressor))
    assert_allclose(*(model.fit(X, Y).predict(QUERIES) for model in models))


@pytest.mark.parametrize("k", [7, 110])
def test_of_equally_near_rows_the_earlier_is_taken(k):
    rng = np.random.default_rng(0)
    grid, repeats = rng.integers(0, 4, (203, 3)) + 1.7e9, X[rng.integers(0, 9, 203)]
    for rows in (grid, repeats):
        expected = ((rows[:, None] - rows) ** 2).sum(axis=2).argsort(axis=1, kind="stable")[:, :k]
        model = KNeighborsRegressor(k).fit(rows, Y[:203])
        assert_array_equal(model.kneighbors(rows, return_distance=False), expected)


def test_repeated_points_with_opposite_labels_share_the_vote():
    model = KNeighborsClassifier(3, weights="distance").fit([[1], [1], [2]], ["b", "a", "b"])
    assert model.predict_proba([[1]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[1]]).tolist() == ["a"]


def test_groups_far_apart_keep_their_small_distances():
    rows = np.r_[X, X + 1e9]
    distances, _ = KNeighborsRegressor().fit(rows, np.r_[Y, Y]).kneighbors()
    assert_allclose(distances[:500], distances[500:], atol=1e-6)


def test_bad_input():
    with pytest.raises(ValueError, match="more than the 3 rows"):
        KNeighborsRegressor().fit(X[:3], Y[:3])
    with pytest.raises(ValueError, match="more than the 4 rows"):
        KNeighborsRegressor().fit(X[:5], Y[:5]).kneighbors()
    with pytest.raises(ValueError, match="weights"):
        KNeighborsRegressor(weights="gaussian").fit(X, Y)


def test_20000_rows_fit_in_500_mb():
    X, y = datasets.moons(20_000)
    tracemalloc.start()
    try:
        assert KNeighborsClassifier(1).fit(X, y).score(X, y) == 1
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
