import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model

from mllib.linear import Perceptron
from mllib.numerics.path import MAX_POINTS
from tests.contract import check_contract

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def separable(seed, margin=0.1):
    X = np.random.default_rng(seed).uniform(-1, 1, (150, 2))
    X = X[np.abs(X @ [0.6, 0.8]) > margin]
    return X, np.sign(X @ [0.6, 0.8])


def test_contract():
    check_contract(Perceptron(), {"eta0": [0.5, 1]})


@pytest.mark.parametrize("params", [{}, {"eta0": 0.3}, {"fit_intercept": False}], ids=str)
@pytest.mark.parametrize("K", [2, 3])
def test_agrees_with_scikit_learn_in_row_order(K, params):
    rng = np.random.default_rng(K)
    X = rng.normal(size=(200, 3))
    y = (X[:, :K] + 0.4 * rng.normal(size=(200, K))).argmax(axis=1)
    ours = Perceptron(shuffle=False, **params).fit(X, y)
    theirs = linear_model.Perceptron(shuffle=False, **params).fit(X, y)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-9)
    assert ours.n_iter_ == theirs.n_iter_


@given(st.integers(0, 1000))
def test_on_separable_data_it_stops_within_novikoffs_bound(seed):
    X, y = separable(seed)
    model = Perceptron(tol=None, random_state=seed).fit(X, y)
    assert model.converged_
    assert model.score(X, y) == 1
    assert model.mistakes_.sum() <= 3 / 0.1**2


def test_the_path_replays_every_mistake():
    X, y = separable(0, margin=0.01)
    model = Perceptron(tol=None, eta0=0.5).fit(X, y)
    path = model.path_
    signed = (np.c_[np.ones(len(X)), X] * y[:, None])[path.row]
    assert (np.vecdot(path.theta[:-1], signed) <= 0).all()
    assert_allclose(np.diff(path.theta, axis=0), 0.5 * signed, atol=1e-12)
    assert_allclose(path.coef[-1:], model.coef_)
    assert np.bincount(path.epoch).tolist() == model.mistakes_[:-1].tolist()


def test_on_xor_it_never_stops_erring_and_its_path_stays_bounded():
    model = Perceptron(tol=None, max_iter=2500).fit(*XOR)
    assert model.n_iter_ == 2500
    assert model.mistakes_.min() > 0
    assert not model.converged_
    assert len(model.path_) == MAX_POINTS


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="one class"):
        Perceptron().fit([[0], [1]], ["a", "a"])


def test_a_large_table_agrees_with_scikit_learn():
    X = np.random.default_rng(0).normal(size=(1100, 1000))
    ours = Perceptron(shuffle=False).fit(X, X[:, 0] > 0)
    assert_allclose(ours.coef_, linear_model.Perceptron(shuffle=False).fit(X, X[:, 0] > 0).coef_)
