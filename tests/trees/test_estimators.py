from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import tree as reference

from mllib.base import clone
from mllib.errors import NotFittedError
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor, export_text, rule_lines
from mllib.trees.fast import grower, search
from mllib.trees.fast.ranks import Ranks
from tests.contract import check_contract

KINDS = [DecisionTreeClassifier, DecisionTreeRegressor]
GROWERS = [partial(kind, algorithm=a) for kind in KINDS for a in ("recursive", "batched")]
seeds = st.integers(0, 10**6)


def column(values):
    return np.array(values, dtype=float)[:, None]


def problem(seed, kind, n=120, d=4, levels=None):
    rng = np.random.default_rng(seed)
    X = rng.random((n, d)).astype(np.float32).astype(float)  # all that scikit-learn can see
    X = X if levels is None else np.floor(X * levels)
    y = X[:, 0] / X.max() + np.sin(5 * X[:, 1]) + 0.3 * rng.normal(size=n)
    return X, np.digitize(y, [0.3, 1]) if kind is DecisionTreeClassifier else y


def grid16(flip=False):
    X = np.array([(a, b) for a in (1, 2, 4, 5) for b in (1, 2, 4, 5)])
    return X, ((X > 3).all(axis=1) | (flip & (X == 2).all(axis=1))).astype(int)


def same_splits(a, b):
    np.testing.assert_array_equal(a.tree_.feature, b.tree_.feature)
    np.testing.assert_array_equal(a.tree_.threshold, b.tree_.threshold)
    np.testing.assert_allclose(a.tree_.value, b.tree_.value, atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_contract(kind):
    check_contract(kind(random_state=0), {"max_depth": [1, 3]})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 3, "min_samples_leaf": 5},
        {"min_samples_leaf": 15},
        {"min_samples_split": 0.2, "min_samples_leaf": 0.03},
        {"min_impurity_decrease": 0.015},
        {"ccp_alpha": 0.02},
    ],
)
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_agrees_with_scikit_learn(criterion, limits, seed):
    kind = KINDS[criterion == "squared_error"]
    X, y = problem(seed, kind, n=300)
    w = np.random.default_rng(seed).uniform(0.5, 2, len(y))  # uneven weights leave few ties
    ours = kind(criterion=criterion, **limits).fit(X, y, w)
    theirs = getattr(reference, kind.__name__)(criterion=criterion, random_state=0, **limits)
    theirs.fit(X, y, w)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    for name in ("impurity", "weighted_n_node_samples"):
        np.testing.assert_allclose(
            np.sort(getattr(ours.tree_, name)), np.sort(getattr(theirs.tree_, name)), atol=1e-9
        )
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.02)


@given(seeds, st.sampled_from(KINDS), st.sampled_from([None, 4]))
def test_weights_equal_repeats(seed, kind, levels):
    X, y = problem(seed, kind, levels=levels)
    w = np.random.default_rng(seed).integers(4, size=len(y))
    same_splits(kind().fit(X, y, w), kind().fit(X.repeat(w, axis=0), y.repeat(w)))


@given(seeds, st.sampled_from(KINDS), st.sampled_from([None, 4]))
def test_row_order_and_monotone_transforms_change_nothing(seed, kind, levels):
    X, y = problem(seed, kind, levels=levels)
    model = kind(max_depth=5).fit(X, y)
    order = np.random.default_rng(seed).permutation(len(y))
    same_splits(model, kind(max_depth=5).fit(X[order], y[order]))
    warped = np.exp(3 * X)
    np.testing.assert_array_equal(kind(max_depth=5).fit(warped, y).apply(warped), model.apply(X))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("params", [{}, {"max_features": 2, "min_samples_leaf": 2}])
@pytest.mark.parametrize("levels", [None, 3])
def test_block_sizes_change_nothing(kind, params, levels, monkeypatch):
    X, y = problem(0, kind, n=400, levels=levels)
    whole = kind(random_state=0, **params).fit(X, y)
    monkeypatch.setattr(grower, "BLOCK", 16)
    monkeypatch.setattr(search, "CACHE", 64)
    same_splits(whole, kind(random_state=0, **params).fit(X, y))


@pytest.mark.parametrize("kind", GROWERS)
@pytest.mark.parametrize(
    "x", [[0.3, 0.1 + 0.2], [1e308, 1.6e308], [-1.6e308, 1.6e308], [0, 5e-324], [5e-324, 1e-323]]
)
def test_a_threshold_separates_any_two_floats(kind, x):
    assert kind().fit(column(x), [0, 1]).predict(column(x)).tolist() == [0, 1]


def test_close_values_stay_distinct():
    X = 1.7e9 + column([0, 1, 2, 3])
    assert DecisionTreeClassifier().fit(X, [0, 0, 1, 1]).predict(X).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("kind", GROWERS[2:])
@pytest.mark.parametrize(("offset", "scale"), [(1e8, 1), (1e15, 1), (0, 1e-200), (0, 1e300)])
def test_targets_of_any_size_are_fitted_exactly(kind, offset, scale):
    X, y = column(range(6)), offset + scale * np.array([0, 0, 0, 1, 1, 1])
    np.testing.assert_array_equal(kind(max_depth=1).fit(X, y).predict(X), y)


@pytest.mark.parametrize("kind", GROWERS)
def test_rows_of_weight_zero_are_as_if_deleted(kind):
    model = kind().fit(column([0, 1, 10]), [0, 99, 5], [1, 0, 1])
    assert model.tree_.threshold[0] == 5
    assert model.tree_.n_node_samples.tolist() == [2, 1, 1]


@pytest.mark.parametrize("kind", GROWERS)
def test_a_light_node_is_split_as_well_as_a_heavy_one(kind):
    X, y = column(range(8)), [0, 0, 1, 1, 2, 2, 3, 3]
    w = [1, 1, 1, 1, 1e-9, 1e-9, 1e-9, 1e-9]
    assert kind().fit(X, y, w).get_n_leaves() == 4
    same_splits(kind().fit(X, y, np.full(8, 1e-200)), kind().fit(X, y))


def test_sizes_that_overflow_are_errors():
    with pytest.raises(ValueError, match="sample_weight"):
        DecisionTreeRegressor().fit(column([0, 1]), [0, 1], [1e308, 1e308])
    with pytest.raises(ValueError, match="rescale y"):
        DecisionTreeRegressor(ccp_alpha=1).fit(column([0, 1]), [0, 1e300])


@pytest.mark.parametrize("kind", KINDS)
def test_a_large_tree_agrees_with_scikit_learn(kind):
    X, y = problem(0, kind, n=70_000, d=2, levels=10**5)  # its sort keys outgrow 32 bits
    limits = {"max_depth": 7, "min_samples_leaf": 200}
    theirs = getattr(reference, kind.__name__)(**limits).fit(X, y)
    np.testing.assert_allclose(kind(**limits).fit(X, y).predict(X), theirs.predict(X))


@given(
    seeds,
    st.sampled_from(["gini", "entropy", "misclassification", "squared_error"]),
    st.sampled_from([2, 3, 7]),
    st.sampled_from(["continuous", "ties", "copies", "one-hot"]),
    st.sampled_from(["equal", "whole", "uneven", "extreme"]),
    st.fixed_dictionaries(
        {
            "max_depth": st.sampled_from([None, 3]),
            "min_samples_leaf": st.sampled_from([1, 1, 4]),
            "min_samples_split": st.sampled_from([2, 2, 11]),
            "min_impurity_decrease": st.sampled_from([0, 0, 1e-12, np.pi / 1000]),
        }
    ),
)
@settings(max_examples=200)
def test_the_batched_grower_makes_every_split_that_plain_cart_does(
    seed, criterion, K, columns, weights, limits
):
    rng, n = np.random.default_rng(seed), 2 + seed % 90
    X = {
        "continuous": rng.normal(size=(n, 3)),
        "ties": rng.integers(4, size=(n, 3)),
        "copies": rng.integers(9, size=(n, 1)) * [1, -1, 0, 1],
        "one-hot": np.c_[rng.random((n, 20)) < 0.2, rng.random(n), rng.random((n, 20)) < 0.5],
    }[columns]
    w = {
        "equal": np.full(n, 0.1),
        "whole": np.r_[1, rng.integers(4, size=n - 1)],
        "uneven": rng.uniform(0.1, 3, n),
        "extreme": 10.0 ** rng.integers(-2, 3, size=n) * 1e-200,
    }[weights]
    kind, y = KINDS[criterion == "squared_error"], rng.integers(K, size=n)
    plain, batched = (
        kind(criterion=criterion, algorithm=algorithm, **limits).fit(X, y, w)
        for algorithm in ("recursive", "batched")
    )
    same_splits(plain, batched)
    for name in ("children_left", "depth", "n_node_samples", "weighted_n_node_samples"):
        np.testing.assert_allclose(getattr(plain.tree_, name), getattr(batched.tree_, name))
    np.testing.assert_allclose(plain.tree_.impurity, batched.tree_.impurity, atol=1e-12)


@given(seeds, st.sampled_from(KINDS), st.sampled_from([None, 3]))
def test_a_drawn_feature_is_cut_where_plain_cart_cuts_it(seed, kind, levels):
    X, y = problem(seed, kind, n=40, levels=levels)
    model = kind(max_features=1, random_state=seed).fit(X, y)
    tree, stump = model.tree_, kind(max_depth=1, algorithm="recursive")
    for node, rows in enumerate(model.decision_path(X).T):
        if not tree.is_leaf[node]:
            stump.fit(X[rows][:, [tree.feature[node]]], y[rows])
            assert stump.tree_.threshold[0] == tree.threshold[node]


@pytest.mark.parametrize("kind", KINDS)
def test_indicators_are_counted_in_blocks_with_the_same_result(kind, monkeypatch):
    X, y = problem(0, kind, n=400, levels=12)
    X = np.eye(12)[X.astype(int)].reshape(400, -1)
    monkeypatch.setattr("mllib.trees.fast.search.CACHE", 1000)
    same_splits(kind(algorithm="batched").fit(X, y), kind(algorithm="recursive").fit(X, y))


@given(seeds, st.sampled_from(KINDS), st.integers(3, 40), st.sampled_from([1, 4]))
def test_drawn_indicators_are_counted_with_the_splits_of_sorting(seed, kind, m, leaf):
    X, y = problem(seed, kind, levels=12)
    X = np.c_[np.eye(12)[X.astype(int)].reshape(len(X), -1), X]
    model = kind(max_features=m, min_samples_leaf=leaf, random_state=seed)
    counted = clone(model).fit(X, y)
    with patch("mllib.trees.fast.ranks.MANY_INDICATORS", np.inf):
        same_splits(counted, model.fit(X, y))


@given(seeds, st.integers(4, 40), st.sampled_from([None, 4]), st.sampled_from([0, 1, 5, 30]))
def test_sums_of_squares_find_the_splits_that_class_counts_do(seed, K, levels, spread):
    rng = np.random.default_rng(seed)
    X, y = problem(seed, DecisionTreeRegressor, levels=levels)
    y, w = y.argsort().argsort() * K // len(y), np.exp(spread * rng.random(len(y)))
    model = DecisionTreeClassifier(min_samples_leaf=1 + seed % 3)
    with patch.object(search, "MANY_COUNTS", 0):
        squared = clone(model).fit(X, y, w)
    with patch.object(search, "MANY_COUNTS", np.inf):
        same_splits(squared, model.fit(X, y, w))


@pytest.mark.parametrize("columns", ["continuous", "ties", "one-hot", "mixed"])
@pytest.mark.parametrize("K", [0, 2, 30])
def test_awkward_shapes_agree_with_scikit_learn(K, columns):
    rng = np.random.default_rng(K)
    X, _ = problem(K, DecisionTreeRegressor, n=2000, d=5, levels=6 if columns == "ties" else None)
    if columns in ("one-hot", "mixed"):
        indicators = np.eye(8)[(8 * X).astype(int)].reshape(len(X), -1)
        X = np.hstack([indicators, X[:, : 2 * (columns == "mixed")]])
    y, w = X @ rng.normal(size=X.shape[1]) + rng.normal(size=len(X)), rng.uniform(0.5, 2, len(X))
    y, kind = y.argsort().argsort() * K // len(y) if K else y, KINDS[K == 0]
    limits = {"max_depth": 5, "min_samples_split": 100}
    theirs = getattr(reference, kind.__name__)(**limits).fit(X, y, w)
    np.testing.assert_allclose(kind(**limits).fit(X, y, w).predict(X), theirs.predict(X))


@given(seeds, st.sampled_from([0, 5e-324, 1, -1, 1e9, -1.7e308]))
def test_ranks_tell_neighbouring_floats_apart(seed, centre):
    X = centre + np.spacing(centre) * np.random.default_rng(seed).integers(-200, 200, (150, 3))
    X[::7] *= -1
    expected = [np.unique(x, return_inverse=True)[1] for x in X.T]
    np.testing.assert_array_equal(Ranks(X).table, expected)


def test_equal_rows_and_equal_targets_make_one_leaf():
    model = DecisionTreeClassifier().fit(column([1, 1, 1]), [0, 1, 1])
    np.testing.assert_allclose(model.predict_proba([[7]]), [[1 / 3, 2 / 3]])
    assert model.feature_importances_.tolist() == [0]
    w = np.random.default_rng(0).random(1000)
    flat = DecisionTreeRegressor().fit(column(range(1000)), np.full(1000, 0.1), w)
    assert (flat.get_n_leaves(), flat.predict([[3]])[0]) == (1, 0.1)


def test_the_sixteen_point_grid():
    model = DecisionTreeClassifier(max_depth=2).fit(*grid16())
    assert model.score(*grid16()) == 1
    assert (model.tree_.feature[0], model.tree_.threshold[0]) == (0, 3)  # x₂ ties, and loses
    assert model.tree_.impurity[:3].tolist() == [0.375, 0, 0.5]
    flipped = grid16(flip=True)
    scores = [DecisionTreeClassifier(max_depth=d).fit(*flipped).score(*flipped) for d in (2, 4)]
    assert scores == [15 / 16, 1]


@pytest.mark.parametrize("kind", GROWERS)
def test_xor_needs_a_split_that_gains_nothing(kind):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert kind().fit(X, y).score(X, y) == 1
    assert kind(min_impurity_decrease=1e-300).fit(X, y, [0.1] * 4).get_n_leaves() == 1


@pytest.mark.parametrize("seed", range(4))
def test_misclassification_never_finds_the_pocket(seed):
    X = np.random.default_rng(seed).random((1000, 2))
    y = (np.abs(X - 0.5) < 0.15).all(axis=1)
    limits = {"min_samples_leaf": 5, "min_impurity_decrease": 1e-12}
    assert (
        DecisionTreeClassifier(criterion="misclassification", **limits).fit(X, y).get_depth() == 0
    )
    assert DecisionTreeClassifier(**limits).fit(X, y).score(X, y) > 0.99


def test_constant_features_are_drawn_again():
    X = np.zeros((40, 30))
    X[:, 17] = np.arange(40)
    y = np.arange(40) % 3
    assert DecisionTreeClassifier(max_features=2, random_state=0).fit(X, y).score(X, y) == 1


def test_a_very_deep_tree():
    X, y = column(range(1200)), np.arange(1200) % 2
    model = DecisionTreeClassifier().fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (1199, 1)
    assert export_text(model).count("class") == 1200
    with pytest.raises(ValueError, match="too deep"):
        DecisionTreeClassifier(algorithm="recursive").fit(X, y)


def test_plain_cart_refuses_to_draw_features():
    with pytest.raises(ValueError, match="max_features"):
        DecisionTreeClassifier(algorithm="recursive", max_features=1).fit(*grid16())


def test_paths_are_the_boxes_that_hold_a_row():
    X, y = problem(0, DecisionTreeRegressor)
    model = DecisionTreeRegressor(max_depth=5).fit(X, y)
    low, high = model.tree_.boxes([-1] * 4, [2] * 4)
    inside = ((low < X[:, None]) & (X[:, None] <= high)).all(axis=2)
    np.testing.assert_array_equal(model.decision_path(X), inside)
    np.testing.assert_array_equal(inside.sum(axis=0), model.tree_.n_node_samples)


@pytest.mark.parametrize("kind", KINDS)
def test_printed_rules_match_scikit_learn(kind):
    X, y = problem(1, kind)
    ours = kind(max_depth=2).fit(X, y)
    theirs = getattr(reference, kind.__name__)(max_depth=2).fit(X, y)
    names = {"feature_names": list("abcd"), "class_names": ["low", "middle", "high"]}
    assert export_text(ours) == reference.export_text(theirs)
    assert export_text(ours, **names) == reference.export_text(theirs, **names)
    assert {node for node, _, _ in rule_lines(ours)} == set(range(1, ours.tree_.node_count))
    with pytest.raises(ValueError, match="4 names"):
        export_text(ours, feature_names=["a"])
    with pytest.raises(NotFittedError):
        export_text(kind())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max_depth", 0),
        ("max_depth", 2.5),
        ("min_samples_leaf", 0),
        ("min_samples_leaf", 1.5),
        ("min_samples_split", 1),
        ("max_features", 3),
        ("max_features", "all"),
        ("min_impurity_decrease", -1),
        ("ccp_alpha", np.nan),
        ("ccp_measure", "size"),
        ("criterion", "squared_error"),
        ("random_state", "seed"),
        ("algorithm", "quick"),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        DecisionTreeClassifier(**{name: value}).fit(*grid16())
