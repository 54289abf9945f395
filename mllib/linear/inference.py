"""How far the coefficients would move on another sample of the same size."""

import numpy as np

from mllib.arrays import Floats
from mllib.linear.coordinates import Coordinates
from mllib.linear.families import (
    Gaussian,
)
from mllib.linear.matrices import nonzero, solve_symmetric
from mllib.linear.newton import balanced, pin_common_shift
from mllib.linear.objective import Objective


def standard_errors(J: Objective, frame: Coordinates, eta: Floats, n: float) -> Floats:
    """The square roots of the diagonal of φ (nH)⁻¹, the inverse of the Fisher information.

    The dispersion φ is 1, except that the Gaussian's is estimated from the residuals.
    """
    K, p = len(eta), J.X.shape[1]
    dispersion, freedom = 1.0, n - (p - 1) - J.has_intercept
    if isinstance(J.family, Gaussian):
        dispersion = 2 * n * J.loss(eta) / freedom if freedom > 0 else np.nan
    inverse = solve_symmetric(pin_common_shift(J.hessian(eta), K), np.eye(K * p))
    blocks = balanced(balanced(inverse.reshape(K, p, K, p)).transpose(2, 3, 0, 1))
    own = blocks[np.arange(K), :, np.arange(K)]  # (K, p, p): each class's own covariance
    to_user = frame.to_user(np.eye(p))
    unit = nonzero(np.abs(to_user).max(axis=0))  # kept out of the squares, which could overflow
    to_user /= unit
    errors: Floats = unit * np.sqrt(dispersion / n * ((own @ to_user) * to_user).sum(axis=1))
    errors[:, 1:][:, ~frame.identified] = np.nan
    if not (J.has_intercept and frame.identified.all()):
        errors[:, 0] = np.nan
    return errors
