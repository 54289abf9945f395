"""The lesson's findings, each over several seeds."""

from functools import partial

import numpy as np
import pytest

from mllib.cache import final
from mllib.course.mixtures import experiments
from mllib.course.mixtures.experiments import MEANS, elbo

SEEDS = range(4)


@pytest.mark.parametrize("shape", ["tilted", "cross", "blobs"])
def test_the_likelihood_never_falls_and_only_an_m_step_moves_it(shape):
    for seed in SEEDS:
        X, _ = experiments.sample(shape, seed)
        start = experiments.start_at(experiments.random_points(X, 2 + seed, seed))
        gains = np.diff([step.log_likelihood for step in experiments.run_em(X, start)])
        assert gains.min() > -1e-12
        assert gains[0] > 0
        assert not gains[1::2].any()


def test_the_drawn_bound_is_the_elbo():
    X, q = experiments.two_groups(5), np.random.default_rng(0).dirichlet([1, 1], 60)
    bounds = [elbo(X, experiments.with_mean(mean), q) for mean in MEANS]
    assert experiments.bound_by_mean(X, q) == pytest.approx(bounds)
    assert (bounds < experiments.likelihood_by_mean(5)).all()


def test_a_start_on_the_left_ends_on_the_lower_peak():
    X, maximise = experiments.two_groups(5), experiments.m_step_for_one_mean
    left, right = (
        experiments.run_em(X, experiments.with_mean(mean), maximise)[-1] for mean in (-1, 0.2)
    )
    assert left.mixture.means[0, 0] < -2 < 2 < right.mixture.means[0, 0]
    assert left.log_likelihood < right.log_likelihood - 0.3


@pytest.mark.parametrize("seed", SEEDS)
def test_a_small_variance_gives_k_means_and_a_large_one_does_not(seed):
    hardness, gap = experiments.likeness_to_kmeans(0.001, 4, seed)
    assert hardness > 0.999
    assert gap < 0.01
    hardness, gap = experiments.likeness_to_kmeans(10, 4, seed)
    assert hardness < 0.3
    assert gap > 2


@pytest.mark.parametrize(
    ("shape", "turn", "succeeds"),  # k-means, spherical, diagonal, full
    [
        ("long", 0, [False, False, True, True]),
        ("long", 40, [False, False, False, True]),
        ("unequal", 40, [False, True, True, True]),
        ("moons", 40, [False] * 4),
        ("outliers", 40, [False] * 4),
    ],
)
def test_which_covariances_find_which_shapes(shape, turn, succeeds):
    for seed in SEEDS:
        shares = final(experiments.shares_by_model(shape, turn, seed)).values
        assert (shares > 0.95).tolist() == succeeds


@pytest.mark.parametrize("seed", SEEDS)
def test_some_random_starts_stop_well_below_the_best(seed):
    scores = final(experiments.restarts(5, seed)).values
    assert 2 <= (scores > scores.max() - 0.02).sum() < 20
    assert np.ptp(scores) > 0.1


def test_a_component_usually_collapses_on_the_outlier_unless_there_is_a_floor():
    collapses = 0
    for seed in range(10):
        free, held = (experiments.near_an_outlier(3, floor, seed)[1][-1] for floor in (0, 0.01))
        assert np.isfinite(held.log_likelihood)
        if free.log_likelihood == np.inf:
            collapses += 1
            second = [part[1].item() for part in held.mixture]
            assert second == pytest.approx([1 / 21, 5, 0.01], rel=0.01)
    assert 5 < collapses < 10


@pytest.mark.parametrize("seed", SEEDS)
def test_bic_and_held_out_points_choose_k_and_training_points_cannot(seed):
    bic, training, held_out = final(experiments.scores_by_K(3, 200, seed)).values.T
    assert bic.argmin() + 1 == held_out.argmax() + 1 == 3
    assert training.argmax() + 1 > 4
    _, training, held_out = final(experiments.scores_by_K(3, 30, seed)).values.T
    assert training[5] > training[2]
    assert held_out[5] < held_out[2] - 0.3


@pytest.mark.parametrize("floor", [0.01, 3])
def test_the_bound_touches_at_e_and_climbs_at_m(floor):
    X, maximise = experiments.ring(3, 0), partial(experiments.m_step_with_floor, floor=floor)
    steps = experiments.run_em(X, experiments.start_at(X[:3], 3), maximise, 15, -np.inf)
    bounds = [elbo(X, step.mixture, step.responsibilities) for step in steps]
    assert bounds[::2] == pytest.approx([step.log_likelihood for step in steps[::2]])
    assert np.diff(bounds).min() > -1e-12
    assert np.linalg.eigvalsh(steps[-1].mixture.covariances).min() > floor - 1e-12
