"""Curved boundaries: the lifted circle, Gram matrices, a grid search, and kernel ridge."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.cache import cached
from mllib.course.common.sweep import Sweep, sweep
from mllib.course.svm.experiments import labelled
from mllib.datasets import Dataset
from mllib.kernels import SVC, linear_kernel, polynomial_kernel, rbf_kernel
from mllib.lesson import Edits
from mllib.model_selection import StratifiedKFold

SQUARE = np.array([[-1.2, 1.2], [-1.2, 1.2]])
GAMMAS, COSTS = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300), (0.1, 1, 10, 100, 1000)


def rings(n: int, seed: int, edits: Edits | None = None) -> Dataset:
    """A ring of class 0, in order of angle, around a disc of class 1."""
    rng, y = np.random.default_rng(seed), np.arange(n) // (n // 2)
    angles = 4 * np.pi * (np.arange(n) + rng.random(n)) / n
    radii = np.where(y, 0.58 * np.sqrt(rng.random(n)), rng.uniform(0.8, 1.1, n))
    return labelled(radii[:, None] * np.c_[np.cos(angles), np.sin(angles)], y, SQUARE, edits)


def lifted(X: Floats, height: float) -> Floats:
    """φ(x) = (x₁, x₂, height · (x₁² + x₂²))."""
    return np.column_stack([X, height * np.sum(X**2, axis=1)])


def square_features(X: Floats) -> Floats:
    """φ(x) = (x₁², √2 x₁x₂, x₂²), for which φ(x)ᵀφ(z) = (xᵀz)²."""
    x1, x2 = X.T
    return np.column_stack([x1**2, np.sqrt(2) * x1 * x2, x2**2])


def gram_matrix(kernel: str, X: Floats, gamma: float) -> Floats:
    """The last two look like similarities, but are not valid kernels."""
    match kernel:
        case "linear":
            return linear_kernel(X, X)
        case "square":
            return polynomial_kernel(X, X, degree=2, gamma=1, coef0=0)
        case "rbf":
            return rbf_kernel(X, X, gamma)
        case "tanh":
            return np.tanh(gamma * linear_kernel(X, X))
    return (rbf_kernel(X, X, gamma) > np.exp(-1)).astype(float)


def eigenvalues(K: Floats) -> Floats:
    """From the largest down. Those that are only rounding error are set to 0."""
    values = np.linalg.eigvalsh(K)[::-1]
    return np.where(np.abs(values) > 1e-12 * np.abs(values).max(), values, 0)


@cached()
def grid_search(data: Dataset) -> Iterator[Sweep]:
    """The five-fold cross-validated accuracy for each C and, within it, each γ."""
    (X, y), folds = data, list(StratifiedKFold(5).split(*data))

    def accuracy(setting: tuple[float, float, tuple[Ints, Ints]]) -> float:
        C, gamma, (train, test) = setting
        return SVC(C=C, gamma=gamma).fit(X[train], y[train]).score(X[test], y[test])

    for fits in sweep(accuracy, list(product(COSTS, GAMMAS, folds))):
        done = len(fits.values) // 5
        yield Sweep(fits.progress, fits.values[: 5 * done].reshape(done, 5).mean(axis=1))


def random_features(X: Floats, h: int, gamma: float, unit: str, seed: int) -> Floats:
    """h random units of one input. For cosines, φ(x)ᵀφ(z) tends to the RBF kernel as h grows."""
    normal = np.random.default_rng(seed).normal(size=(h, 3))
    w, b = np.sqrt(2 * gamma) * normal[:, :2].T
    if unit == "tanh":
        return np.asarray(np.tanh(X * w + b) / np.sqrt(h))
    phases = np.arctan2(normal[:, 1], normal[:, 2])  # every angle is equally likely
    return np.asarray(np.sqrt(2 / h) * np.cos(X * w + phases))
