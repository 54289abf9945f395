"""The findings of the lesson on choosing a model, each over several seeds."""

import subprocess
import sys

import numpy as np
import pytest

from mllib import datasets
from mllib.cache import final
from mllib.course.compare import experiments as compare

pytestmark = pytest.mark.filterwarnings("error::mllib.ConvergenceWarning")


@pytest.mark.parametrize("seed", range(5))
def test_on_quadrants_a_line_guesses_until_it_is_given_the_product(seed):
    _, scores = compare.accuracies(final(compare.trial(0.05, seed)).values, 120)
    test = dict(zip(compare.NAMES, scores, strict=True))
    assert max(test["Majority"], test["Logistic"], test["Tree 1"]) < 0.62
    assert min(test["Forest"], test["Network"]) > 0.76

    data, held_out = datasets.quadrants(80, seed=seed), datasets.quadrants(1000, seed=99)
    assert compare.candidates(product=True)["Logistic"].fit(*data).score(*held_out) > 0.8
    assert (
        compare.candidates()["Majority"].fit(*data).score(*data) == np.bincount(data.y).max() / 80
    )


def test_the_winner_depends_on_the_shape():
    def winners(make, noise):
        for seed in range(5):
            data, held_out = make(80, noise, seed), make(120, noise, 1000 + seed)
            scores = [m.fit(*data).score(*held_out) for m in compare.candidates().values()]
            yield compare.NAMES[np.argmax(scores)]

    assert sum(name in ("Logistic", "Network") for name in winners(datasets.diagonal, 0.05)) >= 4
    assert set(winners(datasets.spirals, 0.025)) <= {"Tree 8", "Forest", "Boosting"}


@pytest.mark.parametrize("seed", range(5))
def test_each_of_the_other_classifiers_learns_the_shapes_that_its_assumptions_allow(seed):
    def learners(make, least):
        fits, held_out = compare.fit_others(make(80, 0.05, seed)), make(600, 0.05, 99)
        pairs = zip(compare.OTHER_NAMES, fits, strict=True)
        return {name for name, fit in pairs if fit.score(*held_out) > least}

    assert learners(datasets.quadrants, 0.7) == {"QDA", "Neighbours", "SVM"}
    assert learners(datasets.circle, 0.7) == {"Naive Bayes", "QDA", "Neighbours", "SVM"}
    assert learners(datasets.moons, 0.95) == {"Neighbours", "SVM"}
    assert "QDA" not in learners(datasets.spirals, 0.65)


def test_the_chance_of_a_lucky_winner_matches_a_simulation():
    perfect = (np.random.default_rng(0).random((20_000, 10, 4)) < 0.5).all(axis=2).any(axis=1)
    assert compare.chance_of_a_lucky_winner(0.5**4, 10) == pytest.approx(perfect.mean(), abs=0.01)


def test_a_tie_goes_to_the_simpler_model():
    assert compare.winner(np.array([[0.5, 0.9], [0.8, 0.7], [0.8, 0.9]])).tolist() == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_choosing_biases_the_winners_score_but_not_that_of_a_model_named_beforehand(seed):
    study = final(compare.selection_bias(0.15, 5, 200, seed))
    assert study.chosen.shape == study.fixed.shape == (2, len(compare.VALIDATION_SIZES), 1000)
    gaps = compare.mean_gap(study.chosen)
    assert gaps[0] > 5
    assert gaps[0] > gaps[2] > gaps[4] > gaps[6] > 0
    assert np.abs(compare.mean_gap(study.fixed)).max() < 1


def test_the_standard_error_is_the_scatter_of_a_validation_score():
    scores = np.random.default_rng(0).binomial(120, 0.85, 20_000) / 120
    assert compare.standard_error(0.85, 120) == pytest.approx(scores.std(), rel=0.02)


def test_the_lesson_silences_only_its_own_warnings():
    script = """
from mllib import MLPClassifier, datasets
from mllib.course.compare import experiments as compare
from mllib.course.compare import transforms

X, y = datasets.quadrants(80)
compare.candidates()["Network"].fit(X, y)
list(transforms.forest_and_network("square", 0, transforms.Transform(scale=1000), False))
MLPClassifier(solver="lbfgs", max_iter=3).fit(X, y)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stderr.count("ConvergenceWarning") == 1
    assert "max_iter=3" in run.stderr
