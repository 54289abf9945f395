"""Many classes from two-class machines: there is one for each pair of classes, and they vote."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.numerics.special import one_hot


class OneAgainstOne:
    """The pairs of K classes. Their order, their signs and `dual_coef` follow scikit-learn."""

    def __init__(self, K: int) -> None:
        self.K = K
        # For each machine: the class with y = +1, and the class with y = −1.
        self.pairs = np.array([(1, 0)] if K == 2 else list(combinations(range(K), 2)))

    def problems(self, codes: Ints) -> list[tuple[Ints, Floats]]:
        """For each machine: the positions of its rows, and their y."""
        signs = ((codes == plus) * 1.0 - (codes == minus) for plus, minus in self.pairs)
        return [(y.nonzero()[0], y[y != 0]) for y in signs]

    def dual_coef(self, codes: Ints, coefficients: Sequence[Floats]) -> Floats:
        """A column for each row: its yα against each of the K − 1 other classes."""
        table = np.zeros((self.K - 1, len(codes)))
        for (plus, minus), own in zip(self.pairs, coefficients, strict=True):
            rows = np.flatnonzero((codes == plus) | (codes == minus))
            table[_place(plus + minus - codes[rows], codes[rows]), rows] = own
        return table

    def weighted_sums(self, A: Floats, dual_coef: Floats, n_support: Ints) -> Floats:
        """Σᵢ αᵢ yᵢ A[:, i] for each machine. The support vectors i are in order of class."""
        classes = pairwise([0, *n_support.cumsum().tolist()])
        parts = np.array([dual_coef[:, start:end] @ A[:, start:end].T for start, end in classes])
        a, b = self.pairs.T
        return (parts[a, _place(b, a)] + parts[b, _place(a, b)]).T

    def votes(self, scores: Floats) -> Floats:
        """From each machine's f(x): each class's number of wins."""
        plus, minus = one_hot(self.pairs.T, self.K)
        return (scores > 0) @ plus + (scores <= 0) @ minus

    def class_scores(self, scores: Floats) -> Floats:
        """The votes, plus up to ⅓ for how clearly each class won them."""
        plus, minus = one_hot(self.pairs.T, self.K)
        clearness = scores @ (plus - minus)
        return self.votes(scores) + clearness / (3 * (np.abs(clearness) + 1))


def _place(other: Ints, own: Ints) -> Ints:
    """The position of a class among those that are not `own`."""
    return other - (other > own)
