import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from mllib.ensembles import BaggingRegressor, RandomForestClassifier, RandomForestRegressor
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor, paint, paint_each


def scene(seed):
    """Whole-numbered points and a shuffled grid in halves, so that ticks fall on thresholds."""
    rng = np.random.default_rng(seed)
    xs, ys = rng.integers(-2, 22, size=13) / 2, np.arange(4, 15) / 2
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return rng.integers(10, size=(50, 2)), rng.integers(3, size=50), xs, ys, grid


@given(
    st.integers(0, 1000),
    st.sampled_from(
        [DecisionTreeClassifier, DecisionTreeRegressor, RandomForestClassifier, BaggingRegressor]
    ),
)
def test_the_painted_surface_equals_predict(seed, kind):
    X, y, xs, ys, grid = scene(seed)
    model = kind(random_state=seed).fit(X, y)
    expected = getattr(model, "predict_proba", model.predict)(grid).reshape(len(ys), len(xs), -1)
    np.testing.assert_allclose(paint(model, xs, ys), expected, atol=1e-13)


def test_the_first_trees_together_and_apart():
    X, y, xs, ys, grid = scene(0)
    model = RandomForestClassifier(9, random_state=0).fit(X, y)
    each = model.predict_each(grid).reshape(9, len(ys), len(xs), 3)
    np.testing.assert_allclose(paint_each(model, xs, ys, 4), each[:4], atol=1e-13)
    np.testing.assert_allclose(paint(model, xs, ys, 4), each[:4].mean(axis=0), atol=1e-13)


def test_what_cannot_be_painted():
    X, y, xs, ys, _ = scene(0)
    with pytest.raises(ValueError, match="2 features"):
        paint(DecisionTreeRegressor().fit(X[:, :1], y), xs, ys)
    with pytest.raises(ValueError, match="n_trees"):
        paint(RandomForestRegressor(3).fit(X, y), xs, ys, 4)
    with pytest.raises(TypeError, match="trees"):
        paint(BaggingRegressor(LinearRegression()).fit(X, y), xs, ys)
