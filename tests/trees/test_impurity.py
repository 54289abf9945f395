from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mllib.trees import gain_curve
from mllib.trees.impurity import IMPURITIES, class_cost, entropy, gain, gini, misclassification


def test_impurities_by_arithmetic():
    p = np.array([[0.5, 0.7, 0.9, 1], [0.5, 0.3, 0.1, 0]])
    np.testing.assert_allclose(misclassification(p), [0.5, 0.3, 0.1, 0])
    np.testing.assert_allclose(gini(p), [0.5, 0.42, 0.18, 0])
    np.testing.assert_allclose(entropy(p), [1, 0.881, 0.469, 0], atol=5e-4)


def test_only_a_curved_impurity_tells_two_splits_apart():
    left, right = np.array([[700, 400], [100, 100]]), np.array([[200, 500], [0, 0]])
    assert gain(partial(class_cost, gini), left, right) == pytest.approx([5, 20])
    assert gain(partial(class_cost, misclassification), left, right) == pytest.approx([0, 0])


@given(st.integers(0, 1000), st.sampled_from([*IMPURITIES, "squared_error"]))
def test_the_gain_curve_equals_a_rescan_at_every_threshold(seed, criterion):
    x, y = np.random.default_rng(seed).integers([[9], [3]], size=(2, 30))

    def total(part):
        if criterion == "squared_error":
            return len(part) * part.var()
        return len(part) * IMPURITIES[criterion](np.bincount(part) / len(part))

    thresholds, gains = gain_curve(x, y, criterion)
    values = np.unique(x)
    np.testing.assert_array_equal(thresholds, (values[1:] + values[:-1]) / 2)
    expected = [(total(y) - total(y[x <= t]) - total(y[x > t])) / 30 for t in thresholds]
    np.testing.assert_allclose(gains, expected, atol=1e-12)
