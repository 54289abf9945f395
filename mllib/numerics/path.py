"""The record that an iterative solver leaves, so that it can be replayed in both directions."""

from dataclasses import dataclass

from mllib.arrays import Floats, Ints

MAX_POINTS = 5000
MAX_NUMBERS = 2_000_000


@dataclass(frozen=True)
class Steps:
    """θ through time; point 0 is the start. Softmax has a class axis after the time axis."""

    theta: Floats  # (T, 1 + d) or (T, K, 1 + d), the intercept first

    @property
    def intercept(self) -> Floats:
        return self.theta[..., 0]

    @property
    def coef(self) -> Floats:
        return self.theta[..., 1:]

    def __len__(self) -> int:
        return len(self.theta)


@dataclass(frozen=True)
class Path(Steps):
    """A descent on J, whose last point is the fit."""

    step: Ints  # (T,) updates made so far: 0, 1, 2, … unless a long run was thinned
    cost: Floats  # (T,) J on all the rows


def capacity(size: int) -> int:
    """How many points of `size` numbers each a path may hold."""
    return max(2, min(MAX_POINTS, MAX_NUMBERS // size))
