"""The families that a generalised linear model can use, and the targets that each accepts."""

import numpy as np

from mllib.arrays import Data, Floats
from mllib.numerics.families import BERNOULLI, CATEGORICAL, GAUSSIAN, POISSON, Categorical, Family
from mllib.validation import as_vector

FAMILIES = {family.name: family for family in (GAUSSIAN, BERNOULLI, POISSON, CATEGORICAL)}
SOFTMAX = Categorical(axis=0)  # the solvers keep a row of scores for each class


def checked_target(family: Family, y: Data, n: int) -> Floats:
    """T(y) of shape (1, n), for any family but the categorical."""
    target = as_vector(y, n)
    if np.abs(target).max() > 1e150:
        raise ValueError("y is too large to square: rescale it first.")
    if family.name == "poisson" and target.min() < 0:
        raise ValueError(f"y is negative in row {target.argmin()}, but Poisson counts cannot be.")
    if family.name == "bernoulli" and (other := target[(target != 0) & (target != 1)]).size:
        raise ValueError(f"y holds {other[0]:g}, but the Bernoulli family takes only 0 and 1.")
    return target[None]
