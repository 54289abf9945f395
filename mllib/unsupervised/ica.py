"""Independent components: find the sources s behind the mixtures x = As.

After whitening, only a rotation W is left to find. A mixture is more Gaussian than its sources,
so FastICA turns W until every output is as far from Gaussian as it can be.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from mllib.arrays import Data, Floats, Seed
from mllib.errors import ConvergenceWarning, warn
from mllib.numerics.distances import centred
from mllib.numerics.matrices import column_means
from mllib.preprocessing import Transformer
from mllib.unsupervised.pca import fix_signs, principal_axes_by_svd
from mllib.validation import as_matrix, as_rng, check_choice, check_int, check_number

Contrast = Callable[[Floats], tuple[Floats, Floats]]
"""Gives g(s) and g′(s), where g = G′, and the mean of G(s) measures how non-Gaussian s is."""


def logcosh(s: Floats) -> tuple[Floats, Floats]:
    """G(s) = log cosh s."""
    g = np.tanh(s)
    return g, 1 - g * g


def exp(s: Floats) -> tuple[Floats, Floats]:
    """G(s) = −exp(−s²/2), which outliers affect least."""
    bell = np.exp(-s * s / 2)
    return s * bell, (1 - s * s) * bell


def cube(s: Floats) -> tuple[Floats, Floats]:
    """G(s) = s⁴/4, which measures kurtosis."""
    return s * s * s, 3 * s * s


CONTRASTS: dict[str, Contrast] = {"logcosh": logcosh, "exp": exp, "cube": cube}


def whiten(X: Floats) -> tuple[Floats, Floats]:
    """Z = (X − mean) Kᵀ, which has covariance I (with the divisor n), and K.

    The rows of K are the principal axes, each divided by the standard deviation along it.
    An axis along which X does not vary is left out.
    """
    mean = column_means(X, np.full(len(X), 1 / len(X)))
    variances, axes = principal_axes_by_svd(X, mean)
    K = fix_signs(axes[variances > 0]) / np.sqrt(variances[variances > 0, None])
    return (K @ (X - mean).T).T, K


def decorrelate(W: Floats) -> Floats:
    """(WWᵀ)^−½ W, the nearest matrix with orthonormal rows. If W = U S Vᵀ, it is U Vᵀ."""
    U, _, Vt = np.linalg.svd(W)
    return U @ Vt


def ica_update(Z: Floats, W: Floats, contrast: Contrast = logcosh) -> Floats:
    """w ← mean(z g(wᵀz)) − mean(g′(wᵀz)) w for each row w of W, and then decorrelate the rows."""
    g, slope = contrast(W @ Z.T)
    return decorrelate(g @ Z / len(Z) - slope.mean(axis=1, keepdims=True) * W)


class Step(NamedTuple):
    W: Floats  # the estimated sources are Z Wᵀ
    change: float  # the largest 1 − |cos| of the angle that a row turned by; ∞ at the start


def fastica(
    Z: Floats, W: Floats, contrast: Contrast = logcosh, tol: float = 1e-4, max_iter: int = 200
) -> Iterator[Step]:
    """The start, and then each update, until no row turns. w and −w are the same direction."""
    W = decorrelate(W)
    yield Step(W, math.inf)
    for _ in range(max_iter):
        old, W = W, ica_update(Z, W, contrast)
        change = float(np.abs(1 - np.abs(np.vecdot(W, old))).max())
        yield Step(W, change)
        if change < tol:
            return


@dataclass(eq=False, repr=False)
class FastICA(Transformer):
    """S = (X − mean_) components_ᵀ, with columns that are as independent as possible.

    The order, sign and scale of the sources cannot be known. Each is given variance 1.
    `fit` also sets `mixing_` (A), `whitening_` (K), `n_iter_` and `converged_`.

    Parameters
    ----------
    n_components : the number of sources. The default is the number of directions in which X varies.
    whiten : "unit-variance", or False if X is already centred and white.
    fun : the measure of non-Gaussianity: "logcosh", "exp" or "cube".
    max_iter : the most updates.
    tol : stop once 1 − |cos| of every row's turn is below this.
    w_init : the starting W. The default is random.
    random_state : the seed for that start.

    Example
    -------
    >>> S = np.random.default_rng(0).uniform(-1, 1, (2000, 2))
    >>> found = FastICA(random_state=0).fit_transform(S @ [[1, 1], [1, 2]])
    >>> np.abs(np.corrcoef(S.T, found.T)[:2, 2:]).max(axis=1).round(2)
    array([1., 1.])
    """

    n_components: int | None = None
    _: KW_ONLY
    whiten: Literal["unit-variance", False] = "unit-variance"
    fun: Literal["logcosh", "exp", "cube"] = "logcosh"
    max_iter: int = 200
    tol: float = 1e-4
    w_init: Data = None
    random_state: Seed = None

    def fit(self, X: Data, y: Data = None) -> Self:
        check_choice("fun", self.fun, CONTRASTS)
        tol, max_iter = check_number("tol", self.tol), check_int("max_iter", self.max_iter)
        Z, K = self._whiten(as_matrix(X))
        k, rng = len(K), as_rng(self.random_state)
        start = rng.normal(size=(k, k)) if self.w_init is None else as_matrix(self.w_init, "w_init")
        if start.shape != (k, k):
            raise ValueError(f"w_init must have the shape {(k, k)}; it has {start.shape}.")

        for numbered in enumerate(fastica(Z, start, CONTRASTS[self.fun], tol, max_iter)):
            self.n_iter_, (W, change) = numbered

        self.converged_ = change < tol
        self.whitening_, self.components_ = K, W @ K
        self.mixing_ = (K.T / np.vecdot(K, K)) @ W.T  # the rows of K are orthogonal, and of W too
        if not self.converged_ and tol > 0:
            message = (
                f"FastICA had not converged after max_iter={max_iter}. Raise max_iter or tol. "
                "If two sources are Gaussian, no rotation is better than another."
            )
            warn(message, ConvergenceWarning)
        self._remember_columns(X)
        return self

    def transform(self, X: Data) -> Floats:
        return (self._check_query(X) - self.mean_) @ self.components_.T

    def inverse_transform(self, X: Data) -> Floats:
        self._require_fitted()
        return self._check_output(X, len(self.components_)) @ self.mixing_.T + self.mean_

    def _whiten(self, X: Floats) -> tuple[Floats, Floats]:
        """Set `mean_`, and return Z and K for as many sources as were asked for."""
        check_choice("whiten", self.whiten, ("unit-variance", False))
        n, d = X.shape
        asked = None if self.n_components is None else check_int("n_components", self.n_components)
        if not self.whiten:
            if asked not in (None, d):
                raise ValueError(f"With whiten=False, n_components must be None or {d}.")
            self.mean_: Floats = np.zeros(d)
            return centred(X, self.mean_), np.eye(d)
        self.mean_ = column_means(X, np.full(n, 1 / n))
        centred(X, self.mean_)  # refuses values that cannot be squared
        Z, K = whiten(np.asfortranarray(X))
        if len(K) < (asked or 1):
            raise ValueError(
                f"X varies in only {len(K)} directions, which is too few for {asked or 1} sources. "
                "It has too few rows or columns, or a column is constant or follows from others."
            )
        return Z[:, :asked], K[:asked]

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"fastica{k}" for k in range(len(self.components_))]
