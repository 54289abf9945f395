"""Experiments on least squares: its cost, descent on that cost, its likelihood, and overfitting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mllib import datasets
from mllib.arrays import Data, Floats
from mllib.cache import cached
from mllib.course.common.noise import noise_error
from mllib.course.regression import matrix_form
from mllib.datasets import HELD_OUT_SEED
from mllib.datasets.dataset import Dataset, synthetic
from mllib.lesson import Edits
from mllib.linear import LinearRegression, Ridge
from mllib.metrics import mean_squared_error
from mllib.numerics.design import with_intercept
from mllib.numerics.path import Path

DEGREES = tuple(range(1, 13))
PENALTIES = (1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
NEAR_ENOUGH = 1e-3  # of the cost that there was to lose


def line_points(n: int, noise: float, seed: int, edits: Edits | None = None) -> Floats:
    """Rows (x, y), where y = 1 + 0.6x + noise and x is spread over [−2, 4]."""
    rng = np.random.default_rng(seed)
    x = -2 + 6 * (np.arange(n) + rng.uniform(0.2, 0.8, n)) / n
    points = np.column_stack([x, 1 + 0.6 * x + noise * rng.standard_normal(n)])
    return points if edits is None else edits.move(points)


@cached(64)
def noisy_line(n: int, noise: float, seed: int, edits: Edits | None = None) -> Dataset:
    """`line_points`, as a data set that has one best line."""
    points = line_points(n, noise, seed, edits)
    if np.ptp(points[:, 0]) < 0.01:
        raise ValueError("The points all share one x, so no slope is best. Drag one sideways.")
    return synthetic(points[:, :1], points[:, 1], lambda X: 1 + 0.6 * X[:, 0], (-4, 6))


def hypothesis(theta: Data, x: Floats) -> Floats:
    """h(x) = θ₀ + θ₁x."""
    return theta[0] + theta[1] * x


def cost(theta: Data, x: Floats, y: Floats) -> float:
    """J(θ) = 1/(2n) Σᵢ (h(xᵢ) − yᵢ)²: half the mean area of the squares."""
    residuals = hypothesis(theta, x) - y
    return float(np.mean(residuals**2) / 2)


def gradient(theta: Data, x: Floats, y: Floats) -> tuple[float, float]:
    """How fast J rises with θ₀ and with θ₁: the means of h(xᵢ) − yᵢ and of (h(xᵢ) − yᵢ) xᵢ."""
    residuals = hypothesis(theta, x) - y
    return residuals.mean(), (residuals * x).mean()


def parameters(model: Data) -> Floats:
    """A fitted linear model's θ, with the intercept first."""
    return np.append(model.intercept_, model.coef_)


@dataclass(frozen=True, eq=False)
class Bowl:
    """The shape of J for a line: J(θ) = least + ½ (θ − best)ᵀ H (θ − best), with H = XᵀX/n."""

    best: Floats
    least: float
    curvatures: Floats  # H's eigenvalues, the smaller first
    directions: Floats  # its eigenvectors, in columns

    @classmethod
    def around(cls, model: LinearRegression, data: Dataset) -> Self:
        """The bowl whose lowest point is this least-squares fit to the data."""
        best, X = parameters(model), with_intercept(data.X)
        return cls(best, matrix_form.cost(best, X, data.y), *np.linalg.eigh(X.T @ X / len(X)))

    @property
    def largest_step(self) -> float:
        """Batch descent diverges once α passes 2/λ_max."""
        return float(2 / self.curvatures[-1])

    @property
    def best_step(self) -> float:
        """α = 2/(λ_max + λ_min) shrinks the error in both directions alike."""
        return float(2 / self.curvatures.sum())

    @property
    def condition_number(self) -> float:
        """κ = λ_max/λ_min."""
        return float(self.curvatures[-1] / self.curvatures[0])


@cached(64)
def bowl(data: Dataset) -> Bowl:
    return Bowl.around(LinearRegression().fit(*data), data)


@cached(64)
def descend(
    data: Dataset, start: tuple[float, float], alpha: float, passes: int, rows: int | None = None
) -> Path:
    """Gradient descent that reads `rows` points in each step. A diverging path ends early."""
    model = LinearRegression(
        solver="gd",
        learning_rate=alpha,
        batch_size=rows,
        max_iter=passes,
        tol=0,
        on_divergence="keep",
        random_state=0,
    )
    return model.fit(*data, intercept_init=start[0], coef_init=start[1]).path_


@cached(64)
def in_other_units(data: Dataset, mean: float, spread: float) -> Dataset:
    """The same points, with x shifted and stretched to this mean and standard deviation."""
    return replace(data, X=mean + spread * (data.X - data.X.mean()) / data.X.std(), rule=None)


def steps_in_theory(kappa: Data) -> Floats:
    """At the best α, each step multiplies J − least by ((κ − 1)/(κ + 1))²."""
    shrinkage = np.maximum(((kappa - 1) / (kappa + 1)) ** 2, NEAR_ENOUGH)
    return np.log(NEAR_ENOUGH) / np.log(shrinkage)


def fastest_descent(data: Dataset) -> Floats:
    """θ − best at each step with the best constant α, until 99.9% of J − least has gone."""
    shape = bowl(data)
    start, steps = shape.best + np.array([-2.6, 0.6]), int(2 * shape.condition_number) + 5
    path = matrix_form.batch_descent(start, with_intercept(data.X), data.y, shape.best_step, steps)
    errors = path - shape.best
    excess = (errors @ shape.directions) ** 2 @ shape.curvatures / 2
    return errors[: np.argmax(excess <= NEAR_ENOUGH * excess[0]) + 1]


def gaussian_loss(residuals: Floats, sigma: float) -> Floats:
    """−log p(r) = r²/2σ² + log(σ√2π)."""
    return residuals**2 / (2 * sigma**2) + np.log(sigma * np.sqrt(2 * np.pi))


def laplace_loss(residuals: Floats, sigma: float) -> Floats:
    """−log p(r) = |r|/σ + log 2σ."""
    return np.abs(residuals) / sigma + np.log(2 * sigma)


def powers(X: Floats, degree: int) -> Floats:
    """The columns u, u², …, u^degree, where u = 2x − 1 runs from −1 to 1."""
    return (2.0 * X - 1).repeat(degree, axis=1).cumprod(axis=1)


@cached(64)
def sine_samples(n: int, seed: int) -> tuple[Dataset, Dataset]:
    """n training points, and 200 more for validation."""
    return datasets.sine(n, seed=seed), datasets.sine(200, seed=HELD_OUT_SEED + seed)


@cached(512)
def polynomial_errors(n: int, seed: int, degree: int, penalty: float) -> tuple[float, float]:
    """Mean squared error on the training points, and on the validation points."""
    training, validation = ((powers(X, degree), y) for X, y in sine_samples(n, seed))
    model = Ridge(alpha=penalty).fit(*training)
    seen, unseen = (mean_squared_error(y, model.predict(X)) for X, y in (training, validation))
    return seen, unseen


def diagnosis(n: int, seed: int, degree: int, penalty: float) -> str | None:
    """Whether a curve "fits well", "overfits" or "underfits", or None where the signs disagree.

    A poor curve overfits if it fits its training points well, and far better than new ones, and
    the best cure is a lower degree or a stronger penalty. It underfits if even its training error
    is above the noise, and the best cure is a higher degree or a weaker penalty.
    """
    noise = noise_error(sine_samples(n, seed)[1])
    seen, unseen = polynomial_errors(n, seed, degree, penalty)
    if unseen < 1.5 * noise:
        return "fits well"
    settings = [(k, penalty) for k in DEGREES] + [(degree, p) for p in PENALTIES]
    k, p = min(settings, key=lambda setting: polynomial_errors(n, seed, *setting)[1])
    if (k < degree or p > penalty) and seen < 1.5 * noise and unseen > 1.5 * seen:
        return "overfits"
    return "underfits" if (k > degree or p < penalty) and seen > noise else None


@dataclass(frozen=True)
class ErrorCurves:
    """Each array is (samples, settings, 2): the training error, then the validation error."""

    by_degree: Floats
    by_penalty: Floats
    progress: float


@cached()
def error_curves(
    n: int, seeds: Sequence[int], degree: int, penalty: float
) -> Iterator[ErrorCurves]:
    """Vary the degree at this penalty, and the penalty at this degree, on one sample a seed."""
    by_degree, by_penalty = [], []
    for seed in seeds:
        by_degree.append([polynomial_errors(n, seed, k, penalty) for k in DEGREES])
        by_penalty.append([polynomial_errors(n, seed, degree, p) for p in PENALTIES])
        yield ErrorCurves(np.array(by_degree), np.array(by_penalty), len(by_degree) / len(seeds))
