"""Gradient descent on a linear model, in the data's own units: its batches, rate and ending."""

from collections.abc import Iterator

import numpy as np

from mllib.arrays import Floats
from mllib.linear.newton import Objective
from mllib.numerics.descent import Descent, gradient_descent
from mllib.numerics.matrices import gram
from mllib.numerics.solving import invert

LARGEST_VARIANCE = {"gaussian": 1.0, "bernoulli": 0.25, "categorical": 0.5}  # of each family's a″


def descend(
    J: Objective,
    theta: Floats,
    learning_rate: float | None,
    batch_size: int,
    epochs: int,
    tol: float,
    rng: np.random.Generator,
) -> tuple[Descent, bool]:
    """Descend from θ; gives the run, and whether it diverged. A rate of None means a safe one."""
    n = len(J.weights)
    noisy = batch_size < n
    # H bounds the curvature of J. A Poisson variance has no bound, so the largest count stands in.
    bound = LARGEST_VARIANCE.get(J.family.name, max(J.y.max(), 1.0))
    H = bound * gram(J.X, J.weights) + np.diag(J.penalty)
    if not np.isfinite(H).all():
        raise ValueError("X is too large for gradient descent: standardise its columns first.")
    alpha = learning_rate or safe_rate(J, H, bound, batch_size)
    anneal = noisy and learning_rate is None
    rates = (alpha * (1 - t / epochs) ** 2 if anneal else alpha for t in range(epochs))

    inverse, baseline = invert(H), J.cost(np.zeros_like(theta))
    floor = tol * J.y.var(axis=1).sum() + 1e-16 * baseline  # for a fit whose J tends to 0

    def has_converged(theta: Floats, cost: float) -> bool:
        """gᵀH⁻¹g measures what is left to gain, in any units; a small g alone proves nothing."""
        if noisy or tol == 0:
            return False
        g = J.gradient(theta)
        return bool(np.vdot(g @ inverse, g) <= tol**2 * (cost + floor))

    run = gradient_descent(
        J,
        theta,
        rates,
        lambda: shuffled_batches(J, batch_size, rng) if noisy else [J],
        has_converged,
        limit=1e30 * (J.cost(theta) + baseline),
        stride=n // batch_size // 1000 + 1,
    )
    return run, run.overflowed or has_diverged(run.path.cost, baseline, noisy)


def shuffled_batches(J: Objective, size: int, rng: np.random.Generator) -> Iterator[Objective]:
    """One pass over the rows, in batches of nearly equal size whose gradients average to ∇J."""
    order = rng.permutation(len(J.weights))
    count = -(-len(order) // size)
    for first in range(count):
        rows = order[first::count]
        yield Objective(J.family, J.X[rows], J.y[:, rows], J.weights[rows] * count, J.penalty)


def safe_rate(J: Objective, H: Floats, bound: float, batch_size: int) -> float:
    """1/λ_max, and less for small batches, whose curvature can be that of their steepest rows."""
    n, curvature = len(J.weights), np.linalg.eigvalsh(H)[-1]
    if batch_size < n:
        curvature += bound * n * (J.weights * (J.X**2).sum(axis=1)).max() / batch_size
    return 1 / curvature if curvature > 0 else 1.0


def has_diverged(costs: Floats, baseline: float, noisy: bool) -> bool:
    """The cost ended far above its start or, in batch descent, above it and still climbing.

    A start that is already perfect counts as the rounding error in `baseline`, the cost of θ = 0.
    """
    start, end = max(costs[0], 1e-12 * baseline), costs[-1]
    climbing = not noisy and end > 2 * start and end == costs.max()
    return bool(climbing or not end <= 100 * start)
