"""k-means: K centres that minimise SSE = Σᵢ wᵢ ‖xᵢ − μ_c(i)‖².

Lloyd's algorithm alternates two half-steps, and neither can raise the SSE. Restarts run side by
side, so centres have the shape (runs, K, d).
"""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal, Self

import numpy as np

from mllib.arrays import Data, Floats, Ints, Seed
from mllib.errors import ConvergenceWarning, warn
from mllib.numerics.distances import argmin_and_min, centred, squared_distances_by_product
from mllib.numerics.matrices import rough_medians, row_blocks
from mllib.preprocessing import Transformer
from mllib.validation import as_matrix, as_rng, as_weights, check_choice, check_int, check_number

MAX_BATCH = 2**18  # rows x runs that are worked on together


def squared_distances(X: Floats, centres: Floats) -> Floats:
    """‖xᵢ − μₖ‖² from every centre to every row: (…, K, n) for centres of shape (…, K, d)."""
    if X.shape[1] > 3 or centres.size > 100:  # the same numbers, found more quickly
        return squared_distances_by_product(X, centres)
    columns = np.ascontiguousarray(X.T)
    D2 = (columns[0] - centres[..., 0, None]) ** 2
    for j in range(1, len(columns)):
        D2 += (columns[j] - centres[..., j, None]) ** 2
    return D2


def assign(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """c(i) = argminₖ ‖xᵢ − μₖ‖²: each row joins its nearest centre. Also gives that least ‖·‖²."""
    runs, K, _ = centres.shape
    labels, least = np.empty((runs, len(X)), np.min_scalar_type(K)), np.empty((runs, len(X)))
    for rows in row_blocks(len(X), runs * K, at_least=512):
        labels[:, rows], least[:, rows] = argmin_and_min(squared_distances(X[rows], centres))
    return labels, least


def move(X: Floats, weights: Floats, labels: Ints, centres: Floats) -> Floats:
    """μₖ = the mean of the rows with c(i) = k. A centre that has no rows stays where it is."""
    runs, K, d = centres.shape
    clusters = np.arange(K, dtype=labels.dtype)[:, None]
    sums, sizes = np.zeros((runs, K, d)), np.zeros((runs, K, 1))
    for rows in row_blocks(len(X), runs * K, at_least=512):
        members = (labels[:, None, rows] == clusters).astype(float)  # 0 or 1, (runs, K, rows)
        sizes += members @ weights[rows, None]
        members *= weights[rows]
        sums += members @ X[rows]
    return np.divide(sums, sizes, out=centres.copy(), where=sizes > 0)


@dataclass
class Run:
    path: Floats  # the centres at the start and after each move, (moves + 1, K, d)
    labels: Ints
    sse: float
    converged: bool


def lloyd(X: Floats, weights: Floats, centres: Floats, max_iter: int, tol: float) -> list[Run]:
    """Assign and move until no row changes cluster, or the centres all but stand still.

    Their squared shift is compared with tol times the features' mean variance. One far outlier can
    make that huge, so it is capped at ten times the variance within the clusters.
    """
    mean = weights @ X / weights.sum()
    spread = float(weights @ squared_distances(X, mean[None])[0])  # the SSE for K = 1
    tol /= weights.sum() * X.shape[1]  # an SSE divided by this is a mean variance
    paths = {run: [start] for run, start in enumerate(centres)}  # of the runs that are still going
    finished = {}
    labels, _ = assign(X, centres)
    for moves in range(1, max_iter + 1):
        old_centres, old_labels = centres, labels
        centres = move(X, weights, labels, centres)
        labels, distances = assign(X, centres)

        sses = (distances @ weights).tolist()
        shifts = ((centres - old_centres) ** 2).sum(axis=(1, 2)).tolist()
        changed = (labels != old_labels).any(axis=1).tolist()
        going = []
        for i, run in enumerate(list(paths)):
            paths[run].append(centres[i])
            converged = not changed[i] or shifts[i] <= tol * min(spread, 10 * sses[i])
            if converged or moves == max_iter:
                finished[run] = Run(np.array(paths.pop(run)), labels[i], sses[i], converged)
            else:
                going.append(i)
        if not going:
            break
        if len(going) < len(centres):
            centres, labels = centres[going], labels[going]
    return [finished[run] for run in sorted(finished)]


def kmeans_plus_plus(
    X: Floats, weights: Floats, K: int, runs: int, rng: np.random.Generator
) -> Floats:
    """Draw each new centre from the rows, with probability ∝ D², where D is the distance to the
    nearest centre so far. Of 2 + ln K such draws, keep the one that leaves the least SSE.
    """
    run, trials = np.arange(runs), 2 + int(math.log(K))
    centres = np.empty((runs, K, X.shape[1]))
    centres[:, 0] = X[_draw(weights[None], runs, rng)[0]]
    D2 = squared_distances(X, centres[:, 0])
    for k in range(1, K):
        candidates = X[_draw(weights * D2, trials, rng)]
        outcomes = squared_distances(X, candidates)
        np.minimum(outcomes, D2[:, None], out=outcomes)
        best = (outcomes @ weights).argmin(axis=1)
        centres[:, k], D2 = candidates[run, best], outcomes[run, best]
    return centres


def _draw(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """`count` positions from each row of `odds`, with probability in proportion to it."""
    totals = odds.cumsum(axis=1)
    marks = (1 - rng.random((len(odds), count))) * totals[:, -1:]
    return np.array([total.searchsorted(mark) for total, mark in zip(totals, marks, strict=True)])


@dataclass(frozen=True)
class HalfStep:
    """The state just after one action. Nothing is assigned yet at "place": labels −1, SSE NaN."""

    action: Literal["place", "assign", "move"]
    centers: Floats  # (K, d)
    labels: Ints  # (n,)
    sse: float


@dataclass(eq=False, repr=False)
class KMeans(Transformer):
    """Splits the rows into K clusters, each around the mean of its rows.

    Beside scikit-learn's attributes, `centers_path_` holds the best run's centres at the start and
    after every move, and `run_inertias_` the final SSE of every restart.

    Parameters
    ----------
    n_clusters : K.
    init : "k-means++", "random" (K of the rows), or the starting centres themselves.
    n_init : restarts, of which the best is kept. "auto" is 10 for "random", and otherwise 1.
    max_iter : the most moves in one run.
    tol : stop once the centres' squared shift is below this share of the features' mean variance.
    random_state : the seed for the starting centres.

    Example
    -------
    >>> KMeans(2, init=[[0], [1]]).fit([[0], [1], [10], [11]]).cluster_centers_.tolist()
    [[0.5], [10.5]]
    """

    n_clusters: int = 8
    _: KW_ONLY
    init: Data = "k-means++"
    n_init: int | Literal["auto"] = "auto"
    max_iter: int = 300
    tol: float = 1e-4
    random_state: Seed = None

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        K, max_iter = check_int("n_clusters", self.n_clusters), check_int("max_iter", self.max_iter)
        matrix, rng = as_matrix(X), as_rng(self.random_state)
        weights = as_weights(sample_weight, len(matrix))
        if (usable := np.count_nonzero(weights)) < K:
            raise ValueError(f"n_clusters={K} is more than the {usable} rows there are to cluster.")
        # Measured from a point among them, rows that lie far from 0 keep their digits.
        origin = rough_medians(matrix if usable == len(matrix) else matrix[weights > 0])
        rows, tol = centred(matrix, origin), check_number("tol", self.tol)

        runs: list[Run] = []
        n_init, batch = self._restarts(), max(1, MAX_BATCH // len(rows))
        while len(runs) < n_init:
            starts = self._place(rows, origin, weights, min(batch, n_init - len(runs)), rng)
            runs += lloyd(rows, weights, starts, max_iter, tol)
        best = min(runs, key=lambda run: run.sse)

        self.centers_path_ = best.path + origin
        self.cluster_centers_ = self.centers_path_[-1].copy()
        self.labels_, self.inertia_ = best.labels.astype(np.intp), best.sse
        self.n_iter_, self.converged_ = len(best.path) - 1, best.converged
        self.run_inertias_ = np.array([run.sse for run in runs])
        if (found := np.count_nonzero(np.bincount(self.labels_))) < K:
            message = (
                f"Only {found} of the {K} clusters have any rows: X has too few distinct rows, "
                "or a centre started far from all of them."
            )
            warn(message, ConvergenceWarning)
        self._remember_columns(X)
        return self

    def fit_predict(self, X: Data, y: Data = None, sample_weight: Data = None) -> Ints:
        return self.fit(X, y, sample_weight).labels_

    def predict(self, X: Data) -> Ints:
        return _nearest(self._check_query(X), self.cluster_centers_)[0]

    def transform(self, X: Data) -> Floats:
        """The distance from each row to each centre, (n, K)."""
        matrix, origin = self._check_query(X), self.cluster_centers_[0]
        return np.sqrt(squared_distances(centred(matrix, origin), self.cluster_centers_ - origin)).T

    def score(self, X: Data, y: Data = None, sample_weight: Data = None) -> float:
        """Minus the SSE, so that more is better."""
        distances = _nearest(self._check_query(X), self.cluster_centers_)[1]
        return -float(distances @ as_weights(sample_weight, len(distances)))

    def half_steps(self, X: Data, sample_weight: Data = None) -> list[HalfStep]:
        """Replay the best run on the rows it was fitted to: place, assign, move, …, assign."""
        rows = self._check_query(X)
        weights = as_weights(sample_weight, len(rows))
        steps = [HalfStep("place", self.centers_path_[0], np.full(len(rows), -1), math.nan)]
        for centres in self.centers_path_:
            if len(steps) > 1:
                labels = steps[-1].labels
                offsets = rows - centres[labels]
                sse = float(np.vecdot(offsets, offsets) @ weights)
                steps.append(HalfStep("move", centres, labels, sse))
            labels, distances = _nearest(rows, centres)
            steps.append(HalfStep("assign", centres, labels, float(distances @ weights)))
        return steps

    def _restarts(self) -> int:
        asked = None if self.n_init == "auto" else check_int("n_init", self.n_init)
        if not isinstance(self.init, str):
            return 1
        check_choice("init", self.init, ("k-means++", "random"))
        return asked or (10 if self.init == "random" else 1)

    def _place(
        self, X: Floats, origin: Floats, weights: Floats, runs: int, rng: np.random.Generator
    ) -> Floats:
        K, d = self.n_clusters, X.shape[1]
        if not isinstance(self.init, str):
            given = as_matrix(self.init, "init")
            if given.shape != (K, d):
                raise ValueError(f"init must have the shape {(K, d)}; it has {given.shape}.")
            return centred(given, origin)[None]
        if self.init == "k-means++":
            return kmeans_plus_plus(X, weights, K, runs, rng)
        odds = weights / weights.sum()
        return X[[rng.choice(len(X), K, replace=False, p=odds) for _ in range(runs)], :]

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"kmeans{k}" for k in range(len(self.cluster_centers_))]


def _nearest(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """`assign` for one set of centres, and rows of any size."""
    with np.errstate(over="ignore", invalid="ignore"):
        [labels], [distances] = assign(X, centres[None])
    if not distances.max() < math.inf:
        raise ValueError("X is too large to square: rescale its columns first.")
    return labels.astype(np.intp), distances
