"""A forest against a network, as the features are rotated, rescaled or padded with noise."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.cache import cached
from mllib.course.compare.experiments import TEST_SIZE, BudgetedNetwork
from mllib.datasets import HELD_OUT_SEED, Dataset
from mllib.datasets.dataset import rotation, synthetic
from mllib.datasets.draws import Draws
from mllib.ensembles import RandomForestClassifier
from mllib.pipeline import make_pipeline
from mllib.preprocessing import StandardScaler

# Each region is half of the unit disc, and its edges run along the axes.
REGIONS: dict[str, Callable[[Floats], Bools]] = {
    "square": lambda X: np.abs(X).max(axis=1) < np.sqrt(np.pi / 8),
    "stripe": lambda X: np.abs(X[:, 0]) < 0.404,
    "quadrants": lambda X: X[:, 0] * X[:, 1] < 0,
}
CHANGES: dict[str, tuple[int, ...]] = {
    "angle": (0, 15, 30, 45),
    "scale": (1, 10, 100, 1000),
    "padding": (0, 5, 10, 20),
}


@cached()
def disc(region: str, n: int, seed: int, angle: float = 0) -> Dataset:
    """Even points in the unit disc, of class 1 inside the region, all turned by `angle`."""
    draw = Draws(n, seed)
    radius, theta = np.sqrt(draw.uniform()), draw.uniform(0, 2 * np.pi)
    X = radius[:, None] * np.column_stack([np.cos(theta), np.sin(theta)])

    def rule(points: Floats) -> Ints:
        return REGIONS[region](points @ rotation(angle)).astype(np.intp)

    turned = X @ rotation(angle).T
    return synthetic(turned, rule(turned), rule, (-1.05, 1.05), classes=2)


class Transform(NamedTuple):
    angle: float = 0  # `disc` turns the points, so that its true boundary turns with them
    scale: float = 1
    padding: int = 0

    def apply(self, X: Floats, seed: int | None = None) -> Floats:
        """Multiply x₂ by `scale`, and add columns of noise as wide as x₁ (of zeros, if no seed)."""
        noise = np.zeros((self.padding, len(X)))
        if seed is not None:
            noise = np.random.default_rng(seed).normal(0, 0.5, noise.shape)
        return np.column_stack([X * [1, self.scale], noise.T])


@dataclass(frozen=True)
class Fits:
    progress: float
    models: dict[str, Any]
    accuracy: dict[str, float]  # on the test set


@cached(64)
def forest_and_network(
    region: str, seed: int, transform: Transform, standardise: bool
) -> Iterator[Fits]:
    """Fit each to the same 150 transformed points."""
    X, y = disc(region, 150, seed, transform.angle)
    X_test, y_test = disc(region, TEST_SIZE, HELD_OUT_SEED, transform.angle)
    X, X_test = transform.apply(X, seed), transform.apply(X_test, HELD_OUT_SEED)
    unfitted: dict[str, Any] = {
        "Forest": RandomForestClassifier(30, random_state=0),
        "Network": BudgetedNetwork((16,), solver="lbfgs", alpha=0.01, max_iter=80, random_state=0),
    }
    models, accuracy = {}, {}
    for name, model in unfitted.items():
        models[name] = (make_pipeline(StandardScaler(), model) if standardise else model).fit(X, y)
        accuracy[name] = models[name].score(X_test, y_test)
        yield Fits(len(models) / 2, dict(models), dict(accuracy))


@dataclass(frozen=True)
class Robustness:
    progress: float
    accuracy: dict[str, Floats]  # by model: (seeds, amounts), and NaN until measured

    @property
    def means(self) -> dict[str, Floats]:
        return {
            name: np.ma.masked_invalid(runs).mean(axis=0).filled(np.nan)
            for name, runs in self.accuracy.items()
        }


@cached()
def robustness(region: str, change: str, standardise: bool, seeds: int) -> Iterator[Robustness]:
    """One of the CHANGES at each of its amounts, with the other two left at rest."""
    amounts = CHANGES[change]
    accuracy = {name: np.full((seeds, len(amounts)), np.nan) for name in ("Forest", "Network")}
    for done, (seed, k) in enumerate(np.ndindex(seeds, len(amounts))):
        transform = Transform(**{change: amounts[k]})
        for fits in forest_and_network(region, seed, transform, standardise):
            for name, score in fits.accuracy.items():
                accuracy[name][seed, k] = score
            so_far = {name: runs.copy() for name, runs in accuracy.items()}
            yield Robustness((done + fits.progress) / (seeds * len(amounts)), so_far)
