"""Training runs of a known length, stored as they go, so that a slider can index them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import TypeVar

import numpy as np

from mllib.arrays import Data, Floats
from mllib.nn import Step
from mllib.studies.sharing import paced

K = TypeVar("K")


@dataclass(frozen=True)
class Recording:
    progress: float
    loss: Floats  # at steps 0, 1, 2, …; infinite once the run has diverged
    thetas: Floats  # at steps 0, every, 2 · every, …
    measured: Floats  # at the same steps
    every: int

    @property
    def diverged(self) -> bool:
        return bool(np.isinf(self.loss[-1]).any())

    def at(self, t: int) -> Floats:
        """θ at step t, or at the last stored step before it."""
        theta: Floats = self.thetas[min(t // self.every, len(self.thetas) - 1)]
        return theta


def record(
    steps: Iterator[Step],
    total: int,
    every: int = 1,
    measure: Callable[[Step], Data] = lambda step: (),
    keep_theta: bool = True,
) -> Iterator[Recording]:
    """All that has happened so far, every few milliseconds. A diverged run repeats its end."""
    first = next(steps)
    loss = np.empty((total + 1, *first.loss.shape))
    stored = total // every + 1
    thetas = np.empty((stored * keep_theta, *first.theta.shape), first.theta.dtype)
    measured: list[Data] = []

    def fill(step: Step) -> Iterator[int]:
        for t, new in enumerate(islice(chain([step], steps, repeat(None)), total + 1)):
            step = new or step
            loss[t] = step.loss
            if t % every == 0:
                measured.append(measure(step))
                if keep_theta:
                    thetas[t // every] = step.theta
            yield t

    for t in paced(fill(first), 0.002):
        yield Recording(
            t / total, loss[: t + 1], thetas[: len(measured)], np.array(measured), every
        )


def together(runs: Mapping[K, Iterator[Recording]]) -> Iterator[tuple[float, dict[K, Recording]]]:
    """Advance runs side by side. Yield their progress and recordings: at once, and then paced."""
    latest = {name: next(run) for name, run in runs.items()}

    def state() -> tuple[float, dict[K, Recording]]:
        return sum(run.progress for run in latest.values()) / len(latest), dict(latest)

    def turns() -> Iterator[None]:
        while latest[behind := min(latest, key=lambda name: latest[name].progress)].progress < 1:
            latest[behind] = next(runs[behind])
            yield None

    yield state()
    for _ in paced(turns(), 0.06):
        yield state()
