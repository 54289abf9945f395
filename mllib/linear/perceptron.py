"""Rosenblatt's perceptron: predict the sign of θᵀx, and learn only from mistakes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mllib.arrays import Data, Floats, Ints, Seed
from mllib.errors import ConvergenceWarning, warn
from mllib.linear.base import LinearClassifier
from mllib.numerics.design import with_intercept
from mllib.numerics.path import Steps, capacity
from mllib.validation import as_matrix, as_rng, check_choice, check_int, check_number, encode_labels

LOOK_AHEAD = 16  # rows scored at once in search of the next mistake


def perceptron_pass(theta: Floats, signed: Floats) -> tuple[list[int], float]:
    """One pass over the rows yᵢxᵢ, with y = ±1. At each mistake, yᵢθᵀxᵢ ≤ 0, do θ ← θ + yᵢxᵢ.

    θ is updated in place. Returns the rows that were mistaken, and the sum of their −yᵢθᵀxᵢ.
    """
    mistakes, loss, i, n = [], 0.0, 0, len(signed)
    while i < n:
        for margin in signed[i : i + LOOK_AHEAD].dot(theta).tolist():
            i += 1
            if margin <= 0:
                theta += signed[i - 1]
                mistakes.append(i - 1)
                loss -= margin
                break  # θ has changed, so the later margins are out of date
    return mistakes, loss


@dataclass(frozen=True)
class PerceptronPath(Steps):
    """With two classes, θ at the start and after each mistake, up to a few thousand of them.

    The mistake on `row[t]`, made in pass `epoch[t]`, turned `theta[t]` into `theta[t + 1]`.
    """

    row: Ints  # (T − 1,)
    epoch: Ints  # (T − 1,), counted from 0


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(LinearClassifier):
    """Predicts the sign of θᵀx. More than two classes are fitted one against the rest.

    It stops after a pass without a mistake, and `converged_` says whether that happened.
    `mistakes_` counts the mistakes in each pass.

    Parameters
    ----------
    max_iter : the most passes over the data.
    tol, n_iter_no_change : give up after so many passes in a row that cut the mean loss by less
        than tol. With `tol=None` it never gives up.
    eta0 : the step size.
    shuffle, random_state : whether each pass takes the rows in a new order, and the seed for it.
    fit_intercept : whether θ has a constant term.

    Example
    -------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
    >>> Perceptron(tol=None).fit(X, y).predict(X)
    array([0, 0, 0, 1])
    """

    max_iter: int = 1000
    tol: float | None = 1e-3
    n_iter_no_change: int = 5
    eta0: float = 1.0
    shuffle: bool = True
    random_state: Seed = 0

    def fit(self, X: Data, y: Data) -> Self:
        check_int("max_iter", self.max_iter)
        check_int("n_iter_no_change", self.n_iter_no_change)
        check_number("eta0", self.eta0, ends="()")
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        check_choice("shuffle", self.shuffle, (True, False))
        if self.tol is not None:
            check_number("tol", self.tol)
        matrix = as_matrix(X)
        square = self.fit_intercept + float(np.einsum("nd,nd->", matrix, matrix)) / len(matrix)
        if square > 1e280:
            raise ValueError("X is too large for the perceptron: standardise its columns first.")
        self.classes_, codes = encode_labels(y, len(matrix), allow_one=False)
        K, rng = len(self.classes_), as_rng(self.random_state) if self.shuffle else None
        # The loss grows with η‖x‖², so small steps or small units would look like no progress.
        tol = -np.inf if self.tol is None else self.tol * min(self.eta0 * square, 1)
        vars(self).pop("path_", None)
        runs = [
            self._train(matrix, np.where(codes == k, 1.0, -1.0), tol, rng)
            for k in ([1] if K == 2 else range(K))
        ]
        self._store(self.eta0 * np.array([theta for theta, _ in runs]))
        self.n_iter_ = max(len(counts) for _, counts in runs)
        self.mistakes_ = np.zeros(self.n_iter_, dtype=np.intp)
        for _, counts in runs:
            self.mistakes_[: len(counts)] += counts
        self.converged_ = all(counts[-1] == 0 for _, counts in runs)
        if self.tol is not None and self.n_iter_ == self.max_iter and not self.converged_:
            message = f"The perceptron still made mistakes after max_iter={self.max_iter} passes."
            warn(message, ConvergenceWarning)
        self._remember_columns(X)
        return self

    def _train(
        self, X: Floats, y: Floats, tol: float, rng: np.random.Generator | None
    ) -> tuple[Floats, list[int]]:
        """From θ = 0 the step size only rescales θ, so it is applied afterwards."""
        signed = np.multiply(with_intercept(X, self.fit_intercept), y[:, None], order="C")
        n, p = signed.shape
        theta, best, stale = np.zeros(p), np.inf, 0
        counts: list[int] = []
        rows: list[int] = []  # the first mistakes, for the path
        for _ in range(self.max_iter):
            order = rng.permutation(n) if rng else np.arange(n)
            mistakes, loss = perceptron_pass(theta, signed.take(order, axis=0))
            counts.append(len(mistakes))
            rows += order.take(mistakes[: capacity(p) - 1 - len(rows)]).tolist()
            loss *= self.eta0 / n
            stale, best = stale + 1 if loss > best - tol else 0, min(best, loss)
            if not mistakes or stale >= self.n_iter_no_change:
                break
        if len(self.classes_) == 2:  # θ is the running sum of the mistaken rows
            mistaken = np.array(rows)
            thetas = np.vstack([np.zeros(p), signed[mistaken]]).cumsum(axis=0)
            epochs = np.cumsum(counts).searchsorted(np.arange(len(rows)), side="right")
            self.path_ = PerceptronPath(self.eta0 * thetas, mistaken, epochs)
        return theta, counts
