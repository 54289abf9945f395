"""A change of coordinates that makes Newton's arithmetic safe.

Newton's method takes the same path in any linear coordinates, so it may work in convenient ones,
z = (x − shift) B, and report θ in the user's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mllib.arrays import Bools, Floats
from mllib.linear import matrices
from mllib.linear.design import Design


@dataclass(frozen=True)
class Coordinates:
    Z: Floats | Design  # (n, 1 + r), with the intercept's column first
    penalty: Floats  # (1 + r,)
    shift: Floats  # (d,)
    expand: Callable[[Floats], Floats]  # φ ↦ Bφ: slopes here as slopes of the user's columns
    rotated: bool  # False if B only rescales each column
    identified: Bools  # (d,) whether the data tell this column's coefficient from the others'

    def to_user(self, theta: Floats) -> Floats:
        flat = theta.reshape(-1, theta.shape[-1])
        coef = self.expand(flat[:, 1:])
        converted = np.column_stack([flat[:, 0] - coef @ self.shift, coef])
        return converted.reshape(*theta.shape[:-1], -1)

    def from_user(self, theta: Floats, X: Floats) -> Floats:
        """The θ that gives the same scores here."""
        coef = theta[:, 1:]
        slopes: Floats
        if self.rotated:
            slopes = np.linalg.lstsq(self.Z[:][:, 1:], (X - self.shift) @ coef.T)[0].T
        else:
            slopes = coef / self.expand(np.ones_like(coef))
        return np.column_stack([theta[:, 0] + coef @ self.shift, slopes])


def with_intercept(X: Floats, fit_intercept: bool, shift: Floats | float = 0.0) -> Floats:
    """[1, X − shift]. Without an intercept the first column is 0, so that θ₀ never moves."""
    Z = np.empty((len(X), 1 + X.shape[1]), order="F")  # weighting rows is faster by columns
    Z[:, 0] = fit_intercept
    for rows in matrices.row_blocks(len(X), X.shape[1], at_least=64):
        Z[rows, 1:] = X[rows] - shift
    return Z


def choose_coordinates(
    X: Floats, weights: Floats, penalty: float, fit_intercept: bool
) -> Coordinates:
    n, d = X.shape
    sample = matrices.sample_rows(X)
    shift = _centre(sample) if fit_intercept else np.zeros(d)
    identified = np.ones(d, dtype=bool)
    Z: Floats | Design

    if penalty == 0 and not _clearly_independent(sample, fit_intercept):
        # Uncorrelated columns of variance 1, and none for a direction that the data lack.
        mean = matrices.column_means(X, weights) if fit_intercept else None
        _, s, Vt, size = matrices.reliable_svd(matrices.triangle(X, weights, mean), mean)
        B, identified = Vt.T / s / size[:, None], (Vt**2).sum(axis=0) > 1 - 1e-8
        Z = with_intercept((X - shift) @ B, fit_intercept)
        return Coordinates(Z, np.zeros(1 + len(s)), shift, lambda phi: phi @ B.T, True, identified)

    if max(sample.max(), -sample.min()) > 1e100:  # squares would overflow
        unit = 1 / np.maximum(np.abs(sample - shift).max(axis=0), np.sqrt(penalty))
        Z, penalties = with_intercept((X - shift) * unit, fit_intercept), penalty * unit * unit
        return Coordinates(Z, np.r_[0, penalties], shift, lambda phi: phi * unit, False, identified)

    if wide := 1.5 * n < d and n <= 1000:  # the penalty keeps θ in the span of the rows
        reduced, expand = matrices.row_space(X - shift, penalty / weights.max())
        Z = with_intercept(reduced, fit_intercept)
    else:
        in_place = d >= 20 and matrices.spares_centring(X, shift, spreads=100)
        form = Design if in_place else with_intercept  # short rows are slow to read in place
        Z, expand = form(X, fit_intercept, shift), lambda phi: phi
    return Coordinates(Z, slopes_only(penalty, Z.shape[1]), shift, expand, wide, identified)


def slopes_only(penalty: float, p: int) -> Floats:
    """λ for each of p parameters: the intercept goes free."""
    return penalty * (np.arange(p) > 0)


def _centre(sample: Floats) -> Floats:
    """The mean, unless a few wild values have dragged it out of the bulk of the column."""
    ordered = np.sort(sample[:: max(1, min(len(sample) // 40, sample.size // 2**14))], axis=0)
    low, high = ordered[len(ordered) // 20], ordered[-1 - len(ordered) // 20]
    mean = matrices.column_means(sample)
    centre: Floats = np.where(low < high, np.minimum(np.maximum(mean, low), high), mean)
    return centre


def _clearly_independent(sample: Floats, centre: bool) -> bool:
    if len(sample) <= sample.shape[1]:
        return False
    mean, covariance = matrices.moments(sample)
    products = covariance if centre else covariance + np.outer(mean, mean)
    return matrices.is_well_conditioned(products, mean)
