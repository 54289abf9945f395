"""Batch, mini-batch and stochastic gradient descent, with a record of the path."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.path import Path, capacity


class Cost(Protocol):
    """A function J(θ) and its gradient."""

    def cost(self, theta: Floats) -> float: ...

    def gradient(self, theta: Floats) -> Floats: ...


@dataclass(frozen=True)
class Descent:
    path: Path
    epochs: int
    converged: bool
    overflowed: bool


def descent_step(J: Cost, theta: Floats, alpha: float) -> Floats:
    """θ ← θ − α ∇J(θ). For squared error this is the least-mean-squares rule."""
    return theta - alpha * J.gradient(theta)


def gradient_descent(
    J: Cost,
    theta: Floats,
    rates: Iterable[float],
    batches: Callable[[], Iterable[Cost]],
    has_converged: Callable[[Floats, float], bool],
    limit: float,
    stride: int = 1,
) -> Descent:
    """Make one pass for each α in `rates`, with one step for each of the pass's `batches`.

    It ends early if `has_converged(θ, J)` after a pass, or if J passes `limit`. The path holds
    every `stride`th step, and fewer if the run is long.
    """
    steps, thetas, costs = [0], [theta], [J.cost(theta)]
    step, epochs, converged, room = 0, 0, False, capacity(theta.size)
    for alpha in rates:
        epochs += 1
        for batch in batches():
            theta, step = descent_step(batch, theta, alpha), step + 1
            if step % stride == 0:
                if not (cost := J.cost(theta)) <= limit:
                    return Descent(as_path(steps, thetas, costs), epochs, False, True)
                steps.append(step)
                thetas.append(theta)
                costs.append(cost)
                if len(steps) > room:
                    steps, thetas, costs, stride = steps[::2], thetas[::2], costs[::2], 2 * stride
        if converged := has_converged(theta, costs[-1]):
            break
    if steps[-1] != step:
        steps, thetas, costs = [*steps, step], [*thetas, theta], [*costs, J.cost(theta)]
    return Descent(as_path(steps, thetas, costs), epochs, converged, False)


def as_path(steps: list[int], thetas: list[Floats], costs: list[float]) -> Path:
    theta = np.array(thetas)
    return Path(theta[:, 0] if theta.shape[1] == 1 else theta, np.array(steps), np.array(costs))
