"""Gaussian classes in the plane, naive Bayes against logistic regression, and digits."""

import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from mllib import datasets
from mllib.arrays import Bools, Floats, Ints
from mllib.cache import cached
from mllib.course.common.sweep import Sweep, sweep
from mllib.datasets import HELD_OUT_SEED, Dataset
from mllib.datasets.dataset import rotation
from mllib.errors import ConvergenceWarning
from mllib.generative import (
    BernoulliNB,
    GaussianNB,
    LinearDiscriminantAnalysis,
    QuadraticDiscriminantAnalysis,
)
from mllib.lesson import Edits
from mllib.linear import LogisticRegression
from mllib.numerics.gaussian import SingularCovarianceError, draw_gaussians

# Few rows can be separated, so that logistic regression has no optimum. The lesson says so.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module=__name__)

GaussianModel = LinearDiscriminantAnalysis | QuadraticDiscriminantAnalysis | GaussianNB

BOUNDS = np.array([[-5.0, 5], [-5, 5]])
# For each class: its mean, its standard deviations along its own axes, and their angle.
CLOUDS = {
    "crossed": [((-1.4, -0.6), (1.4, 0.5), 55), ((1.4, 0.6), (1.3, 0.55), -35)],
    "parallel": [((-1.1, 0.3), (1.5, 0.5), 45), ((1.1, -0.3), (1.5, 0.5), 45)],
    "inside": [((0, 0), (1.7, 1.6), 0), ((0.6, 0.3), (0.6, 0.4), 30)],
}


def clouds(shape: str, n: int, seed: int, edits: Edits | None = None) -> Dataset:
    """n points from two Gaussians, half from each, after any edits by hand."""
    X: Floats = np.random.default_rng(seed).normal(size=(n, 2))
    y = np.arange(n) % 2
    for k, (mean, deviations, angle) in enumerate(CLOUDS[shape]):
        X[y == k] = X[y == k] * deviations @ rotation(angle).T + mean
    if edits:
        X, y = edits.move(X), np.minimum(edits.label(y), 1)
    return Dataset(
        X=X,
        y=y,
        bounds=BOUNDS,
        flipped=np.zeros(len(y), dtype=bool),
        feature_names=("x₁", "x₂"),
        class_names=("class 0", "class 1"),
    )


def class_gaussians(model: GaussianModel) -> tuple[Floats, Floats, Floats]:
    """A fitted classifier's priors, means and covariances, (2, 2, 2)."""
    if isinstance(model, GaussianNB):
        return model.class_prior_, model.theta_, model.var_[:, None] * np.eye(2)
    return model.priors_, model.means_, np.broadcast_to(model.covariance_, (2, 2, 2))


def new_points(model: GaussianModel, n: int, seed: int) -> tuple[Floats, Ints]:
    """Draw each class from the prior, and then each point from its class's Gaussian."""
    rng, (priors, means, covariances) = np.random.default_rng(seed), class_gaussians(model)
    y = rng.choice(2, n, p=priors)
    return draw_gaussians(means, covariances, y, rng), y


def fit_gaussians(data: Dataset, covariance: str, prior: float | None = None) -> GaussianModel:
    """`covariance` is shared, separate or diagonal. With no `prior`, φ is the share of class 1."""
    if len(set(data.y)) < 2:
        raise ValueError("Each class needs some points. Raise n, or let the pointer add some.")
    kind: Any = {
        "shared": LinearDiscriminantAnalysis,
        "separate": QuadraticDiscriminantAnalysis,
        "diagonal": GaussianNB,
    }[covariance]
    with suppress(SingularCovarianceError):
        model: GaussianModel = kind(priors=None if prior is None else [1 - prior, prior]).fit(*data)
        if np.linalg.eigvalsh(class_gaussians(model)[2]).min() > 1e-6:
            return model
    raise ValueError(
        "The covariance is singular: the points of a class lie on one line, so its Gaussian has "
        "no width. Add more points, or move one."
    )


def log_odds(model: Any, X: Floats) -> Floats:
    """log p(y = 1 | x) − log p(y = 0 | x)."""
    if isinstance(model, GaussianNB):
        return np.diff(model.predict_joint_log_proba(X))[:, 0]
    return np.asarray(model.decision_function(X))


def logistic_parameters(prior: float, means: Floats, covariance: Floats) -> tuple[Floats, float]:
    """The θ and θ₀ for which a shared covariance gives p(y = 1 | x) = σ(θᵀx + θ₀)."""
    theta = np.linalg.solve(covariance, means[1] - means[0])
    return theta, math.log(prior / (1 - prior)) - float(theta @ (means[0] + means[1])) / 2


def conic(model: GaussianModel) -> str:
    """The boundary's shape, which follows from the quadratic term, xᵀ(Σ₀⁻¹ − Σ₁⁻¹)x / 2."""
    first, second = np.linalg.inv(class_gaussians(model)[2])
    return "an ellipse" if np.linalg.det(first - second) > 0 else "a hyperbola"


FEATURES, SHIFT, REPEATS = 10, 0.6, 30
SIZES = (20, 30, 50, 100, 200, 500, 1000, 2000)
TEST_ROWS = 3000


def shifted(n: int, seed: int, copies: int = 0, outlier: float = 0) -> tuple[Floats, Ints]:
    """Ten independent features, each 0.6 higher in class 1, and then copies of the first.

    `outlier` is added to every feature of one row of class 1.
    """
    y = np.arange(n) % 2
    X = np.random.default_rng(seed).normal(size=(n, FEATURES)) + SHIFT * (y[:, None] - 0.5)
    X[1] += outlier
    return np.column_stack([X, *[X[:, 0]] * copies]), y


@cached(1)
def true_boundary_error() -> float:
    """The test error of the best classifier, which asks whether the features' sum is above 0."""
    X, y = shifted(TEST_ROWS, HELD_OUT_SEED)
    return float(np.mean((X.sum(axis=1) > 0) != y))


def weight_shares(model: Any, copies: int) -> Floats:
    """Each feature's share of the slope of the log-odds at 0. Copies count with their original."""
    steps = np.eye(FEATURES)[:, [*range(FEATURES), *[0] * copies]]
    slopes = np.abs(log_odds(model, steps) - log_odds(model, -steps))
    return np.asarray(slopes / slopes.sum())


@cached()
def rivals(copies: int, outlier: float) -> Iterator[Sweep]:
    """Fit naive Bayes and logistic regression to many training sets of each size."""
    test_X, test_y = shifted(TEST_ROWS, HELD_OUT_SEED, copies)

    def measure(size_and_seed: tuple[int, int]) -> list[list[float]]:
        X, y = shifted(*size_and_seed, copies, outlier)
        models = GaussianNB().fit(X, y), LogisticRegression(C=np.inf).fit(X, y)
        return [[1 - m.score(test_X, test_y), *weight_shares(m, copies)] for m in models]

    return sweep(measure, list(product(SIZES, range(REPEATS))))


def averages(study: Sweep) -> tuple[Floats, Floats]:
    """For each finished size and each model: its mean test error, and its mean `weight_shares`."""
    done = len(study.values) // REPEATS
    means = study.values[: done * REPEATS].reshape(done, REPEATS, 2, 1 + FEATURES).mean(axis=1)
    return means[..., 0], means[..., 1:]


digits = cached(1)(datasets.digits)


@cached(20)
def digit_rows(seed: int) -> tuple[Floats, Ints]:
    """The digits in a random order in which each ten rows hold one of each, until one runs out."""
    X, y = digits()
    order = np.random.default_rng(seed).permutation(len(y))
    rank = np.cumsum(y[order, None] == np.arange(10), axis=0)[np.arange(len(y)), y[order]]
    order = order[np.lexsort((y[order], rank))]
    return X[order], y[order]


def new_digit(model: BernoulliNB, digit: int, seed: int) -> Bools:
    """Switch each pixel on with its probability for this digit, whatever the other pixels do."""
    phi = np.exp(model.feature_log_prob_[digit])
    return np.random.default_rng(seed).random(len(phi)) < phi
