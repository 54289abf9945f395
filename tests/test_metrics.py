import numpy as np
import pytest
from sklearn import metrics as theirs

from mllib import metrics as ours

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
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
