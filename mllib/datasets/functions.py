"""Regression data: a known function, plus Gaussian noise of standard deviation `noise`."""

import numpy as np

from mllib.arrays import Floats
from mllib.datasets.dataset import Dataset, synthetic
from mllib.datasets.draws import Draws
from mllib.validation import check_int, check_number


def sine(n: int = 100, noise: float = 0.3, seed: int = 0, *, outliers: float = 0) -> Dataset:
    """y = sin 2πx on [0, 1]. The share `outliers` of the points is moved by ±U[3, 6]."""

    def f(X: Floats) -> Floats:
        return np.sin(2 * np.pi * X[:, 0])

    draw = Draws(n, seed)
    X = draw.cube(1)
    y = f(X) + check_number("noise", noise) * draw.normal()
    moved, jump = draw.chosen("outliers", outliers), np.copysign(draw.uniform(3, 6), draw.normal())
    return synthetic(X, y + moved * jump, f, (0, 1), flipped=moved)


def friedman(n: int = 300, noise: float = 1, seed: int = 0, *, d: int = 10) -> Dataset:
    """y = 10 sin(πx₁x₂) + 20(x₃ − ½)² + 10x₄ + 5x₅ on [0, 1]^d. Other features are useless."""

    def f(X: Floats) -> Floats:
        x1, x2, x3, x4, x5 = X.T[:5]
        return 10 * np.sin(np.pi * x1 * x2) + 20 * (x3 - 0.5) ** 2 + 10 * x4 + 5 * x5

    draw = Draws(n, seed)
    error = check_number("noise", noise) * draw.normal()  # drawn first, so that d leaves y alone
    X = draw.cube(check_int("d", d, 5))
    return synthetic(X, f(X) + error, f, (0, 1))


def redundant(n: int = 200, noise: float = 1, seed: int = 0, *, d: int = 10) -> Dataset:
    """Every feature is z + 0.7·N(0, 1), with one z ~ N(0, 1) for the row; y = 2·mean(x)."""

    def f(X: Floats) -> Floats:
        return 2 * X.mean(axis=1)

    draw = Draws(n, seed)
    error = check_number("noise", noise) * draw.normal()
    X = draw.cloud(1) + 0.7 * draw.cloud(check_int("d", d))
    return synthetic(X, f(X) + error, f, (-5, 5))
