"""What every estimator promises. Each model's tests call `check_contract` on it."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mllib.base import Classifier, Regressor
from mllib.errors import NotFittedError


def check_contract(model, grid=None):
    """`model` is unfitted and seeded; `grid` is a small search such as {"max_depth": [1, 2]}."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 3))
    signal = X[:, 0] + 0.5 * rng.normal(size=60)
    y = np.where(signal > 0, "yes", "no") if is_classifier(model) else np.exp(signal / 2)
    supervised = isinstance(model, Classifier | Regressor)
    assert supervised == (is_classifier(model) or is_regressor(model))

    def use(fitted, rows):
        return fitted.predict(rows) if hasattr(fitted, "predict") else fitted.transform(rows)

    def same(actual):
        if expected.dtype.kind == "f":
            np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)
        else:
            np.testing.assert_array_equal(actual, expected)

    with pytest.raises(NotFittedError, match="fit"):
        use(clone(model), X)
    X.flags.writeable = y.flags.writeable = False
    fitted = clone(model).fit(X, y)
    expected = use(fitted, X)
    assert repr(fitted) == repr(model)
    same(use(pickle.loads(pickle.dumps(fitted)), X))
    same(use(clone(model).fit(X[:30] * 2, y[:30]).fit(X, y), X))
    same(use(clone(model).fit(X.tolist(), y.tolist()), X.tolist()))
    for library in (pl, pd):
        frame = library.DataFrame(dict(zip("abc", X.T, strict=True)))
        named = clone(model).fit(frame, library.Series(y))
        same(use(named, frame))
        with pytest.raises(ValueError, match="columns"):
            use(named, frame[["c", "b", "a"]])

    for bad, cause in [
        (np.where(X > 2, np.nan, X), "NaN"),
        (np.where(X > 2, np.inf, X), "infinity"),
        (X[:, 0], "2-D"),
        (X[:0], "empty"),
        (np.full(X.shape, "text"), "numbers"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clone(model).fit(bad, y)
        with pytest.raises(ValueError, match=cause):
            use(fitted, bad)
    with pytest.raises(ValueError, match="features"):
        use(fitted, X[:, :2])

    pipeline = make_pipeline(StandardScaler(), clone(model))
    assert len(use(pipeline.fit(X, y), X)) == len(X)
    if supervised:
        with pytest.raises(ValueError, match="rows"):
            clone(model).fit(X, y[:-1])
        assert np.isfinite(cross_val_score(pipeline, X, y, cv=3, error_score="raise")).all()
        search = GridSearchCV(model, grid or {}, cv=3, error_score="raise").fit(X, y)
        assert np.isfinite(search.best_score_)
