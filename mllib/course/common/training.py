"""A network's training as a study, which can be asked for as far as a step."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mllib import nn
from mllib.arrays import Data, Floats, Ints


@dataclass(frozen=True)
class Run:
    """Training so far. Leading axes of θ, such as seeds, follow in every array."""

    net: nn.Network
    t: Ints  # the stops so far; a run that diverges ends there, on its last sound θ
    thetas: Floats  # at each stop
    losses: Floats  # (stops, samples, ...): on each sample, with no dropout or penalty
    step_loss: Floats  # at every step, as the optimiser saw it. Any loss is ∞ once diverged
    progress: float = 1

    @property
    def theta(self) -> Floats:
        return self.thetas[-1, ...]

    @property
    def diverged(self) -> bool:
        return bool(np.isinf(self.step_loss[-1]).all())

    def accuracy(self, X: Data, y: Data) -> Data:
        return np.mean(self.net.classify(self.theta, X) == y, axis=-1)

    def up_to(self, step: int) -> "Run":
        """The run as it was at the last stop that is not after `step`."""
        k = int(np.searchsorted(self.t, step, side="right"))
        seen = self.step_loss[: self.t[k - 1] + 1]
        return Run(self.net, self.t[:k], self.thetas[:k], self.losses[:k], seen)

    def apart(self) -> list["Run"]:
        """A run for each of the networks that trained side by side."""
        each = zip(self.thetas.swapaxes(0, 1), self.losses.T, self.step_loss.T, strict=True)
        return [Run(self.net, self.t, thetas, losses.T, seen) for thetas, losses, seen in each]


class Training:
    """`train`, as a study that yields the `Run` as far as the latest of the steps `stops`.

    At each stop it keeps θ, and measures the loss on each (X, y) of `samples`. Other `options` go
    to `train`. No step is taken until it is asked for, and none is taken twice.
    """

    def __init__(
        self,
        net: nn.Network,
        start: Floats,
        X: Data,
        y: Data,
        optimizer: nn.Optimizer,
        stops: Sequence[int],
        samples: Sequence[Iterable[Data]] = (),
        train: Callable[..., Iterator[nn.Step]] = nn.train,
        keep_theta: bool = True,
        **options: Any,
    ) -> None:
        self.net, self.stops, self.samples, self.keep_theta = net, stops, samples, keep_theta
        self._train = partial(train, net, start, X, y, optimizer, **options)
        self._runs: Iterator[Run] | None = None
        self._newest: Run | None = None
        self._lock = threading.Lock()  # visitors share a cached training

    def __iter__(self) -> Iterator[Run]:
        return self.up_to(self.stops[-1])

    def up_to(self, step: int) -> Iterator[Run]:
        """The study as far as `step`. It ends with the run as it was there."""
        while (run := self._advance(step)).t[-1] < step and run.progress < 1:
            yield replace(run, progress=run.t[-1] / step)
        yield run.up_to(step)

    def _advance(self, step: int) -> Run:
        """Train a little further, unless training has ended or reached `step`."""
        with self._lock:
            run = self._newest
            if run is None or (run.t[-1] < step and run.progress < 1):
                # An error ends a generator. Keep it only if it succeeds, or else start again.
                runs, self._runs = self._runs or self._record(), None
                run = next(runs)
                self._newest, self._runs = run, runs
            return run

    def _record(self) -> Iterator[Run]:
        k, t, last = 0, np.array(self.stops), self.stops[-1]
        for step in self._train():
            if step.t == 0:
                thetas = np.empty((len(t) * self.keep_theta, *step.theta.shape), step.theta.dtype)
                losses = np.empty((len(t), len(self.samples), *step.loss.shape))
                step_loss = np.empty((last + 1, *step.loss.shape))
            step_loss[step.t] = step.loss
            ended = step.t == last or step.diverged.all()
            if ended or step.t == t[k]:
                t[k], thetas[k : k + 1] = step.t, step.theta
                with np.errstate(all="ignore"):
                    for i, (X, y) in enumerate(self.samples):
                        loss = self.net.loss(step.theta, X, y)
                        losses[k, i] = np.where(step.diverged, np.inf, loss)
                k += 1
                so_far = t[:k], thetas[:k], losses[:k], step_loss[: step.t + 1]
                for view in so_far:
                    view.flags.writeable = False
                run = Run(self.net, *so_far, 1 if ended else step.t / last)
            if step.t == run.t[-1] or step.t % 5 == 0:  # a slider need not wait for a far stop
                yield run
