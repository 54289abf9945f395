"""What the optimisers lesson claims about real models, over several seeds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mllib import datasets
from mllib.studies import optimizers as study
from mllib.studies.sharing import final


@pytest.mark.parametrize("seed", range(2))
def test_the_race_on_the_spirals(seed):
    entrants = [("gd", 1), ("momentum", 0.1), ("adam", 0.03), ("adam", 0.003)]
    gd, momentum, adam, slow = (final(study.race(*entrant, seed)) for entrant in entrants)
    arrivals = [study.first_below(run.loss) or np.inf for run in (adam, momentum, gd)]
    assert arrivals == sorted(arrivals)
    assert arrivals[1] < 1500
    assert study.worst_spike(gd.loss) > 3
    assert gd.loss[-500:].min() < gd.loss[:500].min()
    fitted = adam.loss[:: adam.every].argmin()
    assert adam.loss[fitted * adam.every] < slow.loss[-1]
    assert adam.measured[fitted] > slow.measured[-1]


def test_larger_batches_smaller_steps_and_decay_all_calm_the_jitter():
    def jitter(*settings):
        each = []
        for seed in range(4):
            *_, bowl, best = study.noisy_line(seed)
            each.append(bowl.loss(final(study.noisy_descent(*settings, seed)).thetas[-30:] - best))
        return np.mean(each)

    for calmer in [(32, 0.1, False), (4, 0.03, False), (4, 0.1, True)]:
        assert jitter(*calmer) < jitter(4, 0.1, False) / 2


def test_the_bowl_is_the_loss_above_its_minimum():
    x, y, bowl, best = study.noisy_line(0)
    run = final(study.noisy_descent(study.ROWS, 0.1, False, 0))
    lowest = np.mean((np.polyval(best, x) - y) ** 2) / 2
    assert_allclose(run.loss - lowest, bowl.loss(run.thetas - best), atol=1e-12)


def test_standardising_makes_the_bowl_round():
    raw, standardised = study.raw_and_standardised(3, 0.5)
    assert raw.curvatures[1] / raw.curvatures[0] > 300
    assert_allclose(standardised.H, np.eye(2), atol=1e-12)


def test_warm_up_survives_a_large_step_and_decay_settles():
    cold, warm, both = (
        final(study.scheduled(*plan, 8)).measured[-1, study.PEAKS.index(0.1)]
        for plan in [(0, False), (60, False), (60, True)]
    )
    assert np.isinf(cold).sum() >= 2
    assert np.isfinite(warm).all()
    assert np.median(both) < np.median(warm)


def test_only_adamw_shrinks_all_weights_alike():
    l2, adamw = (final(study.useless_weights(kind, 0.5, 10)).measured[-1] for kind in (False, True))
    assert_allclose(adamw, (1 - 0.01 * 0.5) ** 300, atol=0.04)
    assert l2[0] < 0.05
    assert l2[2] > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_every_regulariser_lowers_the_test_loss(seed):
    sample = datasets.diagonal(50, 0.15, seed)
    validation, test = datasets.diagonal(100, 0.15, 1001), datasets.diagonal(1000, 0.15, 1000)
    model = study.roomy_model(sample)
    free, *held = (
        final(study.regularised(sample, validation, *settings))
        for settings in [(0, 0, 0), (3, 0, 0), (0, 0, 0.4), (0, 0.6, 0)]
    )
    assert model.accuracy(free.thetas[-1], sample) > 0.95
    for theta in [free.at(study.early_stop(free)), *(run.thetas[-1] for run in held)]:
        assert model.loss(theta, test) < 0.7 * model.loss(free.thetas[-1], test)

    theta = held[-1].thetas[-1]
    members = study.thinned(model.net, theta, 0.6, 100)
    alone, averaged = study.alone_and_averaged(model, members, test)
    assert averaged > alone
    assert averaged == pytest.approx(model.accuracy(theta, test), abs=0.03)
    assert members.mean(axis=0) @ theta == pytest.approx(theta @ theta, rel=0.1)
