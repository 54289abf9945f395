import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mllib import nn
from mllib.errors import DivergenceError

CURVATURE = np.array([1.0, 10.0])


def bowl(optimizer, steps, start=(1.0, -2.0), **options):
    return nn.descend(
        lambda p: (CURVATURE * p**2).sum(-1) / 2,
        lambda p: CURVATURE * p,
        start,
        optimizer,
        steps,
        **options,
    )


def second_coordinate(optimizer, steps=20):
    return [step.theta[1] for step in bowl(optimizer, steps)]


def test_gradient_descent_shrinks_geometrically():
    assert_allclose(second_coordinate(nn.SGD(0.03)), -2 * 0.7 ** np.arange(21))


def test_momentum_is_polyaks_two_step_recurrence():
    x = [-2, -2]
    for _ in range(20):
        x.append(x[-1] - 0.03 * 10 * x[-1] + 0.8 * (x[-1] - x[-2]))
    assert_allclose(second_coordinate(nn.Momentum(0.03, 0.8)), x[1:])


def test_nesterov_visits_the_look_ahead_points():
    x, v, ahead = -2, 0, []
    for _ in range(21):
        ahead.append(x + 0.8 * v)
        v = 0.8 * v - 0.03 * 10 * ahead[-1]
        x += v
    assert_allclose(second_coordinate(nn.Nesterov(0.03, 0.8)), ahead)


@pytest.mark.parametrize(
    ("optimizer", "decay"),
    [(nn.Adam(0.1, 0.8, 0.9, 1e-3), 0), (nn.AdamW(0.1, 0.8, 0.9, 1e-3, 0.5), 0.5)],
)
def test_adam_divides_weighted_means_of_past_gradients(optimizer, decay):
    x = [-2.0]
    for t in range(20):
        g, ages = 10 * np.array(x), np.arange(t, -1, -1)
        m, v = np.average(g, weights=0.8**ages), np.average(g**2, weights=0.9**ages)
        x.append(x[-1] - 0.1 * (m / (math.sqrt(v) + 1e-3) + decay * x[-1]))
    assert_allclose(second_coordinate(optimizer), x)


@pytest.mark.parametrize("kind", [nn.SGD, nn.Momentum, nn.Nesterov, nn.Adam, nn.AdamW])
def test_updates_are_pure_and_keep_precision(kind):
    optimizer, theta = kind(np.array([0.1, 0.2])), np.ones((2, 3), np.float32)
    state, s = dict.fromkeys(optimizer.memory, 0 * theta), optimizer.settings(np.float32)
    for array in (theta, *state.values()):
        array.flags.writeable = False
    new, _ = optimizer.update(theta, theta, state, 1, s["learning_rate"], s)
    assert new.dtype == np.float32
    assert_allclose(1 - new[1], 2 * (1 - new[0]), rtol=1e-5)


def test_a_grid_diverges_exactly_where_theory_says():
    alpha, beta = np.linspace(0.013, 0.493, 25)[:, None], np.linspace(0, 0.9, 10)
    end = nn.finish(bowl(nn.Momentum(alpha, beta), 1500, on_divergence="mark"))
    assert_array_equal(end.diverged, 10 * alpha > 2 * (1 + beta))
    assert_array_equal(np.isinf(end.loss), end.diverged)
    assert np.isfinite(end.theta).all()
    alone = nn.finish(bowl(nn.Momentum(alpha[0, 0], beta[1]), 1500))
    assert_array_equal(end.theta[0, 1], alone.theta)


def test_divergence_is_raised_or_marked():
    with pytest.raises(DivergenceError, match="diverged"):
        nn.finish(bowl(nn.SGD(1), None))
    with pytest.raises(DivergenceError, match="step 20"):  # finite, but far above its start
        nn.finish(bowl(nn.SGD(0.22), 20))
    path = list(bowl(nn.SGD(1), None, on_divergence="mark"))
    assert [bool(step.diverged) for step in path] == [False] * (len(path) - 1) + [True]


def test_a_spike_that_recovers_is_not_divergence():
    losses = [s.loss for s in bowl(nn.SGD(1), 100, schedule=lambda t: 1 if t < 3 else 0.1)]
    assert max(losses) > 1e5 * losses[0]
    assert losses[-1] < 1e-6


def test_numpys_error_settings_do_not_leak_between_steps():
    before = np.geterr()
    assert all(np.geterr() == before for _ in bowl(nn.SGD(), 2))


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        (nn.warmup(4), [0.25, 0.5, 0.75, 1, 1, 1]),
        (nn.warmup(2, then=nn.linear_decay(2)), [0.5, 1, 1, 0.5, 0, 0]),
        (nn.cosine_decay(3, floor=0.2), [1, 0.8, 0.4, 0.2, 0.2, 0.2]),
        (nn.step_decay(2, 0.5), [1, 1, 0.5, 0.5, 0.25, 0.25]),
        (nn.inverse_decay(2), [1, 2 / 3, 1 / 2, 2 / 5, 1 / 3, 2 / 7]),
    ],
)
def test_schedules_scale_each_step(schedule, factors):
    path = nn.descend(np.sum, np.ones_like, [0.0], nn.SGD(0.1), 6, schedule=schedule)
    assert_allclose(-np.diff([step.theta[0] for step in path]) / 0.1, factors, atol=1e-12)


@pytest.mark.parametrize(
    "settings", [{"learning_rate": -1}, {"learning_rate": [0.1, np.nan]}, {"beta1": 1}, {"eps": 0}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        nn.Adam(**settings)
