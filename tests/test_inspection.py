import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import inspection as reference

from mllib import inspection
from mllib.ensembles import RandomForestClassifier, RandomForestRegressor
from mllib.inspection import partial_dependence, permutation_importance
from mllib.linear import LinearRegression

X = np.random.default_rng(0).normal(size=(200, 3))
y = X @ [3, 1, 0]


def test_shuffling_a_linear_feature_costs_twice_its_variance():
    model = LinearRegression().fit(X, y)
    result = permutation_importance(
        model, X, y, scoring="neg_mean_squared_error", n_repeats=200, random_state=0
    )
    expected = 2 * np.array([9, 1, 0]) * X.var(axis=0)
    np.testing.assert_allclose(result.importances_mean, expected, rtol=0.02, atol=1e-9)


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_batches_frames_and_scorers_give_the_same(frame, monkeypatch):
    labels, named = np.where(y > 0, "up", "down"), frame(dict(zip("abc", X.T, strict=True)))
    model = RandomForestClassifier(5, random_state=0).fit(named, labels)
    whole = permutation_importance(model, X, labels, random_state=0)
    monkeypatch.setattr(inspection, "CELLS", 1500)
    for scoring in (None, lambda m, X, y: m.score(X, y)):
        parts = permutation_importance(model, named, labels, scoring=scoring, random_state=0)
        np.testing.assert_allclose(parts.importances, whole.importances)
    by_name, by_position = partial_dependence(model, named, "b"), partial_dependence(model, X, 1)
    np.testing.assert_allclose(by_name.average, by_position.average)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("features", [[0], [1, 0]])
def test_partial_dependence_agrees_with_scikit_learn(classes, features):
    kind = RandomForestClassifier if classes else RandomForestRegressor
    model = kind(5, random_state=0).fit(X, np.digitize(y, [0, 2][: classes - 1]) if classes else y)
    ours = partial_dependence(model, X, features, grid_resolution=4)
    grids = dict(zip(features, ours.grid_values, strict=True))
    theirs = reference.partial_dependence(model, X, features, custom_values=grids)
    np.testing.assert_allclose(ours.average, theirs.average)


def test_bad_requests_are_named():
    model = LinearRegression().fit(X, y)
    with pytest.raises(ValueError, match="scoring"):
        permutation_importance(model, X, y, scoring="luck")
    with pytest.raises(ValueError, match="position"):
        partial_dependence(model, X, [3])
    with pytest.raises(ValueError, match="different"):
        partial_dependence(model, X, [0, 0])
