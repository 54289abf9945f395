"""Experiments on the error on new data: its parts, how it falls with n, and how to estimate it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from mllib import datasets
from mllib.arrays import Floats, Ints
from mllib.cache import cached
from mllib.course.common.sweep import Sweep, sweep
from mllib.datasets import HELD_OUT_SEED, Dataset
from mllib.feature_selection import SelectKBest
from mllib.linear import LinearRegression, LogisticRegression, Ridge
from mllib.linear.least_squares import normal_equation, pseudo_inverse
from mllib.model_selection import cross_val_score, learning_curve
from mllib.model_selection.folds import k_fold_indices
from mllib.model_selection.rows import Split
from mllib.neighbors import KNeighborsRegressor
from mllib.pipeline import make_pipeline
from mllib.preprocessing import PolynomialFeatures

GRID = (np.arange(100)[:, None] + 0.5) / 100  # where fitted curves are drawn and compared
TRUTH = datasets.sine().truth(GRID)
NEIGHBOURS = (20, 16, 12, 9, 7, 5, 4, 3, 2, 1)  # k at each level of flexibility
SIZES = (12, 16, 20, 30, 50, 80, 120, 200, 400)
ROWS, NOISE = 30, 0.3  # of a data set that is cut into folds
METHODS = {"Hold-out": 1, "2-fold": 2, "5-fold": 5, "10-fold": 10, "Leave-one-out": ROWS}
WIDTHS = (2, 5, 10, 15, 20, 25, 30, 35, 38, 40, 42, 45, 50, 60, 80, 120, 200, 400)
CANDIDATES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)


@cached(256)
def training_set(n: int, noise: float, seed: int, repeat: int) -> Dataset:
    return datasets.sine(n, noise, 1000 * seed + repeat)


@cached(256)
def even_set(n: int, noise: float, seed: int, repeat: int) -> Dataset:
    """A training set with one random x in each of n equal intervals.

    Independent x's now and then leave a wide gap. One wild fit then decides the whole average.
    """
    data = training_set(n, noise, seed, repeat)
    X = (np.arange(n)[:, None] + data.X) / n
    return replace(data, X=X, y=data.y - data.truth(data.X) + data.truth(X))


def make_model(kind: str, flexibility: int) -> Any:
    if kind == "neighbours":
        return KNeighborsRegressor(NEIGHBOURS[flexibility])
    return make_pipeline(PolynomialFeatures(flexibility), LinearRegression())


def error_parts(curves: Floats, truth: Floats, noise: float) -> tuple[float, float, float]:
    """Bias², variance and the expected test error, from a row of predictions per training set."""
    average = curves.mean(axis=0)
    bias2 = np.mean((average - truth) ** 2)
    variance = np.mean((curves - average) ** 2)
    error = np.mean((curves - truth) ** 2) + noise**2
    return float(bias2), float(variance), float(error)


@cached(64)
def refits(kind: str, flexibility: int, n: int, noise: float, seed: int) -> Iterator[Sweep]:
    """One model's curve on each of 100 training sets."""
    model = make_model(kind, flexibility)
    return sweep(lambda r: model.fit(*even_set(n, noise, seed, r)).predict(GRID), range(100))


@cached()
def learning_errors(degree: int, noise: float, seed: int) -> Iterator[Sweep]:
    """For each of 20 samples, the training and the test error at each of SIZES."""
    test, most = datasets.sine(2000, noise, HELD_OUT_SEED), SIZES[-1]
    split = np.arange(most), most + np.arange(2000)

    def errors(repeat: int) -> Floats:
        data = training_set(most, noise, seed, repeat)
        X, y = np.vstack([data.X, test.X]), np.append(data.y, test.y)
        options: dict[str, Any] = {"cv": [split], "scoring": "neg_mean_squared_error"}
        model = make_model("polynomial", degree)
        _, training, tested = learning_curve(model, X, y, train_sizes=SIZES, **options)
        return -np.array([training[:, 0], tested[:, 0]])

    return sweep(errors, range(20))


def powers(X: Floats, degree: int) -> Floats:
    """1, u, u², … for u = 2x − 1, whose powers are less alike than those of x."""
    return np.vander(2 * X[:, 0] - 1, degree + 1, increasing=True)


def validation_error(
    fit: Callable[[Floats, Floats], Floats], X: Floats, y: Floats, splits: Iterable[Split]
) -> float:
    """The mean, over the splits, of the validation MSE. `fit(X, y)` returns θ, and h = Xθ."""
    errors = []
    for training, validation in splits:
        theta = fit(X[training], y[training])
        errors.append(np.mean((X[validation] @ theta - y[validation]) ** 2))
    return float(np.mean(errors))


@cached()
def splits_of(k: int) -> list[Split]:
    """The k folds of ROWS rows. k = 1 stands for hold-out: one split, with a third held out."""
    return list(k_fold_indices(ROWS, k) if k > 1 else islice(k_fold_indices(ROWS, 3), 1))


def estimates(data: Dataset, degree: int) -> list[float]:
    """Each method's estimate and, last, the true error of the polynomial fitted to all the rows."""
    X = powers(data.X, degree)
    estimate = partial(validation_error, normal_equation, X, data.y)
    curve = powers(GRID, degree) @ normal_equation(X, data.y)
    true_error = error_parts(curve[None], TRUTH, NOISE)[2]
    return [*(estimate(splits_of(k)) for k in METHODS.values()), true_error]


@cached()
def repeated_estimates(degree: int) -> Iterator[Sweep]:
    return sweep(lambda r: estimates(training_set(ROWS, NOISE, 0, r), degree), range(100))


def pure_noise(n: int, d: int, seed: int) -> tuple[Floats, Ints]:
    """Features that say nothing about the two classes, which are equally common."""
    return np.random.default_rng(seed).normal(size=(d, n)).T, np.arange(n) % 2


def leaky_and_honest(X: Floats, y: Ints, keep: int) -> tuple[float, float]:
    """5-fold accuracy, with features chosen on all the rows, and on each round's training rows."""
    chosen = SelectKBest(k=keep).fit_transform(X, y)  # this has seen the validation labels
    leaky = cross_val_score(LogisticRegression(), chosen, y)
    honest = cross_val_score(make_pipeline(SelectKBest(k=keep), LogisticRegression()), X, y)
    return float(leaky.mean()), float(honest.mean())


@cached()
def leakage(n: int, d: int, keep: int, seed: int) -> Iterator[Sweep]:
    seeds = range(10 * seed, 10 * seed + 10)
    return sweep(lambda own: leaky_and_honest(*pure_noise(n, d, own), keep), seeds)


def random_feature_errors(penalty: float, noise: float, seed: int) -> Floats:
    """For each p of WIDTHS: the training MSE on 40 rows, the test MSE on 300, and ‖θ‖."""
    rng, n, d = np.random.default_rng(seed), 40, 10
    X, slope = rng.normal(size=(n + 300, d)), rng.normal(size=d)
    y = X @ slope / np.linalg.norm(slope) + noise * rng.normal(size=len(X))
    features = np.maximum(X @ rng.normal(size=(d, WIDTHS[-1])) / np.sqrt(d), 0)
    found = []
    for p in WIDTHS:
        Z = features[:, :p] / np.sqrt(p)
        if penalty:
            theta = Ridge(penalty, fit_intercept=False).fit(Z[:n], y[:n]).coef_
        else:
            theta = pseudo_inverse(Z[:n]) @ y[:n]  # the shortest of the best fits
        squares = (Z @ theta - y) ** 2
        found.append([squares[:n].mean(), squares[n:].mean(), np.linalg.norm(theta)])
    return np.transpose(found)


@cached()
def double_descent(penalty: float, noise: float, seed: int) -> Iterator[Sweep]:
    return sweep(partial(random_feature_errors, penalty, noise), range(21 * seed, 21 * seed + 21))


def hoeffding_gap(n: int, M: Any, delta: float) -> Any:
    """The γ for which 2M exp(−2γ²n) = δ."""
    return np.sqrt(np.log(2 * M / delta) / (2 * n))


def largest_gaps(n: int, rng: np.random.Generator) -> Floats:
    """On one validation set, the largest |measured error − true error| among the first M models.

    Row 0: models that guess independently. Row 1: the models [x > t], each with a random t, where
    x is uniform, and y is [x > ½] with 30% of the labels flipped. There is a column for each M.
    """
    guessing = rng.binomial(n, 0.5, CANDIDATES[-1]) / n - 0.5
    x, t = np.sort(rng.random(n)), rng.random(CANDIDATES[-1])
    y = (x > 0.5) ^ (rng.random(n) < 0.3)
    # With t = 0 every row of class 0 is wrong. A row changes sides as t passes it.
    mistakes = np.sum(~y) + np.append(0, np.cumsum(np.where(y, 1, -1)))[x.searchsorted(t)]
    thresholds = mistakes / n - (0.3 + 0.4 * np.abs(t - 0.5))
    largest = np.maximum.accumulate(np.abs([guessing, thresholds]), axis=1)
    return largest[:, np.array(CANDIDATES) - 1]


@cached()
def measured_gaps(n: int, seed: int = 0) -> Iterator[Sweep]:
    """Twenty batches, each of 25 validation sets."""
    rng = np.random.default_rng(seed)
    return sweep(lambda _: [largest_gaps(n, rng) for _ in range(25)], range(20))
