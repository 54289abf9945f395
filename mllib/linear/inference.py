"""How far the coefficients would move on another sample of the same size."""

import numpy as np

from mllib.arrays import Floats
from mllib.linear.coordinates import Coordinates
from mllib.linear.newton import Objective
from mllib.numerics.matrices import nonzero
from mllib.numerics.solving import invert


def standard_errors(J: Objective, theta: Floats, n: float, frame: Coordinates) -> Floats:
    """The square roots of the diagonal of φ (nH)⁻¹, the inverse of the Fisher information.

    The dispersion φ is 1, except that a Gaussian's is estimated from the residuals.
    """
    dispersion = 1.0
    if J.family.name == "gaussian":
        freedom = n - np.count_nonzero(J.X[0, 0]) - (theta.size - 1)
        dispersion = 2 * n * J.cost(theta) / freedom if freedom > 0 else np.nan
    inverse = invert(J.hessian(theta @ J.X.T))
    return _root_diagonal(dispersion / n * inverse, frame)


def _root_diagonal(covariance: Floats, frame: Coordinates) -> Floats:
    """Each standard deviation in the user's coordinates, (K, 1 + d); NaN where there is none."""
    p = frame.Z.shape[1]
    K = len(covariance) // p
    blocks = covariance.reshape(K, p, K, p)
    if K > 1:  # a softmax's coefficients sum to zero over the classes
        blocks = blocks - blocks.mean(axis=0)
        blocks -= blocks.mean(axis=2, keepdims=True)
    own = np.einsum("kikj->kij", blocks)  # each class's own covariance
    to_user = frame.to_user(np.eye(p))
    unit = nonzero(np.abs(to_user).max(axis=0))  # kept out of the squares, which could overflow
    to_user /= unit
    errors = unit * np.sqrt(((own @ to_user) * to_user).sum(axis=1))
    has_intercept = frame.Z[0, 0] != 0 and frame.identified.all()
    return np.where(np.append(has_intercept, frame.identified), errors, np.nan)
