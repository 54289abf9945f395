"""A change of coordinates that makes Newton's arithmetic safe.

Newton's method takes the same path in any linear coordinates, so it may work in convenient ones,
z = (x − shift) B, and report θ in the user's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mllib.arrays import Bools, Floats
from mllib.linear import factors, matrices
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


def with_intercept(X: Floats, fit_intercept: bool, shift: Floats | None = None) -> Floats:
    """[1, X − shift]. Without an intercept the first column is 0, so that θ₀ never moves."""
    return Design(X, fit_intercept, np.zeros(X.shape[1]) if shift is None else shift)[:]


def choose_coordinates(
    X: Floats, weights: Floats, penalty: float, fit_intercept: bool
) -> Coordinates:
    n, d = X.shape
    if penalty == 0 and n <= d and (frame := _one_for_each_row(X, weights, fit_intercept)):
        return frame
    sample = matrices.sample_rows(X)
    shift = _centre(sample) if fit_intercept else np.zeros(d)
    identified = np.ones(d, dtype=bool)

    if penalty == 0 and not _clearly_independent(sample, fit_intercept):
        frame = _without_redundant_columns(X, weights, shift, fit_intercept)
        return frame or _uncorrelated(X, weights, shift, fit_intercept)

    if max(sample.max(), -sample.min()) > 1e100:  # squares would overflow
        unit = 1 / np.maximum(np.abs(sample - shift).max(axis=0), np.sqrt(penalty))
        Z, penalties = with_intercept((X - shift) * unit, fit_intercept), penalty * unit * unit
        return Coordinates(Z, np.r_[0, penalties], shift, lambda phi: phi * unit, False, identified)

    if 1.5 * n < d and n <= 1000:  # the penalty keeps θ in the span of the rows
        reduced, expand = factors.row_space(X - shift, penalty / weights.max())
        Z = with_intercept(reduced, fit_intercept)
        return Coordinates(Z, slopes_only(penalty, 1 + n), shift, expand, True, identified)

    form = Design if matrices.spares_centring(X, shift, spreads=100) else with_intercept
    design, penalties = form(X, fit_intercept, shift), slopes_only(penalty, 1 + d)
    return Coordinates(design, penalties, shift, lambda phi: phi, False, identified)


# Without a penalty, columns that depend on one another leave many θ equally good. Each of the
# next three finds the shortest, with every column measured against its own size.


def _one_for_each_row(X: Floats, weights: Floats, fit_intercept: bool) -> Coordinates | None:
    """A wide table can give its rows any scores at all, so those scores can be the coordinates."""
    n, d = X.shape
    mean = matrices.column_means(X) if fit_intercept else np.zeros(d)
    size = matrices.nonzero(matrices.column_spreads(X, weights, np.zeros(d)))
    scaled = X - mean
    scaled /= size
    interpolate = factors.interpolator(scaled, mean / size if fit_intercept else None)
    if interpolate is None or n == 1:
        return None
    scores = np.eye(n)[:, 1:] - 1 / n if fit_intercept else np.eye(n)
    # Any slopes can be recovered from their scores only in the columns that are identified.
    probes = np.random.default_rng(0).normal(size=(2, d))
    identified = np.abs(interpolate(probes @ scaled.T) - probes).max(axis=0) < 1e-8

    def expand(phi: Floats) -> Floats:
        return interpolate(phi @ scores.T) / size

    Z = with_intercept(scores, fit_intercept)
    return Coordinates(Z, np.zeros(Z.shape[1]), mean, expand, True, identified)


def _without_redundant_columns(
    X: Floats, weights: Floats, shift: Floats, fit_intercept: bool
) -> Coordinates | None:
    """Leave out one column of each exact dependence, if the others are then clearly independent."""
    n, d = X.shape
    if not factors.MANY_COLUMNS <= d < n:
        return None
    mean, H = matrices.moments(X, weights, centre=fit_intercept)
    if not np.isfinite(H).all():
        return None
    size = matrices.nonzero(np.hypot(np.sqrt(H.diagonal()), mean))
    pins = factors.pin_redundancies(X, weights, mean, H)[1]
    N = np.linalg.qr(pins * size[:, None])[0] * pins.any(axis=1, keepdims=True)
    kept = np.delete(np.arange(d), factors.pivots(N))
    if not factors.is_well_conditioned(H[np.ix_(kept, kept)], mean[kept]):
        return None
    B = (np.eye(d)[kept] - N[kept] @ N.T) * size[kept, None] / size
    identified = np.vecdot(N, N) < 1e-8
    shift = np.where(N.any(axis=1), mean, shift)  # a dependence holds about the mean
    Z = with_intercept(X.take(kept, axis=1), fit_intercept, shift[kept])
    return Coordinates(Z, np.zeros(Z.shape[1]), shift, lambda phi: phi @ B, True, identified)


def _uncorrelated(X: Floats, weights: Floats, shift: Floats, fit_intercept: bool) -> Coordinates:
    """Columns of variance 1, and none for a direction that the data lack. Slow, but never fails."""
    mean = matrices.column_means(X, weights) if fit_intercept else None
    _, s, Vt, size = factors.reliable_svd(factors.triangle(X, weights, mean), mean)
    B, identified = Vt.T / s / size[:, None], (Vt**2).sum(axis=0) > 1 - 1e-8
    Z = with_intercept((X - shift) @ B, fit_intercept)
    return Coordinates(Z, np.zeros(1 + len(s)), shift, lambda phi: phi @ B.T, True, identified)


def slopes_only(penalty: float, p: int) -> Floats:
    """λ for each of p parameters: the intercept goes free."""
    return penalty * (np.arange(p) > 0)


def _centre(sample: Floats) -> Floats:
    """The mean, unless a few wild values have dragged it out of the bulk of the column."""
    ordered = np.sort(matrices.few_rows(sample), axis=0)
    low, high = ordered[len(ordered) // 20], ordered[-1 - len(ordered) // 20]
    mean = matrices.column_means(sample)
    centre: Floats = np.where(low < high, np.minimum(np.maximum(mean, low), high), mean)
    return centre


def _clearly_independent(sample: Floats, centre: bool) -> bool:
    if len(sample) <= sample.shape[1]:
        return False
    mean, products = matrices.moments(sample, centre=centre)
    return factors.is_well_conditioned(products, mean)
