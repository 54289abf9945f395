import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model
from statsmodels.datasets import longley

from mllib.linear import LeastAbsoluteDeviations, LinearRegression, Ridge
from tests.contract import check_contract

MODELS = [LinearRegression, Ridge, LeastAbsoluteDeviations]


def data(n=40, d=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 2, (n, d))
    return X, 3 + X @ rng.normal(size=d) + rng.normal(size=n), rng.integers(0, 4, n)


def theta(model):
    return np.r_[model.intercept_, model.coef_]


@pytest.mark.parametrize("model", MODELS)
def test_contract(model):
    check_contract(model(), {"fit_intercept": [True, False]})


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("shape", [(40, 3), (12, 30), (9, 9), (5000, 12)])
@pytest.mark.parametrize("name", ["LinearRegression", "Ridge"])
def test_agrees_with_scikit_learn(name, shape, fit_intercept):
    X, y, w = data(*shape)
    for weights in (None, w):
        ours, theirs = (
            model(fit_intercept=fit_intercept).fit(X, y, weights)
            for model in (globals()[name], getattr(linear_model, name))
        )
        assert_allclose(theta(ours), theta(theirs), atol=1e-9)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("solver", ["normal", "pinv", "gd"])
def test_every_solver_finds_the_same_line(solver, fit_intercept):
    X, y, w = data()
    exact = LinearRegression(fit_intercept=fit_intercept).fit(X, y, w)
    other = LinearRegression(solver=solver, tol=1e-7, fit_intercept=fit_intercept).fit(X, y, w)
    assert_allclose(theta(other), theta(exact), atol=1e-5)


def test_a_small_column_beside_a_huge_one_is_kept():
    X = np.column_stack([np.arange(1, 6) * 1e7, [0.01, 0.04, 0.02, 0.05, 0.01]])
    y = X @ [1e-7, 100]
    assert_allclose(LinearRegression().fit(X, y).coef_, [1e-7, 100], rtol=1e-10)
    assert_allclose(LinearRegression().fit(X[:, [0, 0, 1]], y).coef_, [5e-8, 5e-8, 100])


@given(st.lists(st.integers(-200, 200), min_size=3, max_size=3))
@pytest.mark.parametrize("model", [LinearRegression, LeastAbsoluteDeviations])
def test_units_do_not_matter(model, exponents):
    X, y, _ = data()
    units = 10.0 ** np.array(exponents)
    assert_allclose(model().fit(X * units, y).coef_ * units, model().fit(X, y).coef_, rtol=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_a_far_origin_does_not_matter(model):
    X, y, _ = data()
    X = X.round()
    assert_allclose(model().fit(X + 1.7e9, y).coef_, model().fit(X, y).coef_, rtol=1e-6)


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    X = np.arange(30.0)[:, None] ** np.arange(1, 6)
    coef = np.array([3.0, -2, 5, 1, -1])
    assert_allclose(theta(LinearRegression().fit(X, 7 + X @ coef)), np.r_[7, coef], rtol=1e-7)


def test_nists_certified_values():
    table = longley.load()
    certified = [-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683]
    certified += [-1.03322686717359, -0.0511041056535807, 1829.15146461355]
    assert_allclose(theta(LinearRegression().fit(table.exog, table.endog)), certified, rtol=1e-11)
    wampler = np.arange(21.0)[:, None] ** np.arange(1, 6)
    assert_allclose(theta(LinearRegression().fit(wampler, 1 + wampler.sum(axis=1))), 1, rtol=1e-8)


def test_dependent_columns_get_the_shortest_solution():
    x = np.random.default_rng(0).normal(size=20)
    X = np.column_stack([x, 2 * x + 273.15, np.where(x > 0, 0.3, 0.1 + 0.2), np.full(20, 0.1)])
    model = LinearRegression().fit(X, 5 * x)
    assert_allclose(model.coef_, [1, 2, 0, 0], atol=1e-12)
    assert model.rank_ == 1
    doubled = np.column_stack([x, x])
    assert_allclose(LinearRegression(solver="pinv").fit(doubled, 4 * x).coef_, [2, 2])
    with pytest.raises(ValueError, match="singular"):
        LinearRegression(solver="normal").fit(doubled, x)


@pytest.mark.parametrize("model", MODELS)
def test_without_variation_the_prediction_is_a_constant(model):
    assert_allclose(model().fit([[1, 2]], [5]).predict([[7, 7]]), 5)
    assert_allclose(model().fit([[0.1]] * 3, [1, 2, 3]).predict([[7]]), 2)
    assert_allclose(model().fit([[1], [2], [4]], [3, 3, 3]).predict([[7]]), 3)


@pytest.mark.parametrize("model", MODELS)
def test_weights_equal_repeats(model):
    X, y, w = data()
    X[w == 0] = 1e30
    repeated = model().fit(X.repeat(w, axis=0), y.repeat(w))
    assert_allclose(theta(model().fit(X, y, w)), theta(repeated), rtol=1e-6)


def test_ridge_leaves_the_intercept_alone():
    X, y, _ = data()
    assert Ridge(1e15).fit(X, y + 100).intercept_ == pytest.approx(y.mean() + 100)


def test_a_faint_ridge_on_a_high_degree_polynomial_is_accurate():
    x = np.linspace(0, 1, 25)
    X, y = x[:, None] ** np.arange(1, 13), np.sin(7 * x)
    reference = linear_model.Ridge(1e-12, solver="svd").fit(X, y)
    assert_allclose(Ridge(1e-12).fit(X, y).coef_, reference.coef_, rtol=1e-6)


@given(st.integers(0, 1000), st.booleans())
def test_absolute_deviations_match_the_linear_programme(seed, ties):
    X, y, _ = data(seed=seed)
    X, y = (X.round(), y.round()) if ties else (X, y)
    ours = LeastAbsoluteDeviations().fit(X, y)
    theirs = linear_model.QuantileRegressor(alpha=0).fit(X, y)
    assert_allclose(*(np.abs(model.predict(X) - y).sum() for model in (ours, theirs)), rtol=1e-8)


@pytest.mark.parametrize("outlier", [50, 1e6, 1e12])
def test_an_outlier_moves_least_squares_but_not_absolute_deviations(outlier):
    X = np.arange(9.0)[:, None]
    y = np.r_[1 + 2 * X[:8, 0], outlier]
    assert_allclose(theta(LeastAbsoluteDeviations().fit(X, y)), [1, 2], atol=1e-7)
    assert LinearRegression().fit(X, y).coef_[0] > 4


@pytest.mark.parametrize(
    "model",
    [
        Ridge(-1),
        LinearRegression(solver="qr"),
        LinearRegression(learning_rate=0, solver="gd"),
        LinearRegression(batch_size=0, solver="gd"),
        LinearRegression(fit_intercept="no"),
        LeastAbsoluteDeviations(max_iter=0),
    ],
    ids=repr,
)
def test_a_bad_parameter_is_named(model):
    with pytest.raises(ValueError, match=repr(model).split("(")[1].split("=")[0]):
        model.fit(*data())


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("kind", ["wide", "wide with a repeated row", "one-hot"])
def test_dependent_columns_get_the_shortest_slopes(kind, fit_intercept):
    X, y, w = data(300, 3) if kind == "one-hot" else data(20, 50)
    if kind == "one-hot":
        levels = np.random.default_rng(1).integers(9, size=(300, 3))  # the tenth never occurs
        X = np.c_[1e3 * X, np.eye(10)[levels].reshape(300, 30)]
    if "repeated" in kind:
        X[0] = X[1]
    model = LinearRegression(fit_intercept=fit_intercept).fit(X, y, w + 1)
    table = np.c_[X, y] - fit_intercept * np.average(np.c_[X, y], axis=0, weights=w + 1)
    table *= np.sqrt(w + 1)[:, None]
    slopes, _, rank, _ = np.linalg.lstsq(table[:, :-1], table[:, -1], rcond=1e-10)
    assert_allclose(model.coef_, slopes, atol=1e-9)
    assert model.rank_ == rank


@pytest.mark.parametrize("kind", ["nearly equal", "tiny"])
def test_a_faint_direction_among_many_columns_is_not_taken_for_redundant(kind):
    X, _, _ = data(200, 25)
    y = X[:, 0].copy()
    X[:, 0] = X[:, 1] + 1e-9 * y if kind == "nearly equal" else 1e-200 * y
    model = LinearRegression().fit(X, y)
    assert model.rank_ == 25
    assert_allclose(model.predict(X), y, atol=1e-4)
