"""Changes to the columns that are learned from the training rows and applied to any others."""

import math
from dataclasses import KW_ONLY, dataclass
from itertools import combinations, combinations_with_replacement
from typing import Self

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.base import Estimator
from mllib.numerics.matrices import EPSILON, column_means, column_spreads
from mllib.validation import as_matrix, as_weights, check_choice, check_int

MAX_OUTPUT_FEATURES = 100_000


class Transformer(Estimator):
    def fit(self, X: Data, y: Data = None) -> Self:
        raise NotImplementedError

    def transform(self, X: Data) -> Floats:
        raise NotImplementedError

    def fit_transform(self, X: Data, y: Data = None, **fit_params: Data) -> Floats:
        return self.fit(X, y, **fit_params).transform(X)

    def get_feature_names_out(self, input_features: Data = None) -> Array:
        self._require_fitted()
        if input_features is None:
            numbered = [f"x{j}" for j in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", numbered)
        if len(input_features) != self.n_features_in_:
            raise ValueError(f"input_features must name {self.n_features_in_} columns.")
        return np.array(self._output_names([str(name) for name in input_features]), dtype=object)

    def _output_names(self, names: list[str]) -> list[str]:
        return names

    def _check_output(self, Z: Data, width: int) -> Floats:
        """The first step of `inverse_transform`."""
        matrix = as_matrix(Z)
        if matrix.shape[1] != width:
            raise ValueError(f"X has {matrix.shape[1]} features, but transform gives {width}.")
        return matrix


@dataclass(eq=False, repr=False, kw_only=True)
class StandardScaler(Transformer):
    """z = (x − mean) / standard deviation, with divisor n. A constant column is only centred."""

    with_mean: bool = True
    with_std: bool = True

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        check_choice("with_mean", self.with_mean, (True, False))
        check_choice("with_std", self.with_std, (True, False))
        matrix = as_matrix(X)
        weights = as_weights(sample_weight, len(matrix))
        weights = weights / weights.sum()
        self.mean_ = column_means(matrix, weights)
        spread = column_spreads(matrix, weights, self.mean_)
        varies = spread > 2 * EPSILON * np.abs(self.mean_)  # by more than rounding
        self.scale_ = np.where(varies & self.with_std, spread, 1.0)
        with np.errstate(over="ignore"):
            self.var_ = spread**2
        self._shift = self.mean_ * self.with_mean
        self._remember_columns(X)
        return self

    def transform(self, X: Data) -> Floats:
        Z = self._check_query(X) - self._shift
        Z /= self.scale_
        return Z

    def inverse_transform(self, X: Data) -> Floats:
        self._require_fitted()
        return self._check_output(X, self.n_features_in_) * self.scale_ + self._shift


@dataclass(eq=False, repr=False)
class PolynomialFeatures(Transformer):
    """Every product of up to `degree` features: (a, b) becomes (1, a, b, a², ab, b²)."""

    degree: int = 2
    _: KW_ONLY
    interaction_only: bool = False
    include_bias: bool = True

    def fit(self, X: Data, y: Data = None) -> Self:
        degree = check_int("degree", self.degree, low=0 if self.include_bias else 1, high=1000)
        check_choice("interaction_only", self.interaction_only, (True, False))
        check_choice("include_bias", self.include_bias, (True, False))
        d = as_matrix(X).shape[1]
        degrees = range(0 if self.include_bias else 1, degree + 1)
        count = sum(math.comb(d if self.interaction_only else d + k - 1, k) for k in degrees)
        if count > MAX_OUTPUT_FEATURES:
            raise ValueError(
                f"degree={degree} on {d} features would make more than {MAX_OUTPUT_FEATURES:,} "
                "columns. Lower the degree or use fewer features."
            )
        choose = combinations if self.interaction_only else combinations_with_replacement
        self._terms = [term for k in degrees for term in choose(range(d), k)]
        self.n_output_features_ = count
        self._remember_columns(X)
        return self

    @property
    def powers_(self) -> Array:
        """The exponent of each input (columns) in each output (rows)."""
        self._require_fitted()
        return np.array([[t.count(j) for j in range(self.n_features_in_)] for t in self._terms])

    def transform(self, X: Data) -> Floats:
        columns = np.ascontiguousarray(self._check_query(X).T)
        Z = np.empty((len(self._terms), columns.shape[1]))
        made: dict[tuple[int, ...], Floats | float] = {(): 1.0}
        with np.errstate(over="raise"):
            for product, term in zip(Z, self._terms, strict=True):
                try:  # each product is an earlier one times one more feature
                    np.multiply(made[term[:-1]], columns[term[-1]] if term else 1.0, out=product)
                except FloatingPointError:
                    raise ValueError("The powers of X overflow: standardise it first.") from None
                made[term] = product
        return Z.T

    def _output_names(self, names: list[str]) -> list[str]:
        def power(j: int, k: int) -> str:
            return names[j] if k == 1 else f"{names[j]}^{k}"

        return [
            " ".join(power(j, term.count(j)) for j in dict.fromkeys(term)) or "1"
            for term in self._terms
        ]
