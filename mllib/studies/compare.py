"""Nine models on one problem, what choosing among them does to a score, and awkward features."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mllib import datasets
from mllib.arrays import Array, Bools, Data, Floats, Ints
from mllib.base import Classifier
from mllib.datasets import Dataset
from mllib.datasets.dataset import rotation, synthetic
from mllib.datasets.draws import Draws
from mllib.ensembles import GradientBoostingClassifier, RandomForestClassifier
from mllib.linear import LogisticRegression
from mllib.nn import MLPClassifier
from mllib.preprocessing import StandardScaler
from mllib.studies.sharing import cached, resumable
from mllib.trees import DecisionTreeClassifier

FRESH_SEED = 1000  # far from any seed that a learner can pick
VALIDATION_SIZES = (20, 30, 50, 80, 120, 200, 300)
TEST_SIZE = 1000


@dataclass(eq=False, repr=False)
class Standardised(Classifier):
    """A model on standardised features and, with `product`, the product of the first two."""

    model: Any
    product: bool = False

    def fit(self, X: Data, y: Data) -> Self:
        self.scaler_ = StandardScaler().fit(X)
        self.classes_ = self.model.fit(self.features(X), y).classes_
        return self

    def features(self, X: Data) -> Floats:
        Z = self.scaler_.transform(X)
        return np.column_stack([Z, Z[:, 0] * Z[:, 1]]) if self.product else Z

    def predict_proba(self, X: Data) -> Floats:
        return np.asarray(self.model.predict_proba(self.features(X)))

    def predict(self, X: Data) -> Array:
        return np.asarray(self.model.predict(self.features(X)))


def candidates(product: bool = False) -> dict[str, Any]:
    """Unfitted, and simplest first. A tree that may never split predicts the commonest class."""
    network = MLPClassifier((16,), solver="lbfgs", alpha=0.3, max_iter=40, random_state=0)
    return {
        "Majority": DecisionTreeClassifier(min_samples_split=10**9),
        "Logistic": Standardised(LogisticRegression(), product),
        **{f"Tree {depth}": DecisionTreeClassifier(max_depth=depth) for depth in (1, 2, 4, 8)},
        "Forest": RandomForestClassifier(21, max_features=1, random_state=0),
        "Boosting": GradientBoostingClassifier(n_estimators=30, learning_rate=0.3, max_depth=3),
        "Network": Standardised(network),
    }


NAMES = tuple(candidates())


@cached(144)
def entrant(
    name: str, data: Dataset, held_out: Dataset, product: bool = False
) -> tuple[Any, float, float]:
    """One of the candidates, fitted, with its training and its validation accuracy."""
    model = candidates(product)[name].fit(data.X, data.y)
    return model, model.score(data.X, data.y), model.score(held_out.X, held_out.y)


def standard_error(accuracy: Data, n: int) -> Data:
    """√(p(1 − p)/n): how far an accuracy measured on n points typically is from the true p."""
    return np.sqrt(accuracy * (1 - accuracy) / n)


def winner(validation: Floats) -> Ints:
    """The model with the best validation score, along the first axis. A tie goes to the simpler."""
    best: Ints = validation.argmax(axis=0)
    return best


@dataclass(frozen=True)
class Trial:
    """Whether each model so far is right on each fresh point. The last TEST_SIZE are the test."""

    progress: float
    right: Bools  # (models, points)

    def validation(self, size: int) -> Floats:
        return np.asarray(self.right[:, :size].mean(axis=1))

    @property
    def test(self) -> Floats:
        return np.asarray(self.right[:, -TEST_SIZE:].mean(axis=1))


@resumable(256)
def trial(noise: float, seed: int = 0) -> Iterator[Trial]:
    """Fit every candidate to 80 points of the quadrants."""
    X, y = datasets.quadrants(80, noise, seed)
    fresh = datasets.quadrants(max(VALIDATION_SIZES) + TEST_SIZE, noise, FRESH_SEED + seed)
    right = []
    for model in candidates().values():
        right.append(model.fit(X, y).predict(fresh.X) == fresh.y)
        yield Trial(len(right) / len(NAMES), np.array(right))


@dataclass(frozen=True)
class Flattery:
    """Validation and test accuracy, stacked: shape (2, validation sizes, repeats so far)."""

    progress: float
    chosen: Floats  # of whichever model won on validation
    fixed: Floats  # of the forest, named beforehand


def deal(right: Bools, deals: int, rng: np.random.Generator) -> Floats:
    """Share one trial's fresh points out between validation and test, again and again.

    Gives both accuracies of every model, as (2, models, validation sizes, deals).
    """
    sizes = np.array(VALIDATION_SIZES)
    dealt = rng.random((right.shape[1], deals)).argsort(axis=0)[: sizes[-1]]
    hits = right[:, dealt].cumsum(axis=1)  # (models, validation points so far, deals)
    validation = hits[:, sizes - 1] / sizes[:, None]
    test = (right.sum(axis=1)[:, None, None] - hits[:, -1:]) / TEST_SIZE
    return np.array(np.broadcast_arrays(validation, test))


@resumable()
def flattery(noise: float, trials: int, deals: int, seed: int = 0) -> Iterator[Flattery]:
    """Choose on validation `deals` times for each of several training sets."""
    rng = np.random.default_rng(seed)
    chosen, fixed = np.empty((2, 2, len(VALIDATION_SIZES), 0))
    for done in range(trials):
        for record in trial(noise, seed * trials + done):
            yield Flattery((done + record.progress) / (trials + 1), chosen, fixed)
        scores = deal(record.right, deals, rng)
        won = np.take_along_axis(scores, winner(scores[0])[None, None], axis=1)[:, 0]
        chosen, fixed = (
            np.dstack([chosen, won]),
            np.dstack([fixed, scores[:, NAMES.index("Forest")]]),
        )
    yield Flattery(1, chosen, fixed)


def gap(scores: Floats) -> Floats:
    """Validation minus test accuracy, in percentage points."""
    validation, test = scores
    return np.asarray(100 * (validation - test))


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


def disguise(X: Floats, scale: float, padding: int, seed: int | None = None) -> Floats:
    """Multiply x₂ by `scale`, and add columns of noise as wide as x₁ or, with no seed, of zeros."""
    noise = np.zeros((padding, len(X)))
    if seed is not None:
        noise = np.random.default_rng(seed).normal(0, 0.5, noise.shape)
    return np.column_stack([X * [1, scale], noise.T])


@cached(128)
def rival(
    name: str, region: str, seed: int, angle: float, scale: float, padding: int, standardise: bool
) -> tuple[Any, float]:
    """The "Forest" or the "Network", fitted to 150 disguised points, and its test accuracy."""
    (X, y), test = disc(region, 150, seed, angle), disc(region, TEST_SIZE, FRESH_SEED, angle)
    model: Any = RandomForestClassifier(30, random_state=0)
    if name == "Network":
        model = MLPClassifier((16,), solver="lbfgs", alpha=0.01, max_iter=80, random_state=0)
    model = (Standardised(model) if standardise else model).fit(
        disguise(X, scale, padding, seed), y
    )
    return model, model.score(disguise(test.X, scale, padding, FRESH_SEED), test.y)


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


@resumable()
def robustness(region: str, change: str, standardise: bool, seeds: int) -> Iterator[Robustness]:
    """One of the CHANGES at each of its amounts, with the other two left at rest."""
    amounts, names = CHANGES[change], ("Forest", "Network")
    accuracy = np.full((seeds, len(amounts), len(names)), np.nan)
    for done, (seed, k, model) in enumerate(np.ndindex(accuracy.shape), start=1):
        settings = {name: values[0] for name, values in CHANGES.items()} | {change: amounts[k]}
        angle, scale, padding = settings.values()
        accuracy[seed, k, model] = rival(
            names[model], region, seed, angle, scale, padding, standardise
        )[1]
        by_model = dict(zip(names, np.moveaxis(accuracy.copy(), -1, 0), strict=True))
        yield Robustness(done / accuracy.size, by_model)
