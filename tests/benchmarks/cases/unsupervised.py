from functools import partial

import numpy as np
from sklearn import cluster, decomposition, metrics

from mllib.unsupervised import PCA, KMeans, silhouette_score
from tests.benchmarks.library import Case, Race


def blobs(n, d, K):
    """Groups that overlap in any dimension, so that Lloyd's algorithm has work to do."""
    rng = np.random.default_rng(0)
    groups = rng.integers(K, size=n)
    return rng.normal(0, 4 / np.sqrt(d), (K, d))[groups] + rng.normal(size=(n, d)), groups


def kmeans(n, d, K, n_init):
    """Three seeds a side: the number of moves, and so the time, is a matter of luck."""
    X, _ = blobs(n, d, K)

    def job(model):
        return [model(K, n_init=n_init, random_state=seed).fit(X) for seed in range(3)]

    return Race(
        ours=partial(job, KMeans),
        theirs=partial(job, cluster.KMeans),
        quality=lambda models: np.mean([model.inertia_ for model in models]) / n,
    )


def kmeans_predict(n, d, K):
    X, _ = blobs(n, d, K)
    ours, theirs = (model(K, init=X[:K], max_iter=3).fit(X) for model in (KMeans, cluster.KMeans))
    return Race(partial(ours.predict, X), partial(theirs.predict, X), np.mean)


def pca(n, d, k):
    X, _ = blobs(n, d, 8)
    return Race(
        ours=lambda: PCA(k).fit(X),
        theirs=lambda: decomposition.PCA(k, random_state=0).fit(X),
        quality=lambda model: model.explained_variance_ratio_.sum(),
    )


def silhouette(n, d):
    X, groups = blobs(n, d, 4)
    return Race(
        partial(silhouette_score, X, groups), partial(metrics.silhouette_score, X, groups), float
    )


CASES = [
    Case("k-means 300 x 2, 10 restarts, 3 fits", partial(kmeans, 300, 2, 4, 10), target=4),
    Case("k-means 100,000 x 50, 3 fits", partial(kmeans, 100_000, 50, 8, 1), 0.8, memory=True),
    Case("k-means predict 300 x 2", partial(kmeans_predict, 300, 2, 4), target=1),
    Case("k-means predict 100,000 x 2", partial(kmeans_predict, 100_000, 2, 8), target=1),
    Case("k-means predict 100,000 x 50", partial(kmeans_predict, 100_000, 50, 8), target=1),
    Case("silhouette 300 x 2", partial(silhouette, 300, 2), target=2),
    Case("PCA 300 x 10", partial(pca, 300, 10, 2), target=2),
    Case("PCA 100,000 x 50", partial(pca, 100_000, 50, 10), 0.8, memory=True),
    Case("PCA 3,000 x 1,000, beside the randomised solver", partial(pca, 3000, 1000, 5)),
]
