import numpy as np
from numpy.testing import assert_allclose

from mllib import nn
from mllib.studies.recording import record, together
from mllib.studies.sharing import final


def parabola(alpha, steps):
    loss, gradient = (lambda theta: theta[0] ** 2 / 2), (lambda theta: theta)
    return nn.descend(loss, gradient, [1.0], nn.SGD(alpha), steps, on_divergence="mark")


def test_it_keeps_every_loss_and_some_snapshots():
    run = final(record(parabola(0.5, 10), 10, 5, lambda step: step.t))
    assert_allclose(run.loss, 0.25 ** np.arange(11) / 2)
    assert run.measured.tolist() == [0, 5, 10]
    assert [run.at(t)[0] for t in (4, 5, 99)] == [1, 0.5**5, 0.5**10]
    assert run.progress == 1
    assert not run.diverged


def test_a_diverged_run_still_finishes():
    run = final(record(parabola(100, 50), 50, keep_theta=False))
    assert run.diverged
    assert run.progress == 1
    assert (len(run.loss), len(run.thetas)) == (51, 0)


def test_runs_of_different_lengths_finish_together():
    states = list(together({n: record(parabola(0.1, n), n) for n in (3, 2000)}))
    progress = [share for share, _ in states]
    assert progress == sorted(set(progress))
    assert progress[-1] == 1
    assert [len(run.loss) for run in states[-1][1].values()] == [4, 2001]
