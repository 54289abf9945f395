"""The design matrix: the features, with a first column for the intercept."""

import numpy as np

from mllib.arrays import Floats


def with_intercept(X: Floats, fit_intercept: bool = True) -> Floats:
    """[1, X]. Without an intercept the first column is 0, so that θ₀ never moves."""
    Z = np.empty((len(X), 1 + X.shape[1]), order="F")  # numpy is slow along short rows
    Z[:, 0], Z[:, 1:] = fit_intercept, X
    return Z
