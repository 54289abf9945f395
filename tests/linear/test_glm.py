import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

import mllib
from mllib.errors import ConvergenceWarning
from mllib.linear import GLM, LogisticRegression, PoissonRegressor
from mllib.numerics.special import one_hot, sigmoid
from tests.contract import check_contract

pytestmark = pytest.mark.filterwarnings("error::mllib.errors.ConvergenceWarning")

STATSMODELS = {
    "gaussian": sm.families.Gaussian(),
    "bernoulli": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
}


def classes(n=200, d=3, K=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 1, (n, d))
    return X, ((X - 1) @ rng.normal(size=(d, K)) / d**0.5 + rng.gumbel(size=(n, K))).argmax(axis=1)


def outcomes(family):
    return classes(K={"bernoulli": 2}.get(family, 4))


def gradient(model, X, y):
    """Of the penalised mean loss, written out afresh."""
    residual = model.predict_proba(X) - (y[:, None] == model.classes_)
    residual = residual[:, -len(model.coef_) :]
    return np.c_[residual.sum(axis=0), residual.T @ X + model.coef_ / model.C] / len(X)


@pytest.mark.parametrize(
    "model", [LogisticRegression(), PoissonRegressor(), GLM(), GLM(family="poisson")], ids=repr
)
def test_contract(model):
    check_contract(model, {"fit_intercept": [True, False]})


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("family", STATSMODELS)
def test_agrees_with_statsmodels(family, fit_intercept):
    X, y = outcomes(family)
    w = np.arange(len(y)) % 3 + 1
    ours = GLM(family=family, fit_intercept=fit_intercept).fit(X, y, w)
    design = sm.add_constant(X) if fit_intercept else X
    theirs = sm.GLM(y, design, STATSMODELS[family], freq_weights=w).fit(tol=1e-12)
    used = slice(0 if fit_intercept else 1, None)
    assert_allclose(np.r_[ours.intercept_, ours.coef_][used], theirs.params, atol=1e-7)
    assert_allclose(np.r_[ours.intercept_stderr_, ours.coef_stderr_][used], theirs.bse, rtol=1e-6)
    assert_allclose(ours.predict(X), theirs.fittedvalues, atol=1e-7)
    assert ours.deviance_ == pytest.approx(theirs.deviance)
    assert ours.score(X, y, w) == pytest.approx(1 - theirs.deviance / theirs.null_deviance)
    if fit_intercept:
        assert ours.null_deviance_ == pytest.approx(theirs.null_deviance)


def test_categorical_agrees_with_statsmodels():
    X, y = classes(K=3)
    ours = GLM(family="categorical").fit(X, np.array(["a", "b", "c"])[y])
    theirs = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    assert_allclose(ours.predict(X), theirs.predict(), atol=1e-7)
    assert ours.deviance_ == pytest.approx(-2 * theirs.llf)
    assert ours.score(X, np.array(["a", "b", "c"])[y]) == pytest.approx(theirs.prsquared)
    # statsmodels fixes the first class at zero, where ours sum to zero.
    recentre = np.kron((np.eye(3) - 1 / 3)[:, 1:], np.eye(4))
    errors = np.sqrt(np.diag(recentre @ theirs.cov_params() @ recentre.T)).reshape(3, 4)
    assert_allclose(np.c_[ours.intercept_stderr_, ours.coef_stderr_], errors, rtol=1e-5)


@pytest.mark.parametrize(
    "params",
    [{}, {"C": 0.01}, {"C": np.inf}, {"fit_intercept": False}, {"class_weight": "balanced"}],
    ids=str,
)
@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.filterwarnings("ignore:Setting penalty")
def test_logistic_agrees_with_scikit_learn(K, params):
    X, y = classes(K=K)
    w = np.arange(len(y)) % 3
    ours = LogisticRegression(**params).fit(X, y, w)
    theirs = linear_model.LogisticRegression(tol=1e-10, max_iter=1000, **params).fit(X, y, w)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-5)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    for method in ("decision_function", "predict_proba", "predict_log_proba"):
        assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-5)


def test_poisson_agrees_with_scikit_learn():
    X, y = outcomes("poisson")
    ours, theirs = PoissonRegressor().fit(X, y), linear_model.PoissonRegressor(tol=1e-10).fit(X, y)
    assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-6)
    assert ours.score(X, y) == pytest.approx(theirs.score(X, y))
    assert np.isnan(ours.coef_stderr_).all()


@pytest.mark.parametrize("C", [1, 1e5])
@pytest.mark.parametrize(
    "shape", [(30, 200, 2), (40, 100, 3), (600, 150, 2), (400, 100, 30), (40_000, 40, 2)], ids=str
)
def test_every_route_through_the_solver_reaches_the_optimum(shape, C):
    X, y = classes(*shape)
    model = LogisticRegression(C=C).fit(X, y)
    assert np.abs(gradient(model, X, y)).max() < 2e-5
    assert (np.diff(model.path_.cost) < 1e-12).all()


def test_a_large_table_is_copied_only_once():
    X, y = classes(30_000, 60)
    tracemalloc.start()
    LogisticRegression().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.4 * X.nbytes


def test_a_reader_meets_irls_at_the_third_call_and_few_functions_in_all():
    X, y = classes()
    called = []

    def note(frame, event, _):
        is_ours = Path(frame.f_code.co_filename).is_relative_to(mllib.__path__[0])
        if event == "call" and is_ours and frame.f_code.co_name != "<listcomp>":
            called.append((frame.f_code, frame.f_back.f_code.co_name))

    sys.setprofile(note)
    try:
        LogisticRegression().fit(X, y)
    finally:
        sys.setprofile(None)
    callers = {code.co_name: caller for code, caller in called}
    assert callers[callers["irls"]] == "fit"
    assert len({code for code, _ in called}) <= 25, sorted(callers)


@pytest.mark.parametrize("C", [1e8, np.inf])
@pytest.mark.parametrize("kind", ["lacks a column", "lacks a class", "is separable"])
def test_a_long_table_reaches_the_optimum_when_every_tenth_row_misleads(kind, C):
    X, y = classes(25_000, 5)
    if kind == "lacks a column":
        X[:, 0] = np.arange(len(X)) % 10 == 3
    else:
        y[::10] = 0 if kind == "lacks a class" else X[::10, 0] > 1
    model = LogisticRegression(C=C).fit(X, y)
    assert np.abs(gradient(model, X, y)).max() < 2e-5


@pytest.mark.parametrize("seed", [51, 119])
def test_six_nearly_separable_classes_in_wildly_unequal_units_converge(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(20, 120), rng.integers(8, 30)
    X = rng.normal(size=(n, d))
    scores = X @ rng.normal(size=(d, 6)) * 10 ** rng.uniform(0.5, 2)
    y = (scores + rng.gumbel(size=(n, 6))).argmax(axis=1)
    X = (X + rng.normal(size=d) * rng.choice([0, 10])) * 10 ** rng.uniform(-4, 7, d)
    model = LogisticRegression(C=10 ** rng.uniform(-1, 4)).fit(X, y)
    assert model.converged_
    assert model.score(X, y) == 1


def test_a_thousand_random_features_with_a_faint_penalty():
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (400, 2))
    y = np.sin(9 * np.hypot(*points.T)) > 0
    X = np.tanh(points @ rng.normal(size=(2, 1000)) + rng.normal(size=1000))
    model = LogisticRegression(C=1e6).fit(X, y)
    assert np.abs(gradient(model, X, y)).max() < 1e-8
    assert model.score(X, y) > 0.99


def test_a_recorded_step_is_the_textbook_newton_step():
    X, y = classes()
    path = LogisticRegression(C=np.inf).fit(X, y, coef_init=np.zeros(3)).path_
    design, theta = sm.add_constant(X), np.zeros(4)
    for recorded in path.theta:
        assert_allclose(recorded, theta, atol=1e-10)
        h = sigmoid(design @ theta)
        theta = theta - np.linalg.solve(design.T * h * (1 - h) @ design, design.T @ (h - y))


@pytest.mark.parametrize("family", ["bernoulli", "poisson"])
def test_damping_brings_a_far_start_home(family):
    X, y = outcomes(family)
    far = GLM(family=family).fit(X, y, coef_init=[-5, 4, -6], intercept_init=-10)
    assert_allclose(far.coef_, GLM(family=family).fit(X, y).coef_, atol=1e-6)


def test_softmax_on_two_classes_is_logistic_regression():
    X, y = classes()
    logistic = LogisticRegression(C=np.inf).fit(X, y)
    assert_allclose(GLM(family="categorical").fit(X, y).predict(X), logistic.predict_proba(X))


def test_unscaled_input_does_not_stop_the_solver_early():
    model = PoissonRegressor(alpha=0).fit([[1000], [2000], [3000], [4000]], [100, 200, 400, 800])
    assert model.coef_[0] == pytest.approx(np.log(2) / 1000, rel=1e-9)


@given(st.lists(st.integers(-200, 200), min_size=3, max_size=3))
@pytest.mark.parametrize("family", STATSMODELS)
def test_units_do_not_matter_without_a_penalty(family, exponents):
    X, y = outcomes(family)
    units, plain = 10.0 ** np.array(exponents), GLM(family=family).fit(X, y)
    scaled = GLM(family=family).fit(X * units, y)
    assert_allclose(scaled.coef_ * units, plain.coef_, rtol=1e-6)
    assert_allclose(scaled.coef_stderr_ * units, plain.coef_stderr_, rtol=1e-6)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_the_unit_of_y_does_not_matter(family, unit):
    X, y = outcomes(family)
    scaled, plain = GLM(family=family).fit(X, y * unit), GLM(family=family).fit(X, y)
    assert_allclose(scaled.predict(X) / unit, plain.predict(X), rtol=1e-6)


@pytest.mark.parametrize("C", [1, np.inf])
def test_a_far_origin_and_a_wild_row_do_not_matter(C):
    X, y = classes(d=1)
    X = X.round()
    plain = LogisticRegression(C=C).fit(X, y)
    assert_allclose(LogisticRegression(C=C).fit(X + 1.7e9, y).coef_, plain.coef_, rtol=1e-6)
    wild = LogisticRegression(C=C).fit(np.r_[X, [[1e8]]], np.r_[y, plain.predict([[1e8]])])
    assert_allclose(wild.coef_, plain.coef_, rtol=1e-4)


@pytest.mark.parametrize(
    ("model", "x", "y"),
    [
        (LogisticRegression(C=np.inf), [1, 2, 3, 4], [0, 0, 1, 1]),
        (LogisticRegression(C=np.inf), [1, 2, 2, 3], [0, 0, 1, 1]),
        (LogisticRegression(C=np.inf), [1, 2, 1, 2, 8, 9], [0, 0, 1, 1, 2, 2]),
        (LogisticRegression(C=np.inf, solver="gd", learning_rate=99), [-2, -1, 1, 2], [0, 0, 1, 1]),
        (GLM(family="poisson"), [0, 0, 1, 1], [0, 0, 3, 5]),
        (PoissonRegressor(), [0, 1, 2], [0, 0, 0]),
        (GLM(family="bernoulli"), [0, 1, 2], [1, 1, 1]),
    ],
)
def test_separation_is_never_reported_as_convergence(model, x, y):
    X = np.c_[x]
    with pytest.warns(ConvergenceWarning, match="No optimum exists"):
        model.fit(X, y)
    assert not model.converged_
    assert np.isfinite(model.coef_).all()
    assert np.isnan(model.coef_stderr_).all()


def test_a_class_of_weight_zero_has_no_optimum_and_leaves_the_others_alone():
    X, y = classes(K=3)
    with pytest.warns(ConvergenceWarning, match="No optimum exists"):
        model = GLM(family="categorical", alpha=0.1).fit(X, y, y < 2)
    others = GLM(family="categorical", alpha=0.1).fit(X[y < 2], y[y < 2])
    assert_allclose(model.predict(X)[:, :2], others.predict(X), atol=1e-6)
    assert GLM(family="categorical", alpha=0.1).fit(X, y, (y < 2) + 1e-11).converged_


def test_a_penalty_stops_the_weights_on_separable_data():
    X, y = np.c_[[1.0, 2, 3, 4]], np.array([0, 0, 1, 1])
    models = [LogisticRegression(C=C).fit(X, y) for C in (1, 1e4, 1e8)]
    assert all(model.converged_ for model in models)
    assert np.diff([model.coef_[0, 0] for model in models]).min() > 5
    assert models[0].predict_proba([[-1e6], [1e6]]).tolist() == [[1, 0], [0, 1]]


def test_dependent_columns_have_no_standard_error_and_the_others_keep_theirs():
    X, y = classes()
    dummies = one_hot(np.arange(len(y)) % 3, 3)
    full = GLM(family="bernoulli").fit(np.c_[X, dummies], y)
    reduced = GLM(family="bernoulli").fit(np.c_[X, dummies[:, 1:]], y)
    assert full.deviance_ == pytest.approx(reduced.deviance_)
    assert_allclose(full.coef_stderr_, np.r_[reduced.coef_stderr_[:3], [np.nan] * 3])


def test_xor_gives_logistic_regression_nothing_to_learn():
    model = LogisticRegression(C=np.inf).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert_array_equal(model.coef_, 0)
    assert model.converged_


def test_running_out_of_steps_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        LogisticRegression(max_iter=1).fit(*classes())


@pytest.mark.parametrize(
    ("model", "y", "weights", "cause"),
    [
        (LogisticRegression(), [1, 1, 1], None, "one class"),
        (LogisticRegression(), [0, 1, 1], [0, 1, 1], "class 0 has weight 0"),
        (LogisticRegression(), [0.5, 1, 1], None, "continuous"),
        (LogisticRegression(C=0), [0, 1, 1], None, "C must"),
        (LogisticRegression(class_weight={7: 2}), [0, 1, 1], None, "class_weight"),
        (LogisticRegression(solver="lbfgs"), [0, 1, 1], None, "solver"),
        (PoissonRegressor(), [0, -1, 1], None, "negative in row 1"),
        (GLM(family="bernoulli"), [0, 2, 1], None, "only 0 and 1"),
        (GLM(family="gamma"), [0, 1, 1], None, "family"),
        (GLM(), [0, 1e200, 1], None, "too large"),
    ],
)
def test_bad_input_is_named(model, y, weights, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit([[0], [1], [2]], y, weights)


def shortest(X, scores):
    """The slopes that give these scores and are shortest, with each column in units of its size."""
    size = np.sqrt((X**2).mean(axis=0))
    return np.linalg.pinv((X - X.mean(axis=0)) / size, 1e-10) @ (scores - scores.mean()) / size


@given(st.integers(0, 1000), st.sampled_from(["gaussian", "poisson"]), st.booleans())
def test_a_wide_table_without_a_penalty_gets_the_shortest_exact_fit(seed, family, repeats_a_row):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(1, 1, (12, 30)) * 10 ** rng.uniform(-6, 6, 30), rng.uniform(1, 5, 12)
    if repeats_a_row:
        X[0], y[0] = X[1], y[1]
    model = GLM(family=family).fit(X, y)
    assert_allclose(model.predict(X), y, rtol=1e-6)
    assert_allclose(model.coef_, shortest(X, model.family_.link(y)), rtol=1e-4)
    assert np.isnan(model.coef_stderr_).all()


def test_a_column_of_a_wide_table_can_still_be_identified():
    X, y = np.random.default_rng(0).normal(size=(6, 20)), np.arange(1.0, 7)
    X[1, 1:] = X[0, 1:]  # only column 0 tells these two rows apart
    errors = GLM(family="poisson").fit(X, y).coef_stderr_
    assert errors[0] == pytest.approx((1 / y[0] + 1 / y[1]) ** 0.5 / abs(X[0, 0] - X[1, 0]))
    assert np.isnan(errors[1:]).all()


@given(st.integers(0, 1000), st.sampled_from(["gaussian", "poisson"]), st.booleans())
def test_many_one_hot_columns_agree_with_statsmodels(seed, family, fit_intercept):
    rng = np.random.default_rng(seed)
    levels = one_hot(rng.permuted(np.tile(np.arange(200) % 8, (3, 1)), axis=1).T, 8)
    numbers = rng.normal(2, 1, (200, 2)) * [1e4, 1e-3]
    X, y = np.c_[numbers, levels.reshape(200, -1), np.zeros(200)], rng.poisson(5, 200)
    ours = GLM(family=family, fit_intercept=fit_intercept).fit(X, y)
    independent = sm.add_constant(np.c_[numbers, levels[..., 1:].reshape(200, -1)])
    theirs = sm.GLM(y, independent, STATSMODELS[family]).fit(tol=1e-10)
    assert_allclose(ours.predict(X), theirs.fittedvalues, rtol=1e-6)
    assert_allclose(ours.coef_stderr_, np.r_[theirs.bse[1:3], [np.nan] * 25], rtol=1e-5)
    if fit_intercept:
        expected = shortest(X[:, :-1], ours.family_.link(theirs.fittedvalues))
        assert_allclose(ours.coef_[:-1], expected, rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize("family", STATSMODELS)
@pytest.mark.parametrize("alpha", [0, 0.1])
def test_a_long_narrow_table_reaches_the_optimum(family, alpha):
    X, y = classes(30_000, 10)
    model = GLM(family=family, alpha=alpha).fit(X, y)
    residual = model.predict(X) - y
    assert np.abs(np.r_[residual.mean(), residual @ X / len(X) + alpha * model.coef_]).max() < 1e-8
    if family == "gaussian" and alpha == 0:
        assert_allclose(model.coef_stderr_, sm.OLS(y, sm.add_constant(X)).fit().bse[1:])
