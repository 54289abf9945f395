"""A run's past, for replay and for loss curves, in bounded memory."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.nn.training import Step
from mllib.validation import check_int


class Curve(NamedTuple):
    t: Ints
    loss: Floats  # shape (len(t), *runs)
    peak: Floats  # the highest loss since the point before, so that thinning hides no spike


class History:
    """Keeps the first step, the latest, and evenly spaced steps between them.

    When it is full it drops every other one, and from then on keeps half as many. The loss curve
    is thinned in the same way, but is small enough to keep many more points.
    """

    def __init__(
        self, max_snapshots: int = 256, max_bytes: int = 2**25, max_points: int = 4096
    ) -> None:
        max_bytes = check_int("max_bytes", max_bytes)
        self._steps = _Track(check_int("max_snapshots", max_snapshots, 2), 0.75 * max_bytes)
        self._losses = _Track(check_int("max_points", max_points, 2), 0.25 * max_bytes)

    @property
    def snapshots(self) -> list[Step]:
        return [step for _, step, _ in self._steps.points]

    def add(self, step: Step) -> None:
        """Record a step. One from the past starts a new branch: all that followed is forgotten."""
        self._steps.add(step, step, step.theta.nbytes * (2 + len(step.state)))
        self._losses.add(step, step.loss, 2 * step.loss.nbytes)

    def record(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Pass the steps on, recording each."""
        for step in steps:
            self.add(step)
            yield step

    def at(self, t: float) -> Step:
        """The last snapshot at or before step t, or else the first."""
        if not (steps := self.snapshots):
            raise ValueError("This history is empty: add a step first.")
        return steps[max(0, bisect_right(steps, t, key=lambda step: step.t) - 1)]

    def curve(self) -> Curve:
        return Curve(*(np.array([point[i] for point in self._losses.points]) for i in range(3)))


class _Track:
    """Points (t, value, peak loss) that are `stride` steps apart, and then the latest."""

    def __init__(self, max_points: int, max_bytes: float) -> None:
        self.max_points, self.max_bytes, self.stride = max_points, max_bytes, 1
        self.points: list[tuple[int, Any, Floats]] = []

    def add(self, step: Step, value: Any, size: int) -> None:
        if self.points and step.t <= self.points[-1][0]:  # the freed room allows a finer stride
            old, new = self.points[-1][0] - self.points[0][0], step.t - self.points[0][0]
            self.stride = max(1, self.stride >> (old // new).bit_length() - 1) if new > 0 else 1
            self.points = [point for point in self.points if point[0] < step.t]
        self._append(step.t, value, step.loss)
        while len(self.points) > max(2, min(self.max_points, self.max_bytes // size)):
            crowded, self.points, self.stride = self.points, [], 2 * self.stride
            for point in crowded:
                self._append(*point)

    def _append(self, t: int, value: Any, peak: Floats) -> None:
        if self.points and (self.points[-1][0] - self.points[0][0]) % self.stride:
            peak = np.maximum(self.points.pop()[2], peak)
        self.points.append((t, value, peak))
