"""Optimisers on losses of two parameters, where every step can be drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from mllib import nn
from mllib.arrays import Bools, Data, Floats
from mllib.cache import cached
from mllib.datasets.dataset import rotation
from mllib.viz.magnitudes import counted, scientific

STEEP = 10.0  # the curvature across every valley
STEPS = 200
ARRIVED = 1e-3  # a loss that counts as the bottom
START = (-4.2, 1.0)

OPTIMISERS: dict[str, Callable[[Data, Data], nn.Optimizer]] = {
    "gd": lambda alpha, beta: nn.SGD(alpha),
    "momentum": nn.Momentum,
    "nesterov": nn.Nesterov,
    "adam": nn.Adam,
}

# The height of each valley's floor, and its slope, at a distance u along it.
FLOORS: dict[str, tuple[Callable[[Data], Data], Callable[[Data], Data]]] = {
    "straight": (lambda u: u**2 / 2, lambda u: u),
    "winding": (lambda u: u**2 / 2, lambda u: u),
    "plateau": (lambda u: 9 - 9 * np.exp(-(u**2) / 3), lambda u: 6 * u * np.exp(-(u**2) / 3)),
    "bumpy": (lambda u: u**2 / 2 + 1.5 - 1.5 * np.cos(3 * u), lambda u: u + 4.5 * np.sin(3 * u)),
}
BEND = 0.5  # how far the winding valley strays from a straight line


@dataclass(frozen=True)
class Valley:
    """L = (h/κ) floor(θ₁) + (h/2) (θ₂ − bend · sin θ₁)², with h = 10."""

    shape: str = "straight"
    kappa: float = 50
    steepest = STEEP  # the curvature that sets the stability limit

    def loss(self, theta: Floats) -> Data:
        u, w = self._along_and_across(theta)
        return STEEP / self.kappa * FLOORS[self.shape][0](u) + STEEP / 2 * w**2

    def gradient(self, theta: Floats) -> Floats:
        u, w = self._along_and_across(theta)
        g = np.empty_like(theta)
        g[..., 0], g[..., 1] = STEEP / self.kappa * FLOORS[self.shape][1](u), STEEP * w
        if self.shape == "winding":
            g[..., 0] -= STEEP * w * BEND * np.cos(u)
        return g

    def _along_and_across(self, theta: Floats) -> tuple[Floats, Floats]:
        u, w = theta[..., 0][()], theta[..., 1][()]  # for one point, scalars: they are quicker
        return u, (w - BEND * np.sin(u) if self.shape == "winding" else w)


@dataclass(frozen=True)
class Bowl:
    """L = ½ θᵀHθ, where H holds the second derivatives."""

    H: tuple[tuple[float, ...], ...]

    @classmethod
    def of(cls, H: Floats) -> "Bowl":
        return cls(tuple(map(tuple, H.tolist())))

    def loss(self, theta: Floats) -> Data:
        return np.vecdot(theta, self.gradient(theta)) / 2

    def gradient(self, theta: Floats) -> Data:
        return theta @ np.array(self.H)

    @property
    def curvatures(self) -> Floats:
        """The least and the greatest, in any direction: the eigenvalues of H."""
        return np.linalg.eigvalsh(np.array(self.H))

    @property
    def steepest(self) -> float:
        return float(self.curvatures[-1])

    @property
    def condition_number(self) -> float:
        """κ: the greatest curvature over the least."""
        return float(self.curvatures[-1] / self.curvatures[0])


Loss = Valley | Bowl  # of points θ with shape (..., 2). The lowest loss is 0, at θ = 0


def tilted(kappa: float, degrees: float, scale: float = 1) -> tuple[Bowl, tuple[float, ...]]:
    """The straight valley times `scale`, and its start, both turned about the minimum."""
    turn = rotation(degrees)
    H = scale * turn @ np.diag([STEEP / kappa, STEEP]) @ turn.T
    return Bowl.of(H), tuple((turn @ START).tolist())


def line_bowl(x: Floats) -> Bowl:
    """The loss of the line wx + b, around its best (w, b). H = XᵀX/n, whatever the targets."""
    X = np.column_stack([x, np.ones(len(x))])
    return Bowl.of(X.T @ X / len(X))


@dataclass(frozen=True)
class Path:
    """A row for each step from 0. One that diverges may stop short."""

    theta: Floats
    loss: Floats
    gradient: Floats
    state: dict[str, Floats]  # the optimiser's memory, after the update that led to this row
    diverged: bool
    at_limit: bool  # α is exactly the stability limit: the error neither shrinks nor grows

    @property
    def arrival(self) -> int | None:
        """The step from which the loss stays below `ARRIVED`."""
        if self.diverged or self.loss[-1] >= ARRIVED:
            return None
        return int(np.flatnonzero(self.loss >= ARRIVED).max(initial=-1)) + 1

    @property
    def outcome(self) -> str:
        """How the run ended, in words."""
        if self.diverged:
            return "diverges"
        if self.arrival is not None:
            return f"takes {counted(self.arrival, 'step')}"
        limit = "is exactly at its stability limit, and " if self.at_limit else ""
        return f"{limit}ends at a loss of {scientific(self.loss[-1])}"


@cached(256)
def descend(
    surface: Loss,
    optimiser: str,
    alpha: float,
    beta: float = 0.9,
    start: tuple[float, ...] = START,
    steps: int = STEPS,
) -> Path:
    """For Adam, `beta` is β₁."""
    rule = OPTIMISERS[optimiser](alpha, beta)
    whole = list(_steps(surface, rule, start, steps))
    excess = past_limit(surface, optimiser, alpha, beta)
    run = [step for step in whole if not step.diverged]
    return Path(
        np.array([step.theta for step in run]),
        np.array([step.loss for step in run]),
        np.array([step.gradient for step in run]),
        {name: np.array([step.state[name] for step in run]) for name in rule.memory},
        bool(_diverges(excess, whole[0].loss, whole[-1].loss)),
        bool(excess == 0),
    )


def past_limit(surface: Loss, optimiser: str, alpha: Data, beta: Data) -> Data:
    """How far α is above the stability limit. Adam has none: its steps have a bounded size."""
    limit = {
        "gd": stable_below(0, surface.steepest),
        "momentum": stable_below(beta, surface.steepest),
        "nesterov": stable_below(beta, surface.steepest) / (1 + 2 * beta),
        "adam": np.inf,
    }[optimiser]
    return np.round(alpha - limit, 12)


def _diverges(excess: Floats, first_loss: Floats, last_loss: Floats) -> Bools:
    """The size of the loss cannot tell alone: near the limit, it changes very slowly."""
    return (excess > 0) & (last_loss > first_loss)


def _steps(surface: Loss, rule: nn.Optimizer, start: Data, steps: int) -> Iterator[nn.Step]:
    """`nn.descend` is told of no last step, since it would take a high loss there as divergence."""
    run = nn.descend(surface.loss, surface.gradient, start, rule, on_divergence="mark")
    return islice(run, steps + 1)


def shrinkage(alpha: Data, h: float) -> Data:
    """|1 − αh|: what one step of gradient descent leaves of the error, where the curvature is h."""
    return abs(1 - alpha * h)


def best_step(kappa: float) -> float:
    """α = 2/(h_min + h_max) shrinks both directions alike, by (κ − 1)/(κ + 1)."""
    return 2 / (STEEP / kappa + STEEP)


def effective_step(alpha: float, beta: float) -> float:
    """α (1 + β + β² + …) = α/(1 − β): momentum's step on a steady slope of 1."""
    return alpha / (1 - beta)


def stable_below(beta: Data, h: float = STEEP) -> Data:
    """Momentum converges on a curvature h if α < 2(1 + β)/h."""
    return 2 * (1 + beta) / h


def critical_beta(alpha: Data, h: float) -> Data:
    """β = (1 − √(αh))². With more, the error swings through zero; with less, it lingers."""
    return (1 - np.sqrt(alpha * h)) ** 2


def remembered_pushes(path: Path, t: int, alpha: float, beta: float) -> Data:
    """−α βᵏ g for the gradient g of k steps ago. They add up to the step from θ[t] to θ[t + 1]."""
    ages = np.arange(t, -1, -1)[:, None]
    return -alpha * beta**ages * path.gradient[: t + 1]


@cached(64)
def on_a_steady_slope(beta: float, steps: int) -> Floats:
    """The length of each of momentum's steps down L = θ, in units of α."""
    run = nn.descend(lambda theta: 0.0, np.ones_like, [0.0], nn.Momentum(1.0, beta), steps)
    return -np.diff([step.theta[0] for step in run])


def adam_averages(path: Path, beta1: float) -> tuple[Floats, Floats]:
    """m̂ and √v̂ at updates 1, 2, …: Adam's memory, corrected for having started at zero."""
    t = np.arange(1, len(path.theta))[:, None]
    m, v = path.state["m"][1:], path.state["v"][1:]
    return m / (1 - beta1**t), np.sqrt(v / (1 - nn.Adam.beta2**t))


ALPHAS, BETAS = np.arange(1, 91) / 200, np.arange(50) / 50


@dataclass(frozen=True)
class Map:
    """A row for each of `BETAS` and a column for each of `ALPHAS`."""

    progress: float
    arrival: Floats  # in steps; infinite for a run that has not arrived
    diverged: Bools

    @property
    def fastest(self) -> tuple[float, float, float]:
        """The α and β that arrive first, and when."""
        row, column = np.unravel_index(self.arrival.argmin(), self.arrival.shape)
        return ALPHAS[column], BETAS[row], self.arrival[row, column]

    @property
    def verdict(self) -> str:
        """The fastest run, and the fastest without momentum, in words."""
        (alpha, beta, steps), plain = self.fastest, self.arrival[0].min()
        if steps == np.inf:
            return "No run on the map arrives within 200 steps."
        without = f"the best takes {plain:.0f}" if plain < np.inf else "none arrives within 200"
        return (
            f"The fewest steps on the map are **{steps:.0f}**, at α = {alpha:g} and β = {beta:g}. "
            f"With β = 0, {without}."
        )


@cached()
def convergence_map(surface: Loss, optimiser: str) -> Iterator[Map]:
    """Run every pair of α and β, all at once."""
    rule = OPTIMISERS[optimiser](ALPHAS, BETAS[:, None])
    excess = past_limit(surface, optimiser, ALPHAS, BETAS[:, None])
    first_loss, last_above = surface.loss(np.array(START)), np.zeros(rule.runs)
    for step in _steps(surface, rule, START, STEPS):
        last_above[step.loss >= ARRIVED] = step.t
        if step.t % 20 and not step.diverged.all():
            continue
        arrival = np.where(last_above < step.t, last_above + 1, np.inf)
        yield Map(step.t / STEPS, arrival, _diverges(excess, first_loss, step.loss))
