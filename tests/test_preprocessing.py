import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

from mllib.preprocessing import PolynomialFeatures, StandardScaler
from tests.contract import check_contract

X = np.random.default_rng(0).normal(3, 2, (30, 3))


@pytest.mark.parametrize("model", [StandardScaler(), PolynomialFeatures()], ids=repr)
def test_contract(model):
    check_contract(model)


@pytest.mark.parametrize("params", [{}, {"with_mean": False}, {"with_std": False}], ids=str)
def test_scaler_agrees_with_scikit_learn(params):
    rows, w = np.tile(X, (500, 1)), np.arange(15_000) % 4
    ours = StandardScaler(**params).fit(rows, sample_weight=w)
    theirs = preprocessing.StandardScaler(**params).fit(rows, sample_weight=w)
    assert_allclose(ours.transform(X), theirs.transform(X))
    assert_allclose(ours.inverse_transform(ours.transform(X)), X)


def test_scaler_is_exact_at_any_offset_and_scale():
    x = np.array([0.0, 0, 2, 2])
    Z = StandardScaler().fit_transform(np.c_[x + 1e15, x * 1e200, x * 1e-200])
    assert_allclose(Z, np.c_[x, x, x] - 1)


def test_scaler_does_not_blow_up_a_constant_column():
    scaler = StandardScaler().fit(np.c_[[0.1] * 3, [0.3, 0.1 + 0.2, 0.3]])
    assert scaler.scale_.tolist() == [1, 1]
    assert scaler.mean_[0] == 0.1


@pytest.mark.parametrize("degree", [1, 2, 4])
@pytest.mark.parametrize("params", [{}, {"interaction_only": True}, {"include_bias": False}])
def test_polynomials_agree_with_scikit_learn(degree, params):
    frame = pl.DataFrame(X, schema=["a", "b", "len [cm]"])
    ours = PolynomialFeatures(degree, **params).fit(frame)
    theirs = preprocessing.PolynomialFeatures(degree, **params).fit(frame)
    assert_allclose(ours.transform(frame), theirs.transform(frame))
    assert_array_equal(ours.powers_, theirs.powers_)
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


def test_polynomials_refuse_what_cannot_be_held():
    with pytest.raises(ValueError, match="Lower the degree"):
        PolynomialFeatures(10).fit(np.ones((2, 100)))
    with pytest.raises(ValueError, match="overflow"):
        PolynomialFeatures(3).fit_transform([[1e200]])
