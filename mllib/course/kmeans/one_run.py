"""One run of k-means, without the weights and the side-by-side restarts that `KMeans` adds.

These are the lab's solutions, which a learner can paste into a cell. `KMeans` cannot use them: they
take over three times as long on the lesson's forty starts, and twenty times as long on the digits.
"""

import numpy as np

from mllib.arrays import Floats, Ints


def squared_distances(X: Floats, centres: Floats) -> Floats:
    """‖xᵢ − μₖ‖² in row i and column k."""
    offsets = X[:, None, :] - centres[None, :, :]  # (n, K, d)
    return (offsets**2).sum(axis=2)


def assign(X: Floats, centres: Floats) -> Ints:
    """c(i) = argminₖ ‖xᵢ − μₖ‖²."""
    return squared_distances(X, centres).argmin(axis=1)


def move(X: Floats, labels: Ints, centres: Floats) -> Floats:
    """μₖ = the mean of the rows with c(i) = k. A centre that has no rows stays where it is."""
    moved = centres.copy()
    for k in np.unique(labels):
        moved[k] = X[labels == k].mean(axis=0)
    return moved


def lloyd(X: Floats, centres: Floats) -> Floats:
    """Assign and move until no row changes its cluster. Gives the last centres."""
    labels = assign(X, centres)
    while True:
        centres = move(X, labels, centres)
        old_labels, labels = labels, assign(X, centres)
        if np.array_equal(labels, old_labels):
            return centres


def next_centre(X: Floats, centres: Floats, rng: np.random.Generator) -> Floats:
    """k-means++: a row, drawn with probability ∝ its squared distance to the nearest centre."""
    D2 = squared_distances(X, centres).min(axis=1)
    return X[rng.choice(len(X), p=D2 / D2.sum())]
