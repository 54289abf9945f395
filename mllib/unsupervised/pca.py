"""Principal components: the orthogonal directions along which the data vary most."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Self

import numpy as np

from mllib.arrays import Data, Floats
from mllib.numerics.matrices import EPSILON, column_means, nonzero, rough_medians, row_blocks
from mllib.numerics.solving import qr_triangle
from mllib.preprocessing import Transformer
from mllib.validation import as_matrix, check_choice, check_int, check_number


def mean_and_covariance(X: Floats) -> tuple[Floats, Floats]:
    """μ, and Σ = mean(zzᵀ) − z̄z̄ᵀ, where z is a row measured from any origin.

    That difference would lose its digits with an origin far from μ, so one near it is used.
    """
    (n, d), origin = X.shape, rough_medians(X)
    total, products = np.zeros(d), np.zeros((d, d))
    for rows in row_blocks(n, d, at_least=4 * d):
        Z = X[rows] - origin
        total += np.ones(len(Z)) @ Z
        products += Z.T @ Z
    return origin + total / n, products / n - np.outer(total / n, total / n)


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """Solve Σv = λv. Each λ is the variance along its v; they come largest first, the v in rows."""
    variances, vectors = np.linalg.eigh(covariance)
    return np.maximum(variances[::-1], 0), vectors.T[::-1]


def principal_axes_by_svd(X: Floats, mean: Floats) -> tuple[Floats, Floats]:
    """The same without forming Σ. If the centred X is U S Vᵀ, then Σ = V (S²/n) Vᵀ.

    Σ squares the data, which loses any variance that is tiny beside the largest. This does not.
    """
    n, d = X.shape
    R = qr_triangle(X, np.full(n, 1 / n), mean) if n > d else (X - mean) / np.sqrt(n)
    _, s, Vt = np.linalg.svd(R, full_matrices=False)
    rounding = EPSILON * (10 * s[0] + np.abs(Vt) @ np.abs(mean))
    return np.where(s > rounding, s, 0) ** 2, Vt


def fix_signs(components: Floats) -> Floats:
    """v and −v are equally good. Make the largest loading positive, or the first of equal ones."""
    sizes = np.abs(components)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    return components * np.sign(components[np.arange(len(components)), largest, None])


def components_needed(variances: Floats, share: float) -> int:
    """The least k for which λ₁ + … + λₖ is more than this share of the total variance."""
    too_few = variances.cumsum()[:-1] <= share * variances.sum()
    return 1 + int(too_few.sum())


@dataclass(eq=False, repr=False)
class PCA(Transformer):
    """T = (X − mean) Vᵀ, and X̂ = T V + mean. Variances have the divisor n − 1.

    Parameters
    ----------
    n_components : how many to keep, a share of the variance to exceed, or None for min(n, d).
    whiten : whether to scale each column of T to variance 1.

    Example
    -------
    >>> pca = PCA(1).fit([[0, 0], [3, 4], [6, 8]])
    >>> pca.components_.round(3), pca.explained_variance_.round(3)
    (array([[0.6, 0.8]]), array([25.]))
    """

    n_components: int | float | None = None
    _: KW_ONLY
    whiten: bool = False

    def fit(self, X: Data, y: Data = None) -> Self:
        check_choice("whiten", self.whiten, (True, False))
        matrix = as_matrix(X)
        n, d = matrix.shape
        if n < 2:
            raise ValueError("PCA needs at least 2 rows: a single row has no variance.")
        if isinstance(self.n_components, Integral):
            check_int("n_components", self.n_components, high=min(n, d))
        elif self.n_components is not None:
            check_number("n_components, as a share of the variance,", self.n_components, 0, 1, "()")

        self.mean_, variances, components = self._decompose(matrix)
        variances *= n / (n - 1)
        k = self.n_components_ = self._count(variances)
        self.components_ = fix_signs(components[:k])
        self.explained_variance_ = variances[:k]
        self.explained_variance_ratio_ = variances[:k] / (variances.sum() or 1)
        self.singular_values_ = np.sqrt(variances[:k] * (n - 1))
        self.noise_variance_ = float(variances[k:].sum()) / max(len(variances) - k, 1)
        self.n_samples_ = n
        self._unit = nonzero(np.sqrt(variances[:k]) * self.whiten)
        self._remember_columns(X)
        return self

    def transform(self, X: Data) -> Floats:
        matrix = self._check_query(X)
        V = np.ascontiguousarray(self.components_.T / self._unit)
        T = np.empty((len(matrix), self.n_components_))
        for rows in row_blocks(len(matrix), len(V), at_least=256):
            np.matmul(matrix[rows] - self.mean_, V, out=T[rows])
        return T

    def inverse_transform(self, X: Data) -> Floats:
        self._require_fitted()
        T = self._check_output(X, self.n_components_) * self._unit
        return T @ self.components_ + self.mean_

    def _count(self, variances: Floats) -> int:
        if self.n_components is None:
            return len(variances)
        if self.n_components >= 1:
            return int(self.n_components)
        return components_needed(variances, self.n_components) if variances.any() else 1

    def _decompose(self, X: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean, all min(n, d) variances with the divisor n, and at least the axes to keep."""
        n, d = X.shape
        with np.errstate(over="ignore", invalid="ignore"):
            if n >= d:
                mean, products = mean_and_covariance(X)
            else:  # Σ = ZᵀZ / n for the centred Z. ZZᵀ / n is smaller, with the same eigenvalues.
                mean = column_means(X, np.full(n, 1 / n))
                products = (Z := X - mean) @ Z.T / n
        total = products.trace()
        if not total < 1e290 or (total < 1e-290 and (mean != X).any()):
            raise ValueError("X is too large or too small to square: rescale its columns first.")
        variances, axes = principal_axes(products)
        k = self._count(variances)
        if variances[k - 1] > 1e-8 * variances[0]:  # all that are kept are accurate
            if n < d:
                axes = axes[:k] @ Z / np.sqrt(n * variances[:k, None])
            return mean, variances, axes
        return mean, *principal_axes_by_svd(X, mean)

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"pca{k}" for k in range(self.n_components_)]
