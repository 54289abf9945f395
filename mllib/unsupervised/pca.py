"""Principal components: the orthogonal directions along which the data vary most."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Self

import numpy as np

from mllib.arrays import Data, Floats
from mllib.linear import factors, matrices
from mllib.preprocessing import Transformer
from mllib.unsupervised.lanczos import leading_axes
from mllib.validation import as_matrix, check_choice, check_int, check_number


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """Solve Σv = λv. Each λ is the variance along its v; they come largest first, the v in rows."""
    variances, vectors = np.linalg.eigh(covariance)
    return np.maximum(variances[::-1], 0), vectors.T[::-1]


def fix_signs(components: Floats) -> Floats:
    """v and −v are equally good. Make the largest loading positive, or the first of equal ones."""
    sizes = np.abs(components)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    signed: Floats = components * np.sign(components[np.arange(len(components)), largest, None])
    return signed


@dataclass(eq=False, repr=False)
class PCA(Transformer):
    """T = (X − mean) Vᵀ, and X̂ = T V + mean. Variances have the divisor n − 1.

    n_components: how many to keep, a share of the variance to exceed, or None for min(n, d).
    whiten: scale each column of T to variance 1.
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
        self._unit = matrices.nonzero(np.sqrt(variances[:k]) * self.whiten)
        self._remember_columns(X)
        return self

    def transform(self, X: Data) -> Floats:
        matrix = self._check_query(X)
        V = np.ascontiguousarray(self.components_.T / self._unit)
        T = np.empty((len(matrix), self.n_components_))
        for rows in matrices.row_blocks(len(matrix), len(V), at_least=256):
            np.matmul(matrix[rows] - self.mean_, V, out=T[rows])
        return T

    def inverse_transform(self, X: Data) -> Floats:
        self._require_fitted()
        T = self._check_output(X, self.n_components_) * self._unit
        reconstruction: Floats = T @ self.components_ + self.mean_
        return reconstruction

    def _count(self, variances: Floats) -> int:
        if self.n_components is None:
            return len(variances)
        if self.n_components >= 1:
            return int(self.n_components)
        short = variances.cumsum()[:-1] <= self.n_components * variances.sum()
        return 1 + int(short.sum()) if variances.any() else 1

    def _decompose(self, X: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean, all min(n, d) variances with divisor n, and at least the components to keep.

        The covariance squares the data, so it resolves variances only down to a small share of the
        largest. If one that is kept lies below that, the SVD of the data themselves takes over.
        """
        n, d = X.shape
        with np.errstate(over="ignore", invalid="ignore"):
            if n >= d:
                mean, products = matrices.moments(X)
            else:  # XXᵀ is smaller than XᵀX, and has the same eigenvalues
                mean = matrices.column_means(X)
                centred = X - mean
                products = centred @ centred.T / n
        total = products.trace()
        if not total < 1e290 or (total < 1e-290 and (mean != X).any()):
            raise ValueError("X is too large or too small to square: rescale its columns first.")
        variances, vectors = self._axes(products)
        k = self._count(variances)
        if variances[k - 1] > 1e-8 * variances[0]:
            if n < d:
                vectors = vectors[:k] @ centred / np.sqrt(n * variances[:k, None])
            return mean, variances, vectors

        R = factors.triangle(X, np.full(n, 1 / n), mean) if n > d else (X - mean) / np.sqrt(n)
        _, s, Vt = np.linalg.svd(R, full_matrices=False)
        rounding = matrices.EPSILON * (10 * s[0] + np.abs(Vt) @ np.abs(mean))
        return mean, np.where(s > rounding, s, 0) ** 2, Vt

    def _axes(self, products: Floats) -> tuple[Floats, Floats]:
        """Of the variances that are not kept only the sum is used, so they may come evened out."""
        k = self.n_components
        if not isinstance(k, Integral) or not (few := leading_axes(products, int(k))):
            return principal_axes(products)
        others = len(products) - len(few[0])
        rest = max(products.trace() - few[0].sum(), 0) / others
        return np.r_[few[0], np.full(others, rest)], few[1]

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"pca{k}" for k in range(self.n_components_)]
