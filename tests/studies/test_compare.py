"""The findings of the lesson on choosing a model, each over several seeds."""

import numpy as np
import pytest

from mllib import datasets
from mllib.studies import compare
from mllib.studies.sharing import final

pytestmark = pytest.mark.filterwarnings("ignore::mllib.ConvergenceWarning")


@pytest.mark.parametrize("seed", range(5))
def test_on_quadrants_a_line_guesses_until_it_is_given_the_product(seed):
    test = dict(zip(compare.NAMES, final(compare.trial(0.05, seed)).test, strict=True))
    assert max(test["Majority"], test["Logistic"], test["Tree 1"]) < 0.62
    assert min(test["Forest"], test["Network"]) > 0.76

    data, held_out = datasets.quadrants(80, seed=seed), datasets.quadrants(1000, seed=99)
    assert compare.entrant("Logistic", data, held_out, True)[2] > 0.8
    assert compare.entrant("Majority", data, held_out)[1] == np.bincount(data.y).max() / 80


def test_a_tie_goes_to_the_simpler_model():
    assert compare.winner(np.array([[0.5, 0.9], [0.8, 0.7], [0.8, 0.9]])).tolist() == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_choosing_flatters_the_winner_but_not_a_model_named_beforehand(seed):
    study = final(compare.flattery(0.15, 5, 200, seed))
    assert study.chosen.shape == study.fixed.shape == (2, len(compare.VALIDATION_SIZES), 1000)
    gaps = compare.gap(study.chosen).mean(axis=1)
    assert gaps[0] > 5
    assert gaps[0] > gaps[2] > gaps[4] > gaps[6] > 0
    assert np.abs(compare.gap(study.fixed).mean(axis=1)).max() < 1


def test_the_standard_error_is_the_scatter_of_a_validation_score():
    scores = np.random.default_rng(0).binomial(120, 0.85, 20_000) / 120
    assert compare.standard_error(0.85, 120) == pytest.approx(scores.std(), rel=0.02)


@pytest.mark.parametrize("region", compare.REGIONS)
def test_each_region_is_half_the_disc_and_turns_with_its_points(region):
    upright, turned = (compare.disc(region, 5000, 0, angle) for angle in (0, 35))
    assert upright.y.mean() == pytest.approx(0.5, abs=0.02)
    assert (upright.y == turned.y).all()


def losses(change, region="square", standardise=False):
    """The accuracy that the forest and the network lose to the strongest disguise, by seed."""
    accuracy = final(compare.robustness(region, change, standardise, 3)).accuracy
    return [runs[:, 0] - runs[:, -1] for runs in accuracy.values()]


def test_rotation_hurts_the_forest():
    forest, network = losses("angle")
    assert forest.min() > 0.04
    assert abs(network.mean()) < 0.025


def test_scale_hurts_the_network_until_it_is_standardised():
    forest, network = losses("scale")
    assert (forest == 0).all()
    assert network.min() > 0.2
    assert np.abs(losses("scale", standardise=True)[1]).max() < 0.02


def test_noise_columns_hurt_the_network_more_unless_no_single_cut_helps():
    forest, network = losses("padding")
    assert (network > forest + 0.1).all()
    forest, network = losses("padding", "quadrants")
    assert forest.mean() > network.mean()
