"""What the optimisers lesson claims about real models, over several seeds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mllib.cache import final
from mllib.course.optimizers import experiments


@pytest.mark.parametrize("seed", range(2))
def test_the_race_on_the_spirals(seed):
    settings = [("gd", 1), ("momentum", 0.1), ("adam", 0.03), ("adam", 0.003)]
    gd, momentum, adam, slow = (
        final(experiments.train_on_spirals(*setting, seed)) for setting in settings
    )
    arrivals = [experiments.first_below(run.step_loss) or np.inf for run in (adam, momentum, gd)]
    assert arrivals == sorted(arrivals)
    assert arrivals[1] < 1500
    assert experiments.worst_spike(gd.step_loss) > 3
    assert gd.step_loss[-500:].min() < gd.step_loss[:500].min()
    fitted = adam.up_to(adam.t[adam.step_loss[adam.t].argmin()])
    assert fitted.step_loss[-1] < slow.step_loss[-1]
    assert fitted.losses[-1, 0] > slow.losses[-1, 0]


def test_larger_batches_smaller_steps_and_decay_all_calm_the_jitter():
    def jitter(*settings):
        each = []
        for seed in range(4):
            *_, bowl, best = experiments.noisy_line(seed)
            each.append(
                bowl.loss(final(experiments.noisy_descent(*settings, seed)).thetas[-30:] - best)
            )
        return np.mean(each)

    for calmer in [(32, 0.1, False), (4, 0.03, False), (4, 0.1, True)]:
        assert jitter(*calmer) < jitter(4, 0.1, False) / 2


def test_the_bowl_is_the_loss_above_its_minimum():
    x, y, bowl, best = experiments.noisy_line(0)
    run = final(experiments.noisy_descent(experiments.ROWS, 0.1, False, 0))
    lowest = np.mean((np.polyval(best, x) - y) ** 2) / 2
    assert_allclose(run.step_loss - lowest, bowl.loss(run.thetas - best), atol=1e-12)


def test_standardising_makes_the_bowl_round():
    raw, standardised = experiments.raw_and_standardised(3, 0.5)
    assert raw.curvatures[1] / raw.curvatures[0] > 300
    assert_allclose(standardised.H, np.eye(2), atol=1e-12)


def test_warm_up_survives_a_large_step_and_decay_settles():
    cold, warm, both = (
        final(experiments.scheduled(*plan, 8)).losses[-1, 0, experiments.PEAKS.index(0.1)]
        for plan in [(0, False), (60, False), (60, True)]
    )
    assert np.isinf(cold).sum() >= 2
    assert np.isfinite(warm).all()
    assert np.median(both) < np.median(warm)


def test_the_twelve_runs_are_those_of_the_race():
    runs = [run for study in experiments.twelve_runs() for run in final(study.up_to(50)).apart()]
    settings = [(rule, alpha) for rule, rates in experiments.RATES.items() for alpha in rates]
    for run, setting in zip(runs, settings, strict=True):
        alone = final(experiments.train_on_spirals(*setting, 0).up_to(50))
        assert_allclose(run.step_loss[:10], alone.step_loss[:10], rtol=1e-3)
