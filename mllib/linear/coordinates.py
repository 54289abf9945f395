"""The coordinates in which a solver works: z = (x − shift) B.

Newton's method takes the same path in any linear coordinates, so it uses ones in which rounding
does no harm, and reports θ in the user's. With a penalty, most tables need only the shift.
"""

from dataclasses import dataclass

import numpy as np

from mllib.arrays import Bools, Floats
from mllib.numerics.matrices import column_means
from mllib.numerics.quick import SORT
from mllib.numerics.solving import qr_triangle, row_basis, scaled_svd


@dataclass
class Coordinates:
    Z: Floats  # (n, 1 + r). The first column is 1, or 0 if there is no intercept
    penalty: Floats  # (1 + r,), and 0 for the intercept
    shift: Floats  # (d,)
    B: Floats | None  # (d, r), or None for the identity
    identified: Bools  # (d,) whether the data alone, with no penalty, fix this coefficient

    def to_user(self, theta: Floats) -> Floats:
        """The θ that gives the same scores from the user's columns."""
        coef = theta[..., 1:] if self.B is None else theta[..., 1:] @ self.B.T
        return np.concatenate([(theta[..., 0] - coef @ self.shift)[..., None], coef], axis=-1)

    def from_user(self, theta: Floats, X: Floats) -> Floats:
        """The θ that gives the same predictions here."""
        if len(theta) > 1:  # a softmax sees only the differences between its classes
            theta = theta - theta.mean(axis=0)
        slopes = coef = theta[:, 1:]
        if self.B is not None:
            slopes = np.linalg.lstsq(self.Z[:, 1:], (X - self.shift) @ coef.T)[0].T
        return np.column_stack([theta[:, 0] + coef @ self.shift, slopes])


def choose_coordinates(
    X: Floats, weights: Floats, penalty: float, fit_intercept: bool
) -> Coordinates:
    n, d = X.shape
    # The shift is the mean, unless outliers have dragged that away from where most values lie.
    sample = np.sort(X[:: n // 64 + 1], axis=0, kind=SORT)
    low, high = sample[len(sample) // 20], sample[-1 - len(sample) // 20]
    shift = np.minimum(np.maximum(weights @ X, low), high) if fit_intercept else np.zeros(d)

    B: Floats | None = None
    identified = np.zeros(d, dtype=bool)
    if penalty == 0:  # uncorrelated columns, and none for a direction in which X does not vary
        mean = column_means(X, weights) if fit_intercept else shift
        _, s, Vt, size = scaled_svd(qr_triangle(X, weights, mean if fit_intercept else None), mean)
        B, identified = Vt.T / s / size[:, None], (Vt**2).sum(axis=0) > 1 - 1e-8
    elif not np.einsum("ij,ij->", X, X) < 1e200:  # rescale, or the squares would overflow
        B = np.diag(1 / np.maximum(np.abs(X - shift).max(axis=0), np.sqrt(penalty)))
    elif 2 * n < d and n <= 1000:  # n columns are enough
        B = row_basis(X - shift)

    width = 1 + (d if B is None else B.shape[1])
    Z, penalties = np.empty((n, width), order="F" if width <= 32 else "C"), np.zeros(width)
    Z[:, 0] = fit_intercept
    if B is None:
        np.subtract(X, shift, out=Z[:, 1:])
        penalties[1:] = penalty
    else:
        Z[:, 1:] = (X - shift) @ B
        penalties[1:] = ((np.sqrt(penalty) * B) ** 2).sum(axis=0)
    return Coordinates(Z, penalties, shift, B, identified)
