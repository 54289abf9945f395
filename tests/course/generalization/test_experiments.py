"""The lesson's findings, over several seeds."""

import numpy as np
import pytest
from sklearn import linear_model, model_selection

from mllib import datasets
from mllib.cache import final
from mllib.course.generalization import experiments, penalties, pictures
from mllib.course.generalization.experiments import SIZES, TRUTH, WIDTHS
from mllib.linear.least_squares import normal_equation

seeds = pytest.mark.parametrize("seed", range(3))


@seeds
@pytest.mark.parametrize(("kind", "middle"), [("polynomial", 3), ("neighbours", 6)])
def test_flexibility_trades_bias_for_variance_and_the_parts_add_up(kind, middle, seed):
    fits = [final(experiments.refits(kind, level, 30, 0.3, seed)) for level in (0, middle, 9)]
    bias2, variance, error = np.transpose(
        [experiments.error_parts(found.values, TRUTH, 0.3) for found in fits]
    )
    assert bias2 + variance + 0.09 == pytest.approx(error, rel=1e-12)
    assert bias2[0] > 10 * bias2[1]
    assert variance[2] > 2 * variance[1]
    assert error.argmin() == 1


def test_the_expected_error_is_what_noisy_targets_measure():
    curves = final(experiments.refits("polynomial", 3, 30, 0.3, 0)).values
    targets = TRUTH + 0.3 * np.random.default_rng(0).normal(size=(20, *curves.shape))
    expected = experiments.error_parts(curves, TRUTH, 0.3)[2]
    assert np.mean((curves - targets) ** 2) == pytest.approx(expected, rel=0.02)


@seeds
def test_more_data_helps_a_flexible_model_and_not_a_line(seed):
    line, curve = (
        np.median(final(experiments.learning_errors(degree, 0.3, seed)).values, axis=0)[1]
        for degree in (1, 7)
    )
    at = SIZES.index(20)
    assert line[-1] > max(0.8 * line[at], 0.27)
    assert curve[-1] < min(0.7 * curve[at], 0.1)


def test_the_validation_error_is_scikit_learns():
    x, y = datasets.sine(30)
    X, model = experiments.powers(x, 3), linear_model.LinearRegression()
    scores = model_selection.cross_val_score(model, X, y, scoring="neg_mean_squared_error")
    ours = experiments.validation_error(normal_equation, X, y, experiments.splits_of(5))
    assert ours == pytest.approx(-scores.mean())


@seeds
def test_two_folds_are_too_high_hold_out_is_noisy_and_ten_folds_are_enough(seed):
    sets = [experiments.training_set(30, 0.3, seed, repeat) for repeat in range(100)]
    found = np.array([experiments.estimates(data, 3) for data in sets])
    low, median, high = np.quantile(found[:, :-1] / found[:, -1:], [0.1, 0.5, 0.9], axis=0)
    assert median.argmax() == 1
    assert median[1] > 1.1
    assert (high / low)[0] > 1.2 * (high / low)[3]
    assert median[3] == pytest.approx(median[4], abs=0.06)


def test_the_paths_are_scikit_learns_and_bmi_enters_first():
    paths, (X, y) = penalties.coefficient_paths(), penalties.diabetes()
    names = datasets.diabetes().feature_names
    order = [names.index(name) for name in paths.names]
    assert paths.names[:5] == ("bmi", "s5", "bp", "s3", "sex")
    assert order[:5] == linear_model.lars_path(X, y)[1][:5]
    ridge, lasso = paths.at(3)
    assert ridge == pytest.approx(linear_model.Ridge(3 * len(X)).fit(X, y).coef_[order])
    assert lasso == pytest.approx(linear_model.Lasso(3, tol=1e-10).fit(X, y).coef_[order], abs=1e-4)


@seeds
def test_choosing_features_before_the_folds_leaks(seed):
    leaky, honest = final(experiments.leakage(50, 2000, 20, seed)).values.T
    assert leaky.min() > 0.8
    assert honest.mean() == pytest.approx(0.5, abs=0.1)


@seeds
def test_the_error_peaks_at_p_equal_to_n_unless_there_is_a_penalty(seed):
    plain, ridge = (
        np.median(final(experiments.double_descent(penalty, 0.3, seed)).values, axis=0)
        for penalty in (0, 0.1)
    )
    at = [WIDTHS.index(p) for p in (20, 40, 200)]
    assert plain[1].argmax() == plain[2].argmax() == at[1]
    assert plain[0, at[1] :].max() < 1e-12
    assert plain[1, at[1]] > 5
    assert plain[1, -1] < plain[1, : at[1]].min()
    assert ridge[1, at] == pytest.approx([0.44, 0.28, 0.18], rel=0.25)


@seeds
def test_the_bound_holds_and_similar_rules_stop_adding_to_the_gap(seed):
    gaps = np.concatenate(final(experiments.measured_gaps(200, seed)).values)
    bound = experiments.hoeffding_gap(200, np.array(experiments.CANDIDATES), 0.05)
    assert (gaps > bound).mean(axis=0).max() < 0.05
    assert gaps[:, 1, 0].mean() == pytest.approx(0.8 * np.sqrt(0.24 / 200), rel=0.15)
    guessing, rules = gaps[:, :, -1].mean(axis=0) / gaps[:, :, -5].mean(axis=0)
    assert rules < 1.06 < 1.15 < guessing


@pytest.mark.parametrize("kind", ["polynomial", "neighbours"])
@pytest.mark.parametrize("level", [3, 9])
def test_a_thinned_line_stays_within_a_pixel_of_its_curve(kind, level):
    curves, x = final(experiments.refits(kind, level, 20, 0.3, 0)).values, experiments.GRID[:, 0]
    rows = pictures.sine_curves(list(curves))["fits"]
    assert len(rows["x"]) < 0.7 * curves.size
    for k, curve in enumerate(curves):
        own = rows["group"] == k
        assert np.abs(np.interp(x, rows["x"][own], rows["y"][own]) - curve).max() < 5 / 300
