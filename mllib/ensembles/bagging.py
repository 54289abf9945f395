"""Bagging: fit a model to each of B bootstrap samples, and average the B predictions.

A random forest bags trees in which each node may choose among only m random features.
"""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Array, Bools, Data, Floats, Ints, Seed
from mllib.base import Classifier, Regressor
from mllib.class_weights import ClassWeight, class_weights
from mllib.ensembles.ensemble import Ensemble, MetaEstimator, reseeded, takes_weights
from mllib.errors import warn
from mllib.metrics import accuracy_score, r2_score
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor
from mllib.trees.fast.memory import BATCH
from mllib.trees.fast.walk import value_blocks
from mllib.trees.settings import TreeSettings, count_or_share, tree_weights
from mllib.trees.structure import Tree, shares
from mllib.validation import as_matrix, as_rng, as_vector, check_choice, check_int, factorize


def bootstrap_counts(rng: np.random.Generator, weights: Floats, size: int, B: int) -> Ints:
    """How often each row is drawn, in B samples of `size` draws with replacement: shape (B, n).

    A row's chance at each draw is its share of the weight.
    """
    n, u = len(weights), rng.random((B, size))
    if weights.min() == weights.max():
        rows = (u * n).astype(np.intp)
    else:
        edges = (weights / weights.max()).cumsum()
        rows = edges.searchsorted(u * edges[-1], "right")
    rows += n * np.arange(B)[:, None]  # so that each sample is counted apart
    return np.bincount(rows.ravel(), minlength=B * n).reshape(B, n)


def fit_member(member: Any, X: Floats, y: Array, w: Array) -> Any:
    """Fit any model to rows with these counts or, without the bootstrap, these weights."""
    used = w > 0
    if w.dtype.kind == "i":  # counts repeat their rows, which means the same to every model
        member.fit(X.repeat(w, axis=0), y.repeat(w))
    elif takes_weights(member):
        member.fit(X[used], y[used], sample_weight=w[used])
    elif np.ptp(w[used]) == 0:
        member.fit(X[used], y[used])
    else:
        raise ValueError(f"{member!r} takes no sample_weight, so it needs bootstrap=True.")
    return member


class BaggingRound(NamedTuple):
    number: int  # of members so far
    counts: Ints  # how often each new member drew each row


@dataclass(eq=False, repr=False)
class Bagging(Ensemble):
    """Inside, every member's prediction has shape (n, outputs): class shares, or one column."""

    n_estimators: int = 10
    _: KW_ONLY
    max_samples: int | float | None = None
    bootstrap: bool = True
    oob_score: bool = False
    random_state: Seed = None

    def _member(self) -> Any:
        """The unfitted model that every member copies."""
        raise NotImplementedError

    def fit_rounds(
        self, X: Data, y: Data, sample_weight: Data = None, *, batch_size: int | None = None
    ) -> Iterator[BaggingRound]:
        """Fit `batch_size` members at each step. The size changes the speed, never the model."""
        matrix, B = as_matrix(X), check_int("n_estimators", self.n_estimators)
        n, weights = len(matrix), tree_weights(sample_weight, len(matrix))
        size = self._sample_size(int(np.count_nonzero(weights)))
        quickest = max(BATCH // max(n, size), 1)
        batch_size = quickest if batch_size is None else check_int("batch_size", batch_size)
        self._start(self._member())
        y, chances = self._learn_target(y, weights)
        # Separate streams keep the first samples and members the same for any B.
        sampling, fitting = map(as_rng, as_rng(self.random_state).integers(2**62, size=2).tolist())
        add_members = self._member_adder(matrix, y, chances > 0, fitting)

        all_counts = np.empty((B, n), dtype=np.int32)
        for done in range(0, B, batch_size):
            counts = all_counts[done : done + batch_size]
            if self.bootstrap:
                counts[:] = bootstrap_counts(sampling, chances, size, len(counts))
                add_members(counts, counts)
            else:
                counts[:] = chances > 0
                add_members(counts if (chances == 1).all() else counts * chances, counts)
            number = done + len(counts)
            self.bootstrap_counts_ = all_counts[:number]
            self._end_round(number, X)
            if self.oob_score and number == B:
                self._score_out_of_bag(matrix, y, weights)
            yield BaggingRound(number, counts)

    def average(self, X: Data) -> Floats:
        """f(x) = (1/B) Σ_b f_b(x), of shape (n, outputs)."""
        blocks = self._predictions(self._check_query(X))
        return np.divide(sum(block.sum(axis=0) for _, block in blocks), self.n_estimators_)

    def predict_each(self, X: Data) -> Floats:
        """Every member's prediction, (B, n), or its class probabilities, (B, n, classes)."""
        each = np.concatenate([block for _, block in self._predictions(self._check_query(X))])
        return each if isinstance(self, Classifier) else each[..., 0]

    def staged_oob_predict(self, X: Data) -> Floats:
        """Out-of-bag averages of the first 1, 2, …, B members, given the training rows X.

        The shape is that of `predict_each`. A row is NaN until some member has left it out.
        """
        each, out = self.predict_each(X), self.bootstrap_counts_ == 0
        if each.shape[:2] != out.shape:
            raise ValueError(f"X must be the {out.shape[1]} rows that the model was fitted on.")
        out = out[..., None] if each.ndim == 3 else out
        with np.errstate(invalid="ignore"):
            return (each * out).cumsum(axis=0) / out.cumsum(axis=0)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the impurity removed, averaged over the members."""
        return shares(self._importances().mean(axis=0))

    def added_trees(self, members: range) -> Tree | None:
        return self.trees_ and self.trees_.select(members)

    def from_total(self, total: Floats, n_members: int) -> Floats:
        return total / n_members

    def _sample_size(self, n: int) -> int:
        check_choice("bootstrap", self.bootstrap, [True, False])
        check_choice("oob_score", self.oob_score, [True, False])
        if not self.bootstrap and (self.oob_score or self.max_samples is not None):
            raise ValueError("oob_score and max_samples need bootstrap=True.")
        size = n if self.max_samples is None else count_or_share("max_samples", self.max_samples, n)
        return max(int(size), 1)

    def _member_adder(
        self, X: Floats, y: Array, used: Bools, rng: np.random.Generator
    ) -> Callable[[Array, Ints], None]:
        """A function that fits and keeps a member for each row of its weights and counts."""
        if type(self._template) in (DecisionTreeClassifier, DecisionTreeRegressor):
            grow = self._template.batch_grower(X, y, used, rng)  # all the trees at once
            return lambda weights, counts: self._trees.extend(grow(weights, counts))
        return lambda weights, _: self._models.extend(
            fit_member(self._copy(y[w > 0], rng), X, y, w) for w in weights
        )

    def _predictions(self, X: Floats) -> Iterator[tuple[slice, Floats]]:
        """Some members at a time, with their predictions: shape (members, n, outputs)."""
        if trees := self._trees.read():
            return value_blocks(trees, X)
        return ((slice(b, b + 1), self._ask(m, X)[None]) for b, m in enumerate(self._models))

    def _running_average(self, X: Data) -> Floats:
        each = self.predict_each(X)
        np.cumsum(each, axis=0, out=each)
        np.divide(each.T, np.arange(1, len(each) + 1), out=each.T)
        return each

    def _score_out_of_bag(self, X: Floats, y: Array, weights: Floats) -> None:
        """Predict each row from the members that never drew it. A row with none is NaN."""
        out = self.bootstrap_counts_ == 0
        total = sum(np.einsum("bn,bnk->nk", out[some], p) for some, p in self._predictions(X))
        with np.errstate(invalid="ignore"):
            average = total / out.sum(axis=0)[:, None]
        if isinstance(self, Classifier):
            self.oob_decision_function_ = average
            predicted, metric = self.classes_[average.argmax(axis=1)], accuracy_score
        else:
            self.oob_prediction_ = predicted = average[:, 0]
            metric = r2_score
        self.oob_score_, scored = np.nan, out.any(axis=0) & (weights > 0)
        if not scored.any():
            warn("No row was ever out of bag, so oob_score_ is NaN.")
        elif (w := self._out_of_bag_weights(y, weights, scored)) is not None:
            self.oob_score_ = metric(y[scored], predicted[scored], sample_weight=w)

    def _out_of_bag_weights(self, y: Array, weights: Floats, scored: Bools) -> Floats | None:
        """The weights of the rows that are scored, or None if they cannot give a fair score."""
        return weights[scored]

    # A regressor uses the next three as they are. A classifier has its own.

    def _learn_target(self, y: Data, weights: Floats) -> tuple[Array, Floats]:
        """y, and each row's chance of being drawn."""
        return as_vector(y, len(weights)), weights

    def _copy(self, y: Array, rng: np.random.Generator) -> Any:
        """An unfitted member for a sample with these targets."""
        return reseeded(self._template, rng)

    def _ask(self, member: Any, X: Floats) -> Floats:
        return np.reshape(member.predict(X), (len(X), 1)).astype(np.float64)


class AveragingRegressor(Bagging, Regressor):
    def predict(self, X: Data) -> Floats:
        return self.average(X)[:, 0]

    def staged_predict(self, X: Data) -> Floats:
        """The predictions from the first 1, 2, …, B members: shape (B, n)."""
        return self._running_average(X)


class AveragingClassifier(Bagging, Classifier):
    def predict_proba(self, X: Data) -> Floats:
        """The members' mean probabilities. A member without any casts one whole vote."""
        return self.average(X)

    def predict(self, X: Data) -> Array:
        likeliest = self.average(X).argmax(axis=1)
        return self.classes_.take(likeliest)

    def staged_predict_proba(self, X: Data) -> Floats:
        """The probabilities from the first 1, 2, …, B members: shape (B, n, classes)."""
        return self._running_average(X)

    def staged_predict(self, X: Data) -> Array:
        """The classes from the first 1, 2, …, B members: shape (B, n)."""
        likeliest = self._running_average(X).argmax(axis=2)
        return self.classes_.take(likeliest)

    def _learn_target(self, y: Data, weights: Floats) -> tuple[Array, Floats]:
        codes = self._learn_classes(y, len(weights))
        return self.classes_.take(codes), weights

    def _copy(self, y: Array, rng: np.random.Generator) -> Any:
        member = super()._copy(y, rng)  # many models refuse one class, but a leaf just names it
        return DecisionTreeClassifier() if (y == y[0]).all() else member

    def _ask(self, member: Any, X: Floats) -> Floats:
        if not hasattr(member, "predict_proba"):
            return 1.0 * (np.asarray(member.predict(X))[:, None] == self.classes_)
        proba = np.zeros((len(X), len(self.classes_)))  # its sample may have lacked a class
        proba[:, self.classes_.searchsorted(member.classes_)] = member.predict_proba(X)
        return proba


@dataclass(eq=False, repr=False)
class BaggingClassifier(AveragingClassifier, MetaEstimator):
    """Averages the probabilities of B copies of a classifier.

    Parameters
    ----------
    estimator : any model with `fit` and `predict`. The default is a fully grown tree.
    n_estimators : B, the number of members.
    max_samples : the size of a bootstrap sample, as a count or a share of the rows.
    bootstrap : if False, every member gets all the rows.
    oob_score : whether to score each row by the members that never drew it.
    random_state : the seed of the samples, and of the members.

    Examples
    --------
    >>> X, y = [[x] for x in range(20)], ["low"] * 10 + ["high"] * 10
    >>> BaggingClassifier(random_state=0).fit(X, y).predict([[2], [17]]).tolist()
    ['low', 'high']
    """

    def _member(self) -> Any:
        return self._estimator_or(DecisionTreeClassifier())


@dataclass(eq=False, repr=False)
class BaggingRegressor(AveragingRegressor, MetaEstimator):
    """Averages the predictions of B copies of a regressor. Its parameters are the classifier's.

    Examples
    --------
    >>> X, y = [[x] for x in range(20)], [0] * 10 + [5] * 10
    >>> BaggingRegressor(random_state=0).fit(X, y).predict([[2], [17]]).tolist()
    [0.0, 5.0]
    """

    def _member(self) -> Any:
        return self._estimator_or(DecisionTreeRegressor())


@dataclass(eq=False, repr=False)
class Forest(TreeSettings):
    """A forest is bagging whose members are trees with `max_features`. Nothing else changes."""

    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "squared_error"
    ccp_alpha: float = 0.0

    def _tree_settings(self) -> dict[str, Any]:
        names = {field.name for field in fields(Forest)} - {"n_estimators", "random_state"}
        return {name: getattr(self, name) for name in names}


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(Forest, AveragingClassifier):
    """Averages the class shares of B random trees.

    Parameters
    ----------
    n_estimators : B, the number of trees.
    max_features : m, how many of the d features each node draws. The default is √d.
    class_weight : "balanced" or a dict from label to weight, which sets each row's chance of being
        drawn; or "balanced_subsample", which balances each tree's sample after it is drawn.
    The others are those of `DecisionTreeClassifier` and `BaggingClassifier`.

    Examples
    --------
    >>> X, y = [[x, x % 3] for x in range(20)], ["low"] * 10 + ["high"] * 10
    >>> RandomForestClassifier(random_state=0).fit(X, y).predict([[2, 2], [17, 2]]).tolist()
    ['low', 'high']
    """

    criterion: str = "gini"
    max_features: int | float | str | None = "sqrt"
    class_weight: ClassWeight = None

    def _member(self) -> DecisionTreeClassifier:
        if not isinstance(self.class_weight, dict):
            choices = "balanced", "balanced_subsample", None
            check_choice("class_weight, unless it is a dict,", self.class_weight, choices)
        each = "balanced" if self.class_weight == "balanced_subsample" and self.bootstrap else None
        return DecisionTreeClassifier(**self._tree_settings(), class_weight=each)

    def _learn_target(self, y: Data, weights: Floats) -> tuple[Array, Floats]:
        y, weights = super()._learn_target(y, weights)
        if self.class_weight is None or self._template.class_weight:
            return y, weights
        wanted = self.class_weight if isinstance(self.class_weight, dict) else "balanced"
        return y, tree_weights(weights * class_weights(wanted, *factorize(y), weights), len(y))

    def _out_of_bag_weights(self, y: Array, weights: Floats, scored: Bools) -> Floats | None:
        """A class with a large weight is seldom left out, so its few rows stand for all of it."""
        if self.class_weight is None:
            return weights[scored]
        codes = factorize(y)[1]
        whole, seen = np.bincount(codes, weights), np.bincount(codes, weights * scored)
        if (absent := self.classes_[(seen == 0) & (whole > 0)]).size:
            warn(
                f"No row of class {absent[0]} was ever out of bag, so oob_score_ is NaN. "
                'Use class_weight="balanced_subsample", or more trees.'
            )
            return None
        return weights[scored] / seen[codes[scored]] * whole[codes[scored]]


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(Forest, AveragingRegressor):
    """Averages the predictions of B random trees.

    Parameters
    ----------
    max_features : m, how many of the d features each node draws. The default is all of them.
    The others are those of `RandomForestClassifier`, without `class_weight`.

    Examples
    --------
    >>> X, y = [[x] for x in range(20)], [0] * 10 + [5] * 10
    >>> RandomForestRegressor(random_state=0).fit(X, y).predict([[0], [19]]).tolist()
    [0.0, 5.0]
    """

    max_features: int | float | str | None = 1.0

    def _member(self) -> DecisionTreeRegressor:
        return DecisionTreeRegressor(**self._tree_settings())
