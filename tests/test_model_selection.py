import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn import model_selection as theirs

from mllib import datasets
from mllib import model_selection as ours
from mllib.linear import LogisticRegression, Ridge

LABELS = st.lists(st.sampled_from("abc"), min_size=13, max_size=60).map(np.array)
quick = settings(max_examples=50, deadline=None, derandomize=True)


@quick
@given(LABELS, st.integers(2, 5), st.sampled_from(["KFold", "StratifiedKFold"]))
@pytest.mark.filterwarnings("ignore:The least populated")
def test_unshuffled_folds_are_scikit_learns(y, k, name):
    mine, expected = (
        [(a.tolist(), b.tolist()) for a, b in getattr(module, name)(k).split(y, y)]
        for module in (ours, theirs)
    )
    assert mine == expected


@quick
@given(LABELS, st.integers(0, 99))
def test_stratified_parts_hold_their_share(y, seed):
    folds = [t for _, t in ours.StratifiedKFold(4, shuffle=True, random_state=seed).split(y, y)]
    train, test = ours.train_test_split(np.arange(len(y)), stratify=y, random_state=seed)
    assert sorted(np.concatenate(folds)) == sorted([*train, *test]) == list(range(len(y)))
    for label in "abc":
        assert np.ptp([(y[fold] == label).sum() for fold in folds]) <= 1
        assert abs((y[test] == label).sum() - (y == label).mean() * len(test)) < 1


@pytest.mark.parametrize(
    "sizes",
    [{}, {"test_size": 0.3}, {"train_size": 0.5}, {"test_size": 4, "train_size": 9}],
)
def test_sizes_are_scikit_learns(sizes):
    rows = list(range(23))
    expected = theirs.train_test_split(rows, shuffle=False, **sizes)
    assert ours.train_test_split(rows, shuffle=False, **sizes) == expected


def test_a_split_keeps_rows_together_and_kinds_apart():
    x = np.arange(20)
    given = x, x.tolist(), pl.DataFrame({"x": x}), pd.Series(x, index=x[::-1])
    tests = ours.train_test_split(*given, random_state=0)[1::2]
    assert list(map(type, tests)) == list(map(type, given))
    assert all(np.ravel(np.asarray(part)).tolist() == tests[1] for part in tests)
    assert tests[1] == ours.train_test_split(x, random_state=0)[1].tolist()
    assert tests[1] != ours.train_test_split(x, random_state=1)[1].tolist()


@pytest.mark.parametrize("scoring", [None, *ours.SCORES])
def test_cross_val_score_is_scikit_learns(scoring):
    classifies = scoring in (None, "accuracy", "neg_log_loss")
    X, y = datasets.blobs(60, 2.5) if classifies else datasets.friedman(60)
    models = (LogisticRegression(), linear_model.LogisticRegression()) if classifies else (Ridge(),)
    for model in models:
        expected = theirs.cross_val_score(model, X, y, cv=3, scoring=scoring)
        np.testing.assert_allclose(
            ours.cross_val_score(model, X, y, cv=3, scoring=scoring), expected
        )
        assert not hasattr(model, "coef_")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ours.train_test_split([1, 2], [1]), "same number of rows"),
        (lambda: ours.train_test_split([1]), "1 rows cannot"),
        (lambda: ours.train_test_split([1, 2], test_size=1.5), "test_size"),
        (lambda: ours.KFold(3).split([1, 2]), "only 2 rows"),
        (lambda: ours.KFold(2, random_state=0).split([1, 2]), "shuffle=True"),
        (lambda: ours.StratifiedKFold(2).split([1, 2], [0.5, 0.7]), "continuous"),
        (lambda: ours.cross_val_score(Ridge(), [[1]], [1], scoring="f1"), "scoring"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
