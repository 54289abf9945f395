import numpy as np
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mllib import BernoulliNB, MultinomialNB
from mllib.cache import final
from mllib.course.generative import experiments, messages
from mllib.course.generative.experiments import class_gaussians
from mllib.generative.discriminant import gda_estimates
from mllib.lesson import Edits

SEEDS = range(5)
pytestmark = pytest.mark.filterwarnings("ignore:No optimum")


def errors(copies=0, outlier=0):
    values = experiments.averages(final(experiments.rivals(copies, outlier)))[0]
    return dict(zip(experiments.SIZES, values, strict=True))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_logistic_parameters_are_those_of_lda(seed):
    X, y = experiments.clouds("crossed", 31, seed)
    priors, means, covariance = gda_estimates(X, y)
    theta, theta0 = experiments.logistic_parameters(priors[1], means, covariance)
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert np.allclose([*theta, theta0], [*oracle.coef_[0], *oracle.intercept_])


@pytest.mark.parametrize("seed", SEEDS)
def test_separate_covariances_give_conics(seed):
    for shape, conic in {"inside": "an ellipse", "crossed": "a hyperbola"}.items():
        model = experiments.fit_gaussians(experiments.clouds(shape, 80, seed), "separate")
        assert experiments.conic(model) == conic


@pytest.mark.parametrize("covariance", ["shared", "separate", "diagonal"])
def test_the_prior_moves_the_log_odds_and_leaves_the_gaussians(covariance):
    data = experiments.clouds("crossed", 30, 0)
    even, high = (experiments.fit_gaussians(data, covariance, prior) for prior in (0.5, 0.9))
    assert np.allclose(class_gaussians(even)[2], class_gaussians(high)[2])
    change = experiments.log_odds(high, data.X) - experiments.log_odds(even, data.X)
    assert np.allclose(change, np.log(9))


@pytest.mark.parametrize("covariance", ["shared", "separate", "diagonal"])
def test_points_on_one_line_are_refused(covariance):
    edits = Edits.parse("*".join(f"new_{x}_1_{x % 2}" for x in range(6)))
    with pytest.raises(ValueError, match="singular"):
        experiments.fit_gaussians(experiments.clouds("crossed", 0, 0, edits), covariance)


def test_naive_bayes_needs_fewer_examples_when_it_is_right():
    found = errors()
    assert found[20][0] < found[20][1]
    assert found[50] == pytest.approx([0.23, 0.23], abs=0.03)
    assert found[2000] == pytest.approx([experiments.true_boundary_error()] * 2, abs=0.005)
    assert found[2000] == pytest.approx([norm.cdf(-0.3 * 10**0.5)] * 2, abs=0.015)


@pytest.mark.parametrize(("copies", "outlier"), [(10, 0), (0, 100)])
def test_a_broken_assumption_hurts_naive_bayes(copies, outlier):
    found, clean = errors(copies, outlier), errors()
    assert found[2000][0] > clean[2000][0] + 0.08
    assert all(abs(found[n][1] - clean[n][1]) < 0.02 for n in found if n > 20)


def test_naive_bayes_counts_every_copy():
    shares = experiments.averages(final(experiments.rivals(10, 0)))[1][-1]
    assert shares[:, 0] == pytest.approx([11 / 20, 1 / 10], abs=0.02)


@pytest.mark.parametrize("kind", [BernoulliNB, MultinomialNB])
@pytest.mark.parametrize("seed", SEEDS)
def test_words_add_up_and_an_unseen_one_needs_smoothing(kind, seed):
    training, counts = messages.training_messages(2000, seed), np.array([2, 0, 1, 0, 0, 1, 1])
    model = kind().fit(*training)
    log_odds = np.diff(model.predict_log_proba([counts])).item()
    assert messages.evidence(model, counts).sum() == pytest.approx(log_odds)
    assert np.allclose(
        np.exp(model.feature_log_prob_), messages.true_probabilities(model), atol=0.06
    )
    assert np.isnan(messages.evidence(kind(alpha=0).fit(*training), counts)[-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_naive_bayes_reads_most_digits_and_is_too_confident(seed):
    X, y = experiments.digit_rows(seed)
    assert np.array_equal(y[:1200], np.arange(1200) % 10)
    model = BernoulliNB(binarize=7).fit(X[:1000], y[:1000])
    accuracy = model.score(X[1000:], y[1000:])
    assert accuracy == pytest.approx(0.89, abs=0.025)
    assert model.predict_proba(X[1000:]).max(axis=1).mean() > accuracy + 0.03


@pytest.mark.parametrize("covariance", ["shared", "separate", "diagonal"])
def test_a_model_fitted_to_its_own_new_points_comes_back(covariance):
    model = experiments.fit_gaussians(experiments.clouds("crossed", 50, 0), covariance, 0.3)
    again = type(model)().fit(*experiments.new_points(model, 40_000, 0))
    for found, true in zip(class_gaussians(again), class_gaussians(model), strict=True):
        assert found == pytest.approx(true, abs=0.05)


def test_new_digits_have_each_pixel_on_as_often_as_the_model_says():
    model = BernoulliNB(binarize=7).fit(*experiments.digit_rows(0))
    shares = np.mean([experiments.new_digit(model, 3, seed) for seed in range(2000)], axis=0)
    assert shares == pytest.approx(np.exp(model.feature_log_prob_[3]), abs=0.05)
