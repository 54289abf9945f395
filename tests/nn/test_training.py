from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mllib import datasets, nn
from mllib.nn.training import Batches

DATA = datasets.circle(50)
X, y = DATA.X, DATA.y
NET = nn.mlp([2, 4, 4, 1], head="sigmoid")
START = NET.initialize()


@pytest.mark.parametrize("norm", [None, "batch", "layer"])
def test_runs_together_equal_runs_apart(norm):
    net = nn.mlp([2, 4, 4, 2], head="softmax", norm=norm, residual=True)
    rates, l2 = np.array([0.1, 0.3, 0.5]), np.array([0, 0.1, 0.2])
    data = [datasets.circle(20, seed=seed) for seed in range(3)]
    Xs, ys = np.stack([d.X for d in data]), np.stack([d.y for d in data])

    def end(i):
        start, optimizer = net.initialize(seed=range(3))[i], nn.Momentum(rates[i])
        return nn.finish(nn.train(net, start, Xs[i], ys[i], optimizer, 9, batch_size=8, l2=l2[i]))

    together = end(slice(None))
    for i in range(3):
        assert_allclose(together.theta[i], end(i).theta, atol=1e-10)
        assert together.loss[i] == pytest.approx(end(i).loss)


def test_resuming_repeats_the_run_exactly():
    net = nn.mlp([2, 4, 1], head="sigmoid", norm="batch", dropout=0.2, input_noise=0.1)
    options = {"batch_size": 16, "schedule": nn.cosine_decay(20), "seed": 3}
    path = list(nn.train(net, net.initialize(), X, y, nn.AdamW(0.1), 20, **options))
    again = nn.finish(nn.train(net, path[7], X, y, nn.AdamW(0.1), 13, **options))
    assert again.t == 20
    assert_array_equal(again.theta, path[-1].theta)


def test_another_kind_of_optimiser_resumes_with_a_fresh_memory():
    paused = nn.finish(nn.train(NET, START, X, y, nn.Momentum(0.1), 30))
    resumed = nn.finish(nn.train(NET, paused, X, y, nn.Adam(0.01), 1))
    assert resumed.t == 31
    assert_allclose(paused.theta - resumed.theta, 0.01 * np.sign(paused.gradient), rtol=0.01)


@pytest.mark.parametrize("frozen", [[1], [2], [1, 2], [1, 2, 3]])
def test_frozen_layers_hold_still_and_the_rest_learn(frozen):
    paused = nn.finish(nn.train(NET, START, X, y, nn.AdamW(0.1), 3))
    first, last = nn.train(NET, paused, X, y, nn.AdamW(0.1), 1, l2=0.1, frozen=frozen)
    free = next(nn.train(NET, paused, X, y, nn.AdamW(0.1), l2=0.1))
    still = NET.mask(layers=frozen)
    assert_array_equal(last.theta == paused.theta, still)
    assert_allclose(first.gradient, np.where(still, 0, free.gradient))


def test_l2_and_weight_decay_spare_the_biases():
    theta, weights = START + 1, NET.mask({"W"})
    step = next(nn.train(NET, theta, X, y, nn.SGD(), l2=0.3))
    assert step.penalty == pytest.approx(0.15 * (theta[weights] ** 2).sum())
    assert_allclose(step.gradient, NET.backprop(theta, X, y).gradient + 0.3 * theta * weights)
    plain, decayed = (
        nn.finish(nn.train(NET, theta, X, y, nn.AdamW(0.1, weight_decay=decay), 1)).theta
        for decay in (0, 2)
    )
    assert_allclose(plain - decayed, 0.2 * theta * weights, atol=1e-12)


@given(st.integers(1, 40), st.integers(1, 40), st.booleans())
def test_each_epoch_deals_every_row_once(n, size, shuffle):
    batches = Batches(n, size, shuffle)
    steps = range(batches.per_epoch, 2 * batches.per_epoch)
    assert sorted(np.concatenate([np.arange(n)[batches.rows(t)] for t in steps])) == list(range(n))


def test_batch_norm_predicts_with_the_statistics_of_training():
    net = nn.mlp([2, 4, 1], head="sigmoid", norm="batch")
    end = nn.finish(nn.train(net, net.initialize(), X + 5, y, nn.SGD(0), 3))
    assert_allclose(net.loss(end.theta, X + 5, y), end.loss)
    with pytest.raises(ValueError, match="2 rows"):
        nn.train(net, end, X, y, nn.SGD(), batch_size=1)


def test_one_diverging_run_leaves_the_others_alone():
    net = nn.mlp([2, 4, 1], "identity")
    rates = nn.SGD(np.array([0.1, 50]))
    both = nn.finish(nn.train(net, net.initialize(), X, y, rates, 50, on_divergence="mark"))
    alone = nn.finish(nn.train(net, net.initialize(), X, y, nn.SGD(0.1), 50))
    assert both.diverged.tolist() == [False, True]
    assert_allclose(both.theta[0], alone.theta)


def test_ending_on_an_outliers_batch_is_not_divergence():
    net, target = nn.mlp([1, 1]), np.r_[np.zeros(499), 1000]
    steps = nn.train(
        net, np.zeros(2), np.ones((500, 1)), target, nn.SGD(), 499, batch_size=1, shuffle=False
    )
    assert nn.finish(steps).loss == 500_000


def fake_steps(losses, t=0):
    for i, loss in enumerate(losses, start=t):
        yield nn.Step(i, np.zeros(50), np.float64(loss), 0.0, np.zeros(50), {}, i, np.False_)


@given(st.integers(1, 600), st.integers(2, 20), st.integers(0, 599))
def test_history_is_bounded_evenly_spaced_and_keeps_spikes(steps, room, spike):
    history, losses = nn.History(room, max_points=room), np.arange(steps) == spike % steps
    nn.finish(history.record(fake_steps(losses)))
    curve = history.curve()
    for times in ([step.t for step in history.snapshots], curve.t):
        assert min(steps, room // 2) <= len(times) <= room
        assert (times[0], times[-1]) == (0, steps - 1)
        assert len(set(np.diff(times[:-1]))) <= 1
    assert_array_equal(curve.loss, losses[curve.t])
    assert np.flatnonzero(curve.peak).tolist() == [np.searchsorted(curve.t, spike % steps)]


def test_history_obeys_its_byte_limit():
    history = nn.History(max_bytes=10_000)
    nn.finish(history.record(fake_steps(np.ones(1000))))
    assert 800 * len(history.snapshots) + 16 * len(history.curve().t) <= 10_000


def test_history_branches_from_the_past():
    history = nn.History(8)
    nn.finish(history.record(islice(nn.train(NET, START, X, y, nn.SGD(0.1)), 101)))
    past = history.at(40)
    assert (past.t, history.at(-1).t, history.at(np.inf).t) == (32, 0, 100)
    end = nn.finish(history.record(nn.train(NET, past, X, y, nn.Adam(0.1), 5)))
    assert history.at(100) is end
    assert history.curve().t.tolist() == list(range(38))
