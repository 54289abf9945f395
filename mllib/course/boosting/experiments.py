"""Gradient boosting's settings: when to stop, how deep to grow, which loss, and what it removes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mllib import datasets
from mllib.arrays import Array, Data, Floats
from mllib.cache import cached
from mllib.course.common import variance
from mllib.course.common.rounds import FIRST_ROUNDS, TEST_SEED, VALIDATION_SEED, sample
from mllib.datasets import Dataset
from mllib.datasets.dataset import grid
from mllib.ensembles import ErrorCurve, GradientBoostingRegressor
from mllib.ensembles.losses import Leaves, LogisticLoss, Loss, MultinomialLoss
from mllib.numerics.special import one_hot

# Their mean is 2, and the first stump predicts a residual of 2.4 for the last two.
SIX_POINTS = np.array([(1, 0.4), (2, 0.6), (3, 1.4), (4, 0.8), (5, 4.0), (6, 4.8)])
LOGISTIC = LogisticLoss()
SIDE = 30  # of the grid on which an interaction is drawn


def before_and_after(model: GradientBoostingRegressor, X: Data, t: int) -> tuple[Floats, Floats]:
    """F before round t, and after it."""
    F = model.staged_scores(X, max(t - 2, 0), t)
    return (F[0] if t > 1 else np.full(len(X), model.initial_score_[0])), F[-1]


def friedman_samples(seed: int) -> dict[str, Dataset]:
    """300 rows to fit, 200 to choose a round with, and 1,000 to judge that choice."""
    return {
        "train": sample("friedman", 300, 1, seed),
        "Validation": sample("friedman", 200, 1, VALIDATION_SEED + seed),
        "Test": sample("friedman", 1000, 1, TEST_SEED),
    }


def early_stop(validation: Floats, patience: int) -> tuple[int, int]:
    """Stop after `patience` rounds with no new best. The round to keep, and the last run."""
    best = 0
    for t, error in enumerate(validation):
        if error < validation[best]:
            best = t
        if t - best >= patience:
            break
    return best + 1, t + 1


def mixed_difference(F: Floats) -> float:
    """E|F(a, b) − F(a, b′) − F(a′, b) + F(a′, b′)|, from F at those four corners of each row."""
    ab, ab2, a2b, a2b2 = F.reshape(4, -1)
    return float(np.abs(ab - ab2 - a2b + a2b2).mean())


def interaction(F: Floats) -> Floats:
    """F on a square grid, less the best sum of a function of x₁ and a function of x₂."""
    F = F.reshape(SIDE, SIDE)
    return F - F.mean(axis=0) - F.mean(axis=1, keepdims=True) + F.mean()


@cached()
def interaction_probes() -> dict[str, Dataset]:
    """Noiseless Friedman rows: "Corners" for `mixed_difference`, and "Slice" for `interaction`."""
    rows, others = (datasets.friedman(250, seed=TEST_SEED + k) for k in (1, 2))
    corners = np.tile(rows.X, (2, 2, 1, 1))
    corners[1, :, :, 0], corners[:, 1, :, 1] = others.X[:, 0], others.X[:, 1]
    plane = np.full((SIDE, SIDE, 10), 0.5)
    plane[..., 0], plane[..., 1] = np.meshgrid(*grid(rows.bounds[:2], SIDE))
    return {"Corners": noiseless(rows, corners), "Slice": noiseless(rows, plane)}


def noiseless(like: Dataset, X: Floats) -> Dataset:
    """The true function behind a data set, at other points."""
    X = X.reshape(-1, like.X.shape[1])
    return replace(like, X=X, y=like.truth(X), flipped=np.zeros(len(X), dtype=bool))


@cached()
def true_sine() -> Dataset:
    return noiseless(datasets.sine(), np.linspace(0, 1, 400))


@cached()
def overlapping_groups(n: int, groups: int, seed: int) -> Dataset:
    """Widely spread `blobs`, with bounds that hold every point."""
    data = datasets.blobs(n, 1.8, seed, groups=groups)
    return replace(data, bounds=np.sign(data.bounds) * np.ceil(np.abs(data.X).max() + 0.2))


def leaf_value(y: Floats, F: Floats, l2: float, loss: Loss = LOGISTIC) -> float:
    """γ for one leaf that holds all these rows."""
    together = Leaves(np.zeros(len(y), dtype=np.intp), np.ones(len(y)), 1)
    return float(loss.leaf_values(y, F, loss.residual(y, F), together, l2)[0])


@dataclass(frozen=True)
class Leaf:
    """Rows that share a leaf and a score F, under logistic loss with the penalty ½λγ²."""

    y: Floats
    F: float
    l2: float

    def loss(self, gamma: Floats) -> Floats:
        """After adding each γ to the score."""
        each = LOGISTIC(self.y, self.F + gamma[:, None])
        return each.sum(axis=1) + self.l2 * gamma**2 / 2

    @property
    def r(self) -> Floats:
        return LOGISTIC.residual(self.y, np.full(len(self.y), self.F))

    @property
    def curvature(self) -> float:
        """Σp(1 − p)."""
        p = self.y - self.r
        return float(p @ (1 - p))

    def parabola(self, gamma: Floats) -> Floats:
        """The quadratic with the loss's value, slope and curvature at γ = 0."""
        bend = (self.curvature + self.l2) * gamma**2 / 2
        return self.loss(np.zeros(1)) - self.r.sum() * gamma + bend

    @property
    def newton_step(self) -> float:
        return leaf_value(self.y, np.full(len(self.y), self.F), self.l2)


class LogLossCurve(ErrorCurve):
    """A classifier's mean log loss after each round."""

    def measure(self, F: Floats, y: Array) -> Floats:
        F = np.ascontiguousarray(np.moveaxis(F, 2, 0))  # a loss wants the classes first
        if len(F) == 1:
            return LOGISTIC(y, F[0]).mean(axis=1)
        return MultinomialLoss()(one_hot(y, len(F)).T[:, None], F).mean(axis=1)


@dataclass(frozen=True)
class Parts:
    """After each round."""

    progress: float
    bias2: Floats
    variance: Floats


@cached()
def boosted_parts(nu: float, depth: int, T: int, R: int, seed: int = 0) -> Iterator[Parts]:
    """Boost on each of the R training sets that `variance.forest_variance` uses."""
    X, truth = variance.probes("friedman10")
    model = GradientBoostingRegressor(n_estimators=T, learning_rate=nu, max_depth=depth)
    sets = [data for _, data in variance.training_sets("friedman10", 200, R, seed)]

    few = replace(model, n_estimators=FIRST_ROUNDS)
    rough = np.array([few.fit(data.X, data.y).staged_scores(X) for data in sets[:2]])
    parts = variance.bias_and_variance(rough, truth)
    yield Parts(0, *parts)

    staged: list[Floats] = []
    for data in sets:
        for step in model.fit_rounds(data.X, data.y):
            if step.number % 20 == 0:
                yield Parts(len(staged) / R, *parts)
        staged.append(model.staged_scores(X))
        if len(staged) > 1:
            parts = variance.bias_and_variance(np.array(staged), truth)
    yield Parts(1, *parts)
