import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mllib.ensembles import losses


@pytest.mark.parametrize(
    ("loss", "K"),
    [
        (losses.SquaredLoss(), 1),
        (losses.AbsoluteLoss(), 1),
        (losses.HuberLoss(delta=0.7), 1),
        (losses.LogisticLoss(), 1),
        (losses.MultinomialLoss(), 3),
    ],
)
def test_the_residual_is_the_downhill_slope(loss, K):
    rng = np.random.default_rng(0)
    y, F = np.eye(3)[:K, rng.integers(3, size=50)], rng.normal(size=(K, 50))
    for k, h in enumerate(1e-6 * np.eye(K)[:, :, None]):
        slope = (loss(y, F + h) - loss(y, F - h)).ravel() / 2e-6
        np.testing.assert_allclose(loss.residual(y, F)[k], -slope, atol=1e-6)


@given(st.integers(0, 1000))
def test_weighted_medians_are_the_medians_of_repeats(seed):
    rng = np.random.default_rng(seed)
    leaf, w, values = rng.integers(1, 5, size=30), rng.integers(4, size=30), rng.normal(size=30)
    groups = [values[leaf == j].repeat(w[leaf == j]) for j in range(6)]
    expected = [np.median(group) if len(group) else 0 for group in groups]
    np.testing.assert_allclose(losses.Leaves(leaf, w / 10, 6).median(values), expected)


def test_huber_sets_delta_from_the_errors():
    y = np.arange(1.0, 11)
    assert losses.HuberLoss(quantile=0.75).adapted(y, 0 * y, np.ones(10)).delta == 8
