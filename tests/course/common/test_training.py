import numpy as np
import pytest
from numpy.testing import assert_allclose

from mllib import nn
from mllib.cache import final
from mllib.course.common.training import Training
from mllib.errors import DivergenceError


def parabola(alpha, stops, on_divergence="mark", **options):
    """With x = 0 only the bias counts, so L = b²/2 and each step multiplies b by 1 − α."""
    net, X = nn.mlp([1, 1]), [[0.0]]
    start, samples = np.array([0, 1.0]), [(X, [0]), (X, [1])]
    return Training(
        net, start, X, [0], nn.SGD(alpha), stops, samples, on_divergence=on_divergence, **options
    )


def test_it_keeps_every_loss_and_some_snapshots():
    run = final(parabola(0.5, [0, 5, 10]))
    assert_allclose(run.step_loss, 0.25 ** np.arange(11) / 2)
    assert_allclose(run.losses, (0.5 ** run.t[:, None] - [0, 1]) ** 2 / 2)
    assert [run.up_to(t).theta[1] for t in (4, 5, 99)] == [1, 0.5**5, 0.5**10]
    assert len(run.up_to(7).step_loss) == 6
    assert run.progress == 1
    assert not run.diverged


def test_a_diverged_run_ends_there():
    run = final(parabola(101, [0, 2, 50], keep_theta=False))  # L grows 10,000-fold a step
    assert (run.diverged, run.progress, run.t.tolist(), len(run.thetas)) == (True, 1, [0, 2, 4], 0)
    assert np.isinf(run.losses[-1]).all()
    assert not run.up_to(2).diverged


def test_it_trains_no_further_than_it_is_asked_and_never_twice():
    taken = []
    training = parabola(0.5, range(0, 11, 2), schedule=lambda t: taken.append(t) or 1)

    def stops(step):
        return [(run.t[-1], run.progress) for run in training.up_to(step)]

    assert stops(4) == [(0, 0), (2, 0.5), (4, 1)]
    assert stops(2) == [(2, 1)]
    assert taken == [0, 1, 2, 3]
    assert stops(8) == [(4, 0.5), (6, 0.75), (8, 1)]
    assert stops(99) == stops(99) == [(10, 1)]
    assert taken == list(range(10))


def test_readers_share_the_work_and_cannot_change_it():
    training = parabola(0.5, range(5))
    first, second = iter(training), iter(training)
    assert [next(reader).t[-1] for reader in (first, second, first)] == [0, 1, 2]
    with pytest.raises(ValueError, match="read-only"):
        final(second).theta[0] = 7


def test_an_error_does_not_pass_for_the_end_of_training():
    training = parabola(101, [0, 2, 50], on_divergence="raise")
    for _ in range(2):
        with pytest.raises(DivergenceError):
            final(training)
    assert final(training.up_to(2)).theta[1] == 100**2


def test_one_of_several_networks_can_diverge_alone():
    run = final(parabola(np.array([0.5, 101]), [0, 10]))
    assert not run.diverged
    assert np.isinf(run.losses[-1, 0]).tolist() == [False, True]


def test_runs_that_trained_side_by_side_come_apart():
    together = final(parabola(np.array([0.5, 0.1, 0.2]), [0, 5, 10])).apart()
    alone = final(parabola(0.1, [0, 5, 10]))
    for name in ("thetas", "losses", "step_loss"):
        assert_allclose(getattr(together[1], name), getattr(alone, name))


def test_it_pauses_between_far_stops():
    assert [run.t[-1] for run in parabola(0.5, [0, 15])] == [0, 0, 0, 15]
