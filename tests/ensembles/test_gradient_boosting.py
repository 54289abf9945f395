from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble as reference
from sklearn.datasets import make_friedman1

from mllib.ensembles import ErrorCurve, GradientBoostingClassifier, GradientBoostingRegressor
from mllib.errors import DivergenceError
from mllib.trees import DecisionTreeRegressor, paint, paint_each
from mllib.trees.fast import histograms
from tests.contract import check_contract

TASKS = ["squared_error", "absolute_error", "huber", 2, 3]  # a loss, or a number of classes


def problem(task, seed=0, n=200, d=5):
    X, y = make_friedman1(n, noise=1, random_state=seed)
    X = X[:, :d].astype(np.float32).astype(float)  # all that scikit-learn can see
    return X, y if isinstance(task, str) else np.digitize(y, [13, 17][: task - 1])


def booster(task, module=None, **params):
    kind = GradientBoostingRegressor if isinstance(task, str) else GradientBoostingClassifier
    kind = getattr(module, kind.__name__) if module else kind
    loss = {"loss": task} if isinstance(task, str) else {}
    return kind(**{"n_estimators": 15, "random_state": 0} | loss | params)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("task", ["huber", 2])
def test_contract(task):
    check_contract(booster(task, n_estimators=5, subsample=0.8), {"max_depth": [1, 2]})


@pytest.mark.parametrize("task", ["squared_error", 2, 3])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "params", [{"max_depth": 1}, {"min_samples_leaf": 9}, {"min_samples_split": 50}]
)
def test_stages_agree_with_scikit_learn(task, weighted, params):
    X, y = problem(task)
    w = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else None
    ours, theirs = (booster(task, m, **params).fit(X, y, w) for m in (None, reference))
    staged = "staged_predict" + "_proba" * isinstance(task, int)
    np.testing.assert_allclose(list(getattr(ours, staged)(X)), list(getattr(theirs, staged)(X)))
    np.testing.assert_allclose(scores(ours, X), scores(theirs, X))
    np.testing.assert_allclose(ours.train_score_, theirs.train_score_)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.02)
    last = ours.estimators_[-1, -1].predict(X)
    np.testing.assert_allclose(last, theirs.estimators_[-1, -1].predict(X))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    "params", [{}, {"subsample": 0.5, "max_features": 2}, {"n_iter_no_change": 5}]
)
def test_scores_like_scikit_learn(task, params):
    gaps, test = [], problem(task, 9, 1000)
    for seed in range(3):
        models = [booster(task, m, n_estimators=40, **params) for m in (None, reference)]
        ours, theirs = (model.fit(*problem(task, seed)).score(*test) for model in models)
        gaps.append(ours - theirs)
    assert abs(np.mean(gaps)) < 0.03


@given(st.integers(0, 1000), st.sampled_from(TASKS))
def test_weights_equal_repeats(seed, task):
    X, y = problem(task, seed, n=60)
    w = np.random.default_rng(seed).integers(4, size=60)
    model = booster(task, n_estimators=3, max_depth=2, l2_regularization=0.5)
    weighted = scores(model.fit(X, y, w), X[w > 0])
    repeated = scores(model.fit(X.repeat(w, axis=0), y.repeat(w)), X[w > 0])
    np.testing.assert_allclose(weighted, repeated, atol=1e-9)


@pytest.mark.parametrize("n", [300, 1200, 3000], ids=["sorting", "long keys", "histograms"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "limits",
    [{"max_depth": 4}, {"min_samples_leaf": 40}, {"min_impurity_decrease": 0.2}],
)
def test_one_whole_step_is_the_regression_tree(n, weighted, limits):
    X, y = problem("squared_error", n=n)
    X, limits = np.round(X, 2), {"max_depth": None} | limits
    w = np.random.default_rng(0).uniform(0.1, 9, n) if weighted else None
    model = GradientBoostingRegressor(n_estimators=1, learning_rate=1, **limits).fit(X, y, w)
    tree = DecisionTreeRegressor(**limits).fit(X, y, w)
    np.testing.assert_allclose(model.predict(X), tree.predict(X))
    for name in ("impurity", "n_node_samples"):
        ours, expected = getattr(model.trees_, name), getattr(tree.tree_, name)
        np.testing.assert_allclose(np.sort(ours), np.sort(expected), atol=1e-9)
    assert model.trees_.threshold[0] == tree.tree_.threshold[0]


def test_wide_data_is_searched_in_pieces_with_the_same_result():
    X, y = make_friedman1(300, 250, random_state=0)
    X = X[:, ::-1]  # the useful features come last
    model = GradientBoostingRegressor(n_estimators=1, learning_rate=1).fit(X, y)
    tree = DecisionTreeRegressor(max_depth=3).fit(X, y)
    np.testing.assert_allclose(model.predict(X), tree.predict(X))


@pytest.mark.parametrize("m", [None, 3])
def test_histograms_of_mostly_one_hot_data_are_exact(m):
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(30)[rng.integers(30, size=600)], rng.random((600, 1)), np.ones((600, 1))])
    y = X @ rng.normal(size=32)
    model = booster(
        "squared_error", n_estimators=1, learning_rate=1, max_depth=None, max_features=m
    )
    np.testing.assert_allclose(model.fit(X, y).predict(X), y)
    if m is None:
        tree = DecisionTreeRegressor(max_depth=5).fit(X, y)
        np.testing.assert_allclose(
            model.set_params(max_depth=5).fit(X, y).predict(X), tree.predict(X)
        )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "params", [{}, {"subsample": 0.6}, {"min_impurity_decrease": 0.004}, {"n_iter_no_change": 9}]
)
def test_trees_sorted_together_are_those_of_histograms(weighted, params, monkeypatch):
    X, y = problem(3)
    w = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else None
    model = booster(3, n_estimators=4, max_bins=16, min_samples_leaf=8, **params)
    together = model.fit(X, y, w).estimators_.ravel()
    monkeypatch.setattr(histograms, "SortingGrower", histograms.HistogramGrower)
    for ours, theirs in zip(together, model.fit(X, y, w).estimators_.ravel(), strict=True):
        np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
        assert sorted(ours.tree_.threshold) == sorted(theirs.tree_.threshold)


def test_binning_costs_little_accuracy():
    X, y = problem("squared_error", n=4000)
    test = problem("squared_error", 1, 2000)
    exact, binned, coarse = (
        booster("squared_error", n_estimators=40, max_bins=bins).fit(X, y)
        for bins in (None, "auto", 4)
    )
    assert binned.score(*test) == pytest.approx(exact.score(*test), abs=0.01)
    assert len(set(coarse.trees_.threshold[coarse.trees_.feature == 3])) <= 5
    assert binned.staged_error(X, y) == pytest.approx(binned.train_score_)


@pytest.mark.parametrize("task", TASKS)
def test_rounds_can_be_watched_and_read_again(task):
    X, y = problem(task, n=300, d=2)
    model = booster(task, n_estimators=20)
    curve, fitting = ErrorCurve(model, X, y), model.fit_rounds(X, y)
    rounds = list(islice(fitting, 6))
    np.testing.assert_allclose(scores(model, X), rounds[-1].score)
    assert len(curve.update()) == len(model.estimators_) == 6
    rounds += fitting
    np.testing.assert_allclose(model.staged_scores(X, 4, 9), [r.score for r in rounds[4:9]])
    residuals = [r.residual for r in rounds[:9]]
    np.testing.assert_allclose(model.staged_residuals(X, y, 0, 9), residuals, atol=1e-9)
    predicted = np.array(list(model.staged_predict(X)))
    errors = (predicted - y) ** 2 if isinstance(task, str) else predicted != y
    np.testing.assert_allclose(curve.update(), errors.mean(axis=1))


@pytest.mark.parametrize("task", ["squared_error", 2, 3])
def test_painted_rounds_add_up_to_the_model(task):
    model, ticks = booster(task).fit(*problem(task, d=2)), np.linspace(0, 1, 17)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    expected = getattr(model, "predict_proba", model.predict)(grid)
    np.testing.assert_allclose(paint(model, ticks, ticks), expected.reshape(17, 17, -1))
    F = model.staged_scores(grid).reshape(15, 17, 17, -1)
    np.testing.assert_allclose(model.paint_scores(ticks, ticks, 4), F[3], atol=1e-12)
    steps = paint_each(model, ticks, ticks, 2, start=4)
    np.testing.assert_allclose(steps, F[4:6] - F[3:5], atol=1e-12)


def test_rows_outside_the_subsample_move_too():
    X, y = problem(3)
    model = booster(3, subsample=0.4)
    *_, last = model.fit_rounds(X, y)
    np.testing.assert_allclose(last.score, model.decision_function(X))
    assert set(model.trees_.n_node_samples[model.trees_.roots]) == {80}


def test_absolute_loss_puts_medians_in_the_leaves():
    X, y = [[0]] * 3 + [[1]] * 3, [1, 2, 9, 100, 200, 900]
    model = booster("absolute_error", n_estimators=1, max_depth=1, learning_rate=1).fit(X, y)
    assert model.predict([[0], [1]]).tolist() == [2, 200]


@pytest.mark.parametrize("loss", ["absolute_error", "huber"])
def test_robust_losses_learn_a_target_that_is_mostly_zero(loss):
    X, y = np.arange(100)[:, None], 5.0 * (np.arange(100) >= 95)
    np.testing.assert_allclose(booster(loss, n_estimators=80).fit(X, y).predict(X), y, atol=0.01)


def test_the_penalty_shrinks_each_leaf():
    X, y = [[0]] * 2 + [[1]] * 2, [0, 0, 1, 1]
    params = {"n_estimators": 1, "learning_rate": 1, "l2_regularization": 2}
    assert booster("squared_error", **params).fit(X, y).predict([[1]]) == 0.5 + 1 / (2 + 2)
    assert booster(2, **params).fit(X, y).decision_function([[1]]) == 1 / (0.5 + 2)


@pytest.mark.parametrize("x", [[0.3, 0.1 + 0.2], [1e308, 1.6e308], [1.7e9, 1.7e9 + 1]])
@pytest.mark.parametrize("copies", [1, 1500])
def test_close_and_huge_values_stay_distinct(x, copies):
    X, y = np.tile(x, copies)[:, None], np.tile([0, 1], copies)
    assert booster(2, n_estimators=2).fit(X, y).score(X, y) == 1


def test_an_offset_in_y_and_rows_of_weight_zero():
    model = booster("squared_error", n_estimators=1, learning_rate=1, max_depth=1)
    X, y = np.arange(6)[:, None], 1e8 + np.array([0, 0, 0, 1, 1, 1])
    np.testing.assert_array_equal(model.fit(X, y).predict(X), y)
    assert model.fit([[0], [1], [10]], [0, 99, 5], [1, 0, 1]).trees_.threshold[0] == 5
    assert model.fit([[1], [1], [1]], [0, 1, 2]).predict([[5]]) == 1


def test_xor_is_learned_and_stumps_are_additive():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert booster(2, max_depth=2).fit(X, y).score(X, y) == 1
    model = booster("squared_error", max_depth=1).fit(*problem("squared_error", d=2))
    assert model.predict(X) @ [1, -1, -1, 1] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("task", "rate"), [(2, 1), (2, 100), (3, 30), ("huber", 1.9)])
def test_many_rounds_and_large_rates_stay_finite(task, rate):
    X, y = problem(task, n=40)
    model = booster(task, n_estimators=1500, learning_rate=rate, max_depth=2).fit(X, y)
    assert np.isfinite(scores(model, X)).all()
    assert np.isfinite([*model.train_score_, *model.feature_importances_]).all()


@pytest.mark.parametrize("loss", TASKS[:3])
def test_overshooting_is_called_divergence(loss):
    with pytest.raises(DivergenceError, match="learning_rate"):
        booster(loss, n_estimators=500, learning_rate=5).fit(*problem(loss))


def test_early_stopping_follows_the_validation_loss():
    params = {"n_estimators": 500, "learning_rate": 0.5, "n_iter_no_change": 4, "tol": 0}
    model = booster("squared_error", validation_fraction=0.25, **params)
    losses = model.fit(*problem("squared_error")).validation_score_
    assert len(losses) == model.n_estimators_ < 500
    assert losses[-1] >= losses[-5:-1].max()
    assert model.trees_.n_node_samples[0] == 150


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_estimators", 0),
        ("learning_rate", -1),
        ("subsample", 0),
        ("l2_regularization", -1),
        ("max_bins", 1),
        ("max_bins", "many"),
        ("n_iter_no_change", 0),
        ("loss", "hinge"),
        ("alpha", 1),
        ("max_features", 9),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        GradientBoostingRegressor(**{name: value}).fit(*problem("squared_error"))


def test_one_class_is_an_error():
    with pytest.raises(ValueError, match="one class"):
        GradientBoostingClassifier().fit([[0], [1]], ["a", "a"])
