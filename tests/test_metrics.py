import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as theirs

from mllib import metrics as ours
from mllib.errors import UndefinedMetricWarning

rng = np.random.default_rng(0)
A, B, W = rng.normal(size=40), rng.normal(size=40), rng.integers(0, 4, 40)
TRUTH, GUESS, P = (
    rng.choice(list("cab"), 40),
    rng.choice(list("abd"), 40),
    rng.dirichlet([1] * 3, 40),
)


@pytest.mark.parametrize("weights", [None, W])
@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("accuracy_score", (TRUTH, GUESS)),
        ("log_loss", (TRUTH, P)),
        ("log_loss", (A > 0, P[:, 0])),
        ("log_loss", (A > 0, P[:, :1])),
        ("brier_score_loss", (TRUTH, P)),
        ("brier_score_loss", (A > 0, P[:, 0])),
        ("brier_score_loss", ((A > 0) + 1, P[:, 0])),
        ("brier_score_loss", (np.zeros(40), P[:, 0])),
        ("mean_squared_error", (A, B[:, None])),
        ("mean_absolute_error", (A, B)),
        ("r2_score", (A, B)),
    ],
)
def test_against_scikit_learn(name, pair, weights):
    expected = getattr(theirs, name)(*pair, sample_weight=weights)
    assert getattr(ours, name)(*pair, sample_weight=weights) == pytest.approx(expected)


@pytest.mark.parametrize("labels", [None, ["c", "a"], ["z", "b", "a"]])
def test_confusion_matrix(labels):
    expected = theirs.confusion_matrix(TRUTH, GUESS, labels=labels)
    np.testing.assert_array_equal(ours.confusion_matrix(TRUTH, GUESS, labels=labels), expected)


def test_r2_of_a_constant():
    assert ours.r2_score([0.1] * 3, [0.1] * 3) == 1
    assert ours.r2_score([0.1] * 3, [0.2] * 3) == 0
    assert ours.r2_score([7, 0.1, 0.1, 0.1], [0] * 4, sample_weight=[0, 1, 1, 5]) == 0


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_r2_does_not_depend_on_the_unit(scale):
    assert ours.r2_score(A * scale, B * scale) == pytest.approx(theirs.r2_score(A, B))


def test_a_certain_mistake_has_a_finite_loss():
    assert ours.log_loss([0], [1.0], labels=[0, 1]) == pytest.approx(36.04365)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ours.accuracy_score(["1"], [1]), "text"),
        (lambda: ours.accuracy_score([0, 1], [0.2, 0.9]), "continuous"),
        (lambda: ours.confusion_matrix([1], [1], labels=["1"]), "labels"),
        (lambda: ours.confusion_matrix([1], [1], labels=[1, 1]), "labels"),
        (lambda: ours.mean_squared_error([1, 2], [1]), "1 values"),
        (lambda: ours.log_loss([0, 0], [[0.5, 0.5]] * 2), "every class"),
        (lambda: ours.log_loss([0, 1], [2, 0]), "between 0 and 1"),
        (lambda: ours.log_loss([0, 1], [[1, 1], [1, 1]]), "sum to 1"),
        (lambda: ours.log_loss(["b", "a"], np.eye(2), labels=["b", "a"]), "must be sorted"),
        (lambda: ours.brier_score_loss(["b", "a"], np.eye(2), labels=["b", "a"]), "must be sorted"),
        (lambda: ours.brier_score_loss(["b", "a"], [0, 1]), "pos_label='b'"),
        (lambda: ours.brier_score_loss([0, 1, 2], [0, 1, 1]), "a column for each"),
        (lambda: ours.f1_score(["a", "b"], ["a", "b"]), "pos_label='b'"),
        (lambda: ours.f1_score(["a"], ["a"]), "pos_label='a'"),
        (lambda: ours.f1_score([0, 1, 2], [0, 1, 2]), "Set average"),
        (lambda: ours.f1_score([0, 1], [0, 1], zero_division=2), "zero_division"),
        (lambda: ours.roc_curve([1, 2], [0, 1]), "pos_label=2"),
        (lambda: ours.roc_auc_score([0, 1], np.eye(2)), r"predict_proba\(X\)\[:, 1\]"),
        (lambda: ours.roc_auc_score([0, 1, 2], np.eye(3)), "multi_class='ovr'"),
        (lambda: ours.roc_auc_score([0.2, 0.7], [0, 1]), "continuous"),
        (lambda: ours.average_precision_score([0, 1, 2], [0, 1, 2]), "a column for each"),
        (lambda: ours.auc([0, 2, 1], [1, 1, 1]), "rising"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


quick = settings(max_examples=25, deadline=None, derandomize=True)


def agree(name, *args, **kwargs):
    with warnings.catch_warnings(action="ignore"):
        mine, expected = (getattr(module, name)(*args, **kwargs) for module in (ours, theirs))
    for a, b in zip(mine, expected, strict=True) if "curve" in name else [(mine, expected)]:
        assert np.shape(a) == np.shape(b)
        np.testing.assert_allclose(a, b, atol=1e-12)


def small_case(seed, classes):
    """So few rows that ties, absent classes and zero weights are all common."""
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 12)
    weights = np.append(rng.integers(0, 4, n - 1) / 4, 1) if seed % 2 else None
    return rng.choice(classes, n), rng.choice(classes, n), rng.integers(0, 5, n) / 4, weights


@quick
@given(st.integers(0, 9999), st.sampled_from(["warn", 1, np.nan]), st.sampled_from([None, "zca"]))
def test_scores_of_classes(seed, fill, labels):
    truth, guess, _, w = small_case(seed, list("abc"))
    agree("balanced_accuracy_score", truth, guess, sample_weight=w)
    for name in ("precision_score", "recall_score", "f1_score"):
        options = {"sample_weight": w, "zero_division": fill}
        agree(name, truth == "a", guess == "a", **options)
        agree(name, *small_case(seed, ["no", "yes"])[:2], pos_label="no", **options)
        for average in ("macro", "micro", "weighted", None):
            agree(name, truth, guess, average=average, labels=labels and list(labels), **options)


@quick
@given(st.integers(0, 9999), st.booleans(), st.sampled_from([(0, 1), (-1, 1), ("no", "yes")]))
def test_curves_and_their_areas(seed, drop, classes):
    truth, _, scores, w = small_case(seed, classes)
    options = {"sample_weight": w} | ({"pos_label": "no"} if "no" in classes else {})
    agree("roc_curve", truth, scores, drop_intermediate=drop, **options)
    agree("precision_recall_curve", truth, scores, drop_intermediate=drop, **options)
    agree("average_precision_score", truth, scores, **options)
    agree("brier_score_loss", truth, scores, **options)
    if w is None or w.all():
        agree("roc_auc_score", truth, scores, sample_weight=w)


@pytest.mark.parametrize("average", ["macro", "micro", "weighted", None])
@pytest.mark.parametrize("w", [None, W])
def test_one_class_against_the_rest(average, w):
    agree("average_precision_score", TRUTH, P.round(1), average=average, sample_weight=w)
    options = {"average": average, "sample_weight": w, "multi_class": "ovr"}
    agree("roc_auc_score", TRUTH, P, **options)
    agree("roc_auc_score", np.where(TRUTH == "b", "a", TRUTH), P, labels=list("abc"), **options)


def test_other_options():
    agree("auc", np.sort(A), B)
    agree("auc", np.sort(A)[::-1], B)
    agree("balanced_accuracy_score", TRUTH, GUESS, adjusted=True)
    agree("brier_score_loss", TRUTH, P, scale_by_half=True)


@pytest.mark.parametrize(
    ("name", "value"),
    [("precision_score", 0), ("average_precision_score", 0), ("roc_auc_score", np.nan)],
)
def test_a_score_that_is_undefined_warns(name, value):
    with pytest.warns(UndefinedMetricWarning):
        np.testing.assert_equal(getattr(ours, name)([0, 0], [0, 0]), value)
