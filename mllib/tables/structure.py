"""What a table shows with no target: its principal components, and its clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mllib.arrays import Floats, Ints
from mllib.tables.columns import beside
from mllib.tables.memory import room_for
from mllib.tables.prepare import Preparer
from mllib.tables.problem import thinned
from mllib.tables.words import TableError
from mllib.unsupervised import PCA, KMeans, silhouette_score

COMPONENTS = 6
MAX_CLUSTERS = 6
SILHOUETTE_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Structure:
    preparer: Preparer
    pca: PCA
    coordinates: Floats
    """Each row along the first two components."""
    kmeans: tuple[KMeans, ...] = ()
    """For K = 1, 2, ... so far. A table with few distinct rows has fewer than `MAX_CLUSTERS`."""
    silhouettes: tuple[float, ...] = ()
    done: bool = False

    def traits(self, centre: Floats) -> str:
        """The three features in which a cluster's centre is farthest from the mean of all rows."""
        gaps = centre - self.pca.mean_
        features, columns = self.preparer.get_feature_names_out(), self.preparer.sources_
        return ", ".join(
            f"{'high' if gaps[j] > 0 else 'low'} {features[j]}"
            if features[j] == columns[j]
            else f"{features[j]} {'more' if gaps[j] > 0 else 'less'} often"
            for j in np.argsort(-np.abs(gaps), kind="stable")[:3]
        )

    def labelled(self, table: pl.DataFrame, k: int) -> pl.DataFrame:
        """The whole table in its own order, with each row's cluster and first two components."""
        blocks = map(self.preparer.transform, table.iter_slices(2_000))
        kmeans = self.kmeans[min(k, len(self.kmeans)) - 1]
        found = np.vstack(
            [np.c_[kmeans.predict(Z) + 1, _first_two(self.pca.transform(Z))] for Z in blocks]
        )
        added = [pl.Series(f"component {j}", found[:, j].round(6)) for j in (1, 2)]
        return beside(table, [pl.Series("cluster", found[:, 0].astype(int)), *added])


def find_structure(X: pl.DataFrame) -> Iterator[Structure]:
    """PCA of the standardised columns, and then k-means on them for one K after another."""
    preparer = Preparer().fit(X)
    work = 8.0 * len(X) * (5 * len(preparer.sources_) + 100), f"Clustering {len(X):,} rows"
    with room_for(*work):
        Z = preparer.transform(X)
        if (Z[0] == Z).all():
            raise TableError("The rows are all alike, so they have no components and no clusters.")
        pca = PCA(min(COMPONENTS, *Z.shape)).fit(Z)
        coordinates = pca.transform(Z)
        most = min(MAX_CLUSTERS, pl.DataFrame(coordinates.round(9)).n_unique())
    found = Structure(preparer, pca, _first_two(coordinates))
    for k in range(1, most + 1):
        yield found
        with room_for(*work):
            kmeans = KMeans(k, n_init=4, random_state=0).fit(Z)
        silhouettes = (*found.silhouettes, _silhouette(Z, kmeans.labels_))
        found = replace(found, kmeans=(*found.kmeans, kmeans), silhouettes=silhouettes)
    yield replace(found, done=True)


def _first_two(coordinates: Floats) -> Floats:
    """A table of one feature has one component, and lies along a line."""
    return np.pad(coordinates, ((0, 0), (0, 1)))[:, :2]


def _silhouette(Z: Floats, labels: Ints) -> float:
    rows = thinned(np.arange(len(Z)), SILHOUETTE_ROWS)
    defined = 1 < len(np.unique(labels[rows])) < len(rows)
    return silhouette_score(Z[rows], labels[rows]) if defined else np.nan
