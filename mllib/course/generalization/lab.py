"""The exercises of the lab on cross-validation and the lasso."""

from typing import Any

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.course.generalization.experiments import validation_error
from mllib.lesson.lab import Exercise, Function
from mllib.linear.lasso import coordinate_sweep, soft_threshold
from mllib.linear.least_squares import normal_equation
from mllib.model_selection.folds import k_fold_indices

rng = np.random.default_rng(0)

# X and y. The first of each kind can be worked out by hand.
CONSTANT = np.ones((4, 1)), np.array([1.0, 3, 4, 8])
SQUARE = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]]), np.array([4.0, 2, -2, -4])
TILTED = np.array([[1.0, 2], [2, 1], [0, 1]]), np.array([3.0, 6, -1])
CLOUD = rng.normal(size=(11, 3)), rng.normal(size=11)


def listed(split: Function, n: int, k: int) -> list[tuple[Ints, Ints]]:
    """The k pairs (training rows, validation rows)."""
    if (pairs := split(n, k)) is None:
        raise ValueError("It returns None. Is `return` missing?")
    return [(np.sort(training), np.sort(validation)) for training, validation in pairs]


def equal_folds(n: int, k: int) -> list[tuple[Ints, Ints]]:
    folds = np.arange(n - n % k).reshape(k, -1)
    return [(np.delete(np.arange(n), fold), fold) for fold in folds]


def all_at_once(X: Floats, y: Floats, theta: Floats, alpha: float) -> Floats:
    sizes = (X**2).mean(axis=0)
    return soft_threshold((y - X @ theta) @ X / len(X) + sizes * theta, alpha) / sizes


def sweep_with(update: Function) -> Function:
    """A sweep that sets θⱼ to `update(column, residual of the other columns, old θⱼ, alpha)`."""

    def sweep(X: Floats, y: Floats, theta: Floats, alpha: float) -> Floats:
        theta = theta.copy()
        for j, x in enumerate(X.T):
            theta[j] = update(x, y - X @ theta + x * theta[j], theta[j], alpha)
        return theta

    return sweep


def _with_folds(X: Floats, y: Floats, k: int) -> tuple[Any, ...]:
    return normal_equation, X, y, list(k_fold_indices(len(X), k))


EXERCISES = [
    Exercise(
        k_fold_indices,
        [(4, 2), (5, 3), (3, 3), (14, 4)],
        measure=listed,
        hints=[
            "`np.array_split(np.arange(n), k)` gives the k folds, with the longer ones first.",
            "The training rows are all the others: `np.delete(np.arange(n), fold)`.",
        ],
        mistakes={
            "Each pair is the wrong way round. The training rows come first.": (
                lambda n, k: [pair[::-1] for pair in k_fold_indices(n, k)]
            ),
            "If k does not divide n, the last rows are in no fold. Make some folds longer.": (
                equal_folds
            ),
            "The training rows include the validation rows. Leave those out.": (
                lambda n, k: [(np.arange(n), fold) for _, fold in k_fold_indices(n, k)]
            ),
        },
    ),
    Exercise(
        validation_error,
        [_with_folds(*CONSTANT, 2), _with_folds(*CLOUD, 3)],
        hints=[
            "Loop with `for training, validation in splits`. `X[training]` selects those rows.",
            "Fit θ on the training rows. The residuals: `X[validation] @ theta - y[validation]`.",
        ],
        mistakes={
            "It scores the training rows. Score the validation rows.": (
                lambda fit, X, y, splits: validation_error(fit, X, y, [(a, a) for a, _ in splits])
            ),
            "θ is fitted on all the rows, which is leakage. Fit on the training rows only.": (
                lambda fit, X, y, splits: validation_error(lambda *_: fit(X, y), X, y, splits)
            ),
            "It adds the errors of the rounds. Take their mean.": (
                lambda fit, X, y, splits: len(splits) * validation_error(fit, X, y, splits)
            ),
            "It returns after the first round. Move `return` out of the loop.": (
                lambda fit, X, y, splits: validation_error(fit, X, y, splits[:1])
            ),
        },
    ),
    Exercise(
        soft_threshold,
        [(3.0, 1.0), (-3.0, 1.0), (0.5, 1.0), (-0.5, 2.0), (-1.25, 0.0)],
        hints=[
            "There are three cases: `z > threshold`, `z < -threshold`, and between them.",
            "In one line: `np.sign(z) * max(abs(z) - threshold, 0)`.",
        ],
        mistakes={
            "A large z must also move towards 0. Subtract the threshold from its size.": (
                lambda z, threshold: z * (abs(z) > threshold)
            ),
            "A small z goes past 0. Stop at 0.": lambda z, threshold: z - np.sign(z) * threshold,
            "Every negative z becomes 0. Below −threshold, the answer is z + threshold.": (
                lambda z, threshold: max(z - threshold, 0)
            ),
            "The sign of z is lost. Multiply by `np.sign(z)`.": (
                lambda z, threshold: max(abs(z) - threshold, 0)
            ),
        },
    ),
    Exercise(
        coordinate_sweep,
        [(*SQUARE, np.zeros(2), 0.5), (*TILTED, np.ones(2), 0.5), (*CLOUD, np.ones(3), 0.1)],
        hints=[
            "Start with `theta = theta.copy()`, and loop over the columns `x = X[:, j]`.",
            "The residual of the other columns is `r = y - X @ theta + x * theta[j]`.",
            "Then `theta[j] = soft_threshold(x @ r / n, alpha) / (x @ x / n)`.",
        ],
        mistakes={
            "Every update uses the old θ. Each must use the updates before it.": all_at_once,
            "The residual must leave out column j. Add `X[:, j] * theta[j]` back.": sweep_with(
                lambda x, r, old, alpha: (
                    soft_threshold(np.mean(x * (r - x * old)), alpha) / np.mean(x * x)
                )
            ),
            "The columns need not be standardised. Divide by `x @ x / n`.": sweep_with(
                lambda x, r, old, alpha: soft_threshold(np.mean(x * r), alpha)
            ),
            "J is a mean, so divide both `x @ r` and `x @ x` by n.": sweep_with(
                lambda x, r, old, alpha: soft_threshold(x @ r, alpha) / (x @ x)
            ),
        },
    ),
]
