"""A network's training, kept at the stops of a step slider and made only as far as it is asked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mllib import nn
from mllib.arrays import Floats, Ints
from mllib.datasets import Dataset
from mllib.studies.sharing import paced

# Close together at first, where a network changes fastest. They also bound a run's memory.
STOPS = (
    *range(10),
    *range(10, 50, 2),
    *range(50, 300, 5),
    *range(300, 1000, 10),
    *range(1000, 3001, 25),
)
GLIMPSE = 0.015  # seconds of training between frames, which leaves time to draw one


def stops(last: int) -> tuple[int, ...]:
    return tuple(t for t in STOPS if t <= last)


@dataclass(frozen=True)
class Run:
    """A row for each stop so far. Leading axes of θ, such as seeds, follow in every array."""

    net: nn.Network
    t: Ints
    thetas: Floats
    losses: Floats  # (stops, samples, ...): on each sample, with no dropout or penalty
    diverged: bool = False  # then the last row is the last sound θ
    progress: float = 1

    @property
    def theta(self) -> Floats:
        latest: Floats = self.thetas[-1]
        return latest

    def up_to(self, step: int) -> "Run":
        k = int(np.searchsorted(self.t, step, side="right"))
        diverged = self.diverged and k == len(self.t)
        return Run(self.net, self.t[:k], self.thetas[:k], self.losses[:k], diverged)


def record(net: nn.Network, steps: Iterable[nn.Step], samples: Sequence[Dataset]) -> Iterator[Run]:
    """Follow `nn.train`, and yield the run so far at each of `STOPS`."""
    k, t = 0, np.array(STOPS)
    for step in steps:
        if step.t == 0:
            thetas = np.empty((len(t), *step.theta.shape))
            losses = np.empty((len(t), len(samples), *step.loss.shape))
        diverged = bool(step.diverged.all())
        if diverged or step.t == t[k]:
            t[k], thetas[k] = step.t, step.theta
            for i, sample in enumerate(samples):
                losses[k, i] = net.loss(step.theta, sample.X, sample.y)
            k += 1
            yield Run(net, t[:k], thetas[:k], losses[:k], diverged)


def until(runs: Iterable[Run], step: int, seconds: float = GLIMPSE) -> Iterator[Run]:
    """The run as it was at `step`, after a few glimpses of it on the way if it has yet to train."""

    def approach() -> Iterator[Run]:
        for run in runs:
            if run.t[-1] >= step or run.diverged:
                yield run.up_to(step)
                return
            yield replace(run, progress=run.t[-1] / step)

    return paced(approach(), seconds)


def together(trainings: Sequence[Iterable[Run]], step: int) -> Iterator[tuple[Run, ...]]:
    """`until` for several runs at once. Those that arrive first wait for the rest."""
    approaches = [until(runs, step, GLIMPSE / len(trainings)) for runs in trainings]
    latest = tuple(map(next, approaches))
    yield latest
    while any(run.progress < 1 for run in latest):
        latest = tuple(map(next, approaches, latest))
        yield latest
