"""Models that learn from X alone."""

from mllib.unsupervised.kmeans import KMeans
from mllib.unsupervised.pca import PCA
from mllib.unsupervised.silhouette import silhouette_samples, silhouette_score

__all__ = ["PCA", "KMeans", "silhouette_samples", "silhouette_score"]
