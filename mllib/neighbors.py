"""k nearest neighbours: predict from the k training rows that lie closest to the query."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.base import Classifier, Estimator, Regressor
from mllib.numerics.distances import centred, squared_distances_by_product
from mllib.numerics.matrices import nonzero, rough_medians, row_blocks
from mllib.validation import as_matrix, as_vector, check_choice, check_int


def smallest(D: Floats, k: int) -> tuple[Floats, Ints]:
    """The k least entries of each row, least first, and their columns. D is overwritten.

    Of equal entries, the earlier column comes first.
    """
    if k > 100:  # then one sort is quicker than k searches
        columns = D.argsort(axis=1, kind="stable")[:, :k]
        return np.take_along_axis(D, columns, axis=1), columns
    rows = np.arange(len(D))
    least, columns = np.empty((len(D), k)), np.empty((len(D), k), np.intp)
    for rank in range(k):
        columns[:, rank] = nearest = D.argmin(axis=1)
        least[:, rank] = D[rows, nearest]
        D[rows, nearest] = np.inf
    return least, columns


def nearest_neighbors(
    X: Floats, queries: Floats, k: int, skip_self: bool = False
) -> tuple[Floats, Ints]:
    """The distances from each query to its k nearest rows of X, and those rows' positions.

    With `skip_self`, the queries are the rows of X, and none is its own neighbour.
    """
    squares, positions = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    for block in row_blocks(len(queries), len(X) // 4, at_least=32):
        D2 = squared_distances_by_product(X, queries[block])
        if skip_self:
            np.fill_diagonal(D2[:, block], np.inf)
        squares[block], positions[block] = smallest(D2, k)
    return np.sqrt(squares), positions


def inverse_distance_weights(distances: Floats) -> Floats:
    """Weights ∝ 1 / distance that sum to 1. Neighbours at distance 0 share all the weight."""
    weights = np.where(distances == 0, 1, distances[:, :1] / nonzero(distances))
    return weights / weights.sum(axis=1, keepdims=True)


@dataclass(eq=False, repr=False)
class KNeighbors(Estimator):
    n_neighbors: int = 5
    _: KW_ONLY
    weights: Literal["uniform", "distance"] = "uniform"

    def kneighbors(
        self, X: Data = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances and positions of each row's neighbours, nearest first.

        Without X, they are each training row's neighbours among the other training rows.
        """
        self._require_fitted()
        queries = self._rows if X is None else centred(self._check_query(X), self._origin)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        k = _check_count(k, len(self._rows) - (X is None))
        distances, positions = nearest_neighbors(self._rows, queries, k, skip_self=X is None)
        return (distances, positions) if return_distance else positions

    def _remember_rows(self, X: Data) -> int:
        """Keep the rows, which is all that there is to fitting, and count them."""
        check_choice("weights", self.weights, ("uniform", "distance"))
        matrix = as_matrix(X)
        _check_count(self.n_neighbors, len(matrix))
        # Measured from a point among them, rows that lie far from 0 keep their digits.
        self._origin = rough_medians(matrix)
        self._rows, self.n_samples_fit_ = centred(matrix, self._origin), len(matrix)
        return len(matrix)

    def _voters(self, X: Data) -> tuple[Ints, Floats]:
        """Each row's neighbours, and their weights, which sum to 1."""
        distances, positions = self.kneighbors(X)
        if self.weights == "distance":
            return positions, inverse_distance_weights(distances)
        return positions, np.full(distances.shape, 1 / distances.shape[1])


class KNeighborsClassifier(KNeighbors, Classifier):
    """The k nearest training rows vote. A tied vote goes to the first class in `classes_`.

    Parameters
    ----------
    n_neighbors : k. Distance is Euclidean, and of equally near rows the earlier is taken.
    weights : "uniform", or "distance" for votes in proportion to 1 / distance.

    Example
    -------
    >>> model = KNeighborsClassifier(3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"])
    >>> model.predict_proba([[1.5]]).round(2).tolist()
    [[0.67, 0.33]]
    """

    def fit(self, X: Data, y: Data) -> Self:
        self._codes = self._learn_classes(y, self._remember_rows(X))
        self._remember_columns(X)
        return self

    def predict_proba(self, X: Data) -> Floats:
        """Each class's share of the votes."""
        positions, weights = self._voters(X)
        n, K = len(positions), len(self.classes_)
        cells = K * np.arange(n)[:, None] + self._codes[positions]
        votes = np.bincount(cells.ravel(), weights.ravel(), n * K).reshape(n, K)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Data) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


class KNeighborsRegressor(KNeighbors, Regressor):
    """The mean target of the k nearest training rows.

    Parameters
    ----------
    n_neighbors : k. Distance is Euclidean, and of equally near rows the earlier is taken.
    weights : "uniform", or "distance" for a mean weighted by 1 / distance.

    Example
    -------
    >>> KNeighborsRegressor(2).fit([[0], [1], [9]], [2, 4, 100]).predict([[0.4]])
    array([3.])
    """

    def fit(self, X: Data, y: Data) -> Self:
        self._targets = as_vector(y, self._remember_rows(X)).copy()
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        positions, weights = self._voters(X)
        return np.vecdot(weights, self._targets[positions])


def _check_count(n_neighbors: int, rows: int) -> int:
    if (k := check_int("n_neighbors", n_neighbors)) > rows:
        raise ValueError(f"n_neighbors={k} is more than the {rows} rows there are to choose from.")
    return k
