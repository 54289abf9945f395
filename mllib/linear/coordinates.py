"""A change of coordinates that makes Newton's arithmetic safe.

Newton's method takes the same path in any linear coordinates, so it may work in convenient ones,
z = (x − shift) B, and report θ in the user's.
"""

from dataclasses import dataclass

import numpy as np

from mllib.arrays import Bools, Floats
from mllib.linear import matrices


@dataclass(frozen=True)
class Coordinates:
    Z: Floats  # (n, 1 + r), with the intercept's column first
    penalty: Floats  # (1 + r,)
    shift: Floats  # (d,)
    basis: Floats  # B: (d, r), or (d,) if it is diagonal
    identified: Bools  # (d,) whether the data tell this column's coefficient from the others'

    def to_user(self, theta: Floats) -> Floats:
        slopes = theta[..., 1:]
        coef = slopes * self.basis if self.basis.ndim == 1 else slopes @ self.basis.T
        return np.concatenate([theta[..., :1] - coef @ self.shift[:, None], coef], axis=-1)

    def from_user(self, theta: Floats, X: Floats) -> Floats:
        """The θ that gives the same scores here."""
        coef = theta[:, 1:]
        slopes: Floats
        if self.basis.ndim == 1:
            slopes = coef / self.basis
        else:
            slopes = np.linalg.lstsq(self.Z[:, 1:], (X - self.shift) @ coef.T)[0].T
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
    basis: Floats = np.ones(d)
    identified = np.ones(d, dtype=bool)
    size = np.maximum(np.abs(sample - shift).max(axis=0), np.sqrt(penalty))

    if penalty == 0 and not _clearly_independent(sample, fit_intercept):
        # Uncorrelated columns of variance 1, and none for a direction that the data lack.
        mean = matrices.column_means(X, weights) if fit_intercept else None
        _, s, Vt, size = matrices.reliable_svd(matrices.triangle(X, weights, mean), mean)
        basis, identified = Vt.T / s / size[:, None], (Vt**2).sum(axis=0) > 1 - 1e-8
        Z = with_intercept((X - shift) @ basis, fit_intercept)
    elif size.max() > 1e100:  # squares would overflow
        basis = 1 / size
        Z = with_intercept((X - shift) * basis, fit_intercept)
        return Coordinates(Z, np.r_[0, penalty * basis * basis], shift, basis, identified)
    elif 1.5 * n < d and n <= 1000:  # the penalty keeps θ in the span of the rows
        reduced, basis = matrices.row_space(X - shift)
        Z = with_intercept(reduced, fit_intercept)
    else:
        Z = with_intercept(X, fit_intercept, shift)
    penalties = np.full(Z.shape[1], penalty)
    penalties[0] = 0
    return Coordinates(Z, penalties, shift, basis, identified)


def _centre(sample: Floats) -> Floats:
    """The mean, unless a few wild values have dragged it out of the bulk of the column."""
    mean, ordered = matrices.column_means(sample), np.sort(sample, axis=0)
    low, high = ordered[len(sample) // 20], ordered[-1 - len(sample) // 20]
    return np.where(low < high, mean.clip(low, high), mean)


def _clearly_independent(sample: Floats, centre: bool) -> bool:
    if len(sample) <= sample.shape[1]:
        return False
    mean, covariance = matrices.moments(sample)
    products = covariance if centre else covariance + np.outer(mean, mean)
    return matrices.is_well_conditioned(products, mean)
