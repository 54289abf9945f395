"""Gradient boosting: gradient descent on the predictions, with a small tree as every step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.base import Regressor
from mllib.ensembles import losses
from mllib.ensembles.additive import Additive, AdditiveClassifier
from mllib.ensembles.losses import Leaves, Loss
from mllib.errors import DivergenceError
from mllib.model_selection import train_test_split
from mllib.numerics.special import one_hot, sigmoid, softmax
from mllib.trees import DecisionTreeRegressor
from mllib.trees.fast.histograms import residual_grower
from mllib.trees.fast.residuals import Settings, rounds_as_tree
from mllib.trees.fast.walk import value_blocks
from mllib.trees.settings import TreeSettings, tree_weights
from mllib.trees.structure import Tree, shares
from mllib.validation import as_matrix, as_rng, as_vector, check_choice, check_int, check_number


def gradient_round(
    loss: Loss, y: Floats, F: Floats, fit_tree: Callable[[Floats], Leaves], nu: float, l2: float
) -> tuple[Floats, Floats, Floats]:
    """F ← F + ν·h, for a tree h fitted to r = −∂L/∂F whose leaves γ are refitted to the loss."""
    r = loss.residual(y, F)
    leaves = fit_tree(r)
    gamma = loss.leaf_values(y, F, r, leaves, l2)
    return r, gamma, F + nu * gamma[leaves.of_row]


class GradientRound(NamedTuple):
    """One round, on the training rows. Arrays are (n,), or (n, classes) for three or more."""

    number: int  # counted from 1
    residual: Floats  # what the tree was fitted to
    score: Floats  # F after the round
    loss: float


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoosting(TreeSettings, Additive):
    """Inside the loop, y and F have shape (outputs, n), and a round grows a tree for each."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 3
    subsample: float = 1.0
    l2_regularization: float = 0.0
    max_bins: int | str | None = "auto"
    n_iter_no_change: int | None = None
    validation_fraction: float = 0.1
    tol: float = 1e-4

    def fit_rounds(self, X: Data, y: Data, sample_weight: Data = None) -> Iterator[GradientRound]:
        """Fit one round at each step. In between, the model is the one fitted so far."""
        matrix, rng = as_matrix(X), as_rng(self.random_state)
        weights = tree_weights(sample_weight, len(matrix))
        n_rounds = check_int("n_estimators", self.n_estimators)
        nu = check_number("learning_rate", self.learning_rate)
        l2 = check_number("l2_regularization", self.l2_regularization)
        subsample = check_number("subsample", self.subsample, 0, 1, "(]")
        tol = check_number("tol", self.tol)
        self._start(DecisionTreeRegressor(max_depth=self.max_depth))
        self.loss_ = loss = self._learn_loss(y, len(matrix))
        used: Array | slice = slice(None) if weights.all() else weights > 0
        y, matrix, weights = self._target(y, len(matrix))[:, used], matrix[used], weights[used]
        # Equal weights become exactly 1, so that rounding cannot break a tie in another way.
        unit = float(weights[0]) if weights.min() == weights.max() else 1.0
        weights, l2 = weights / unit, l2 / unit
        w, w_validation = self._hold_out(y, weights, rng)
        limits, m = self._limits(int(np.count_nonzero(w))), self._features_per_node(matrix.shape[1])
        grower = residual_grower(matrix, Settings(w, len(y), limits, l2, m, rng), self.max_bins)
        self._trees.assemble = partial(rounds_as_tree, unit)
        self._nu, self._losses, self._validation_losses = nu, list[float](), list[float]()

        def fit_tree(r: Floats) -> Leaves:
            of_row, count = grower.grow(r)
            return Leaves(of_row, drawn, count)

        self.initial_score_ = loss.start(y, w)
        F = self.initial_score_[:, None].repeat(len(w), axis=1)
        ceiling = self._ceiling(loss.adapted(y, F, w), y, F)
        if w_validation is not None:
            tol *= self._unit_of_loss(loss.adapted(y, F, w), y, F)
        for number in range(1, n_rounds + 1):
            if subsample < 1 or number == 1:
                drawn = _subsampled(w, subsample, rng) if subsample < 1 else w
                N = float(drawn.sum())
                grower.draw(drawn)
            loss = loss.adapted(y, F, drawn)
            r, gamma, F = gradient_round(loss, y, F, fit_tree, nu, l2)

            each = loss(y, F).ravel()
            mean_loss = loss.reported * float(each.dot(drawn)) / N
            if not mean_loss <= ceiling:
                raise DivergenceError(
                    f"Training diverged in round {number}: learning_rate={nu:g} overshoots so far "
                    "that the loss keeps growing. Use a learning_rate below 2."
                )
            self._trees.notes.append((grower.notes, gamma))
            self._losses.append(mean_loss)
            if w_validation is not None:
                self._validation_losses.append(loss.reported * float(each @ w_validation))
            self._end_round(number, X)
            outputs = 0 if len(F) == 1 else slice(None)
            yield GradientRound(number, r[outputs].T, F[outputs].T, mean_loss)
            if _has_stalled(self._validation_losses, self.n_iter_no_change, tol):
                return

    @property
    def estimators_(self) -> Array:
        """The trees as regressors that predict γ, without ν: shape (rounds, outputs)."""
        return np.array(super().estimators_, dtype=object).reshape(self.n_estimators_, -1)

    @property
    def train_score_(self) -> Floats:
        """The loss after each round, on the rows that the round was fitted to."""
        self._require_fitted()
        return np.array(self._losses)

    @property
    def validation_score_(self) -> Floats:
        """The loss after each round on the rows held out for early stopping, if there are any."""
        self._require_fitted()
        return np.array(self._validation_losses)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the squared error that the splits removed from the residuals."""
        trees = self.trees_
        weight = trees.weighted_n_node_samples[trees.roots, None]
        return shares((trees.importances(self.n_features_in_) / weight).sum(axis=0))

    def staged_residuals(self, X: Data, y: Data, start: int = 0, stop: int | None = None) -> Floats:
        """The pseudo-residuals that each of these rounds starts from, shaped as `staged_scores`."""
        matrix = self._check_query(X)
        rounds, target = self._rounds(start, stop), self._target(y, len(matrix))
        scores, w = self._scores_before(matrix, rounds), np.ones(len(matrix))
        for F in scores.transpose(0, 2, 1):
            F[:] = self.loss_.adapted(target, F, w).residual(target, F)
        return scores[..., 0 if len(target) == 1 else slice(None)]

    def added_trees(self, rounds: range) -> Tree:
        K = len(self.initial_score_)
        trees = self.trees_.select(range(K * rounds.start, K * rounds.stop))
        value = self._nu * trees.value * one_hot(trees.owner % K, K)
        return replace(trees, value=value, owner=trees.owner // K)

    def _hold_out(
        self, target: Floats, w: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats | None]:
        """The weights for training and, if it may stop early, those that average a validation."""
        if self.n_iter_no_change is None:
            return w, None
        check_int("n_iter_no_change", self.n_iter_no_change)
        share = check_number("validation_fraction", self.validation_fraction, 0, 1, "()")
        strata = np.arange(1, len(target) + 1) @ target if hasattr(self, "classes_") else None
        _, held = train_test_split(
            np.arange(len(w)), test_size=share, random_state=rng, stratify=strata
        )
        validation = np.zeros(len(w))
        validation[held] = w[held]
        return w - validation, validation / validation.sum()

    def _steps(self, X: Floats, rounds: range) -> Iterator[Floats]:
        K = len(self.initial_score_)
        trees = self.trees_.select(range(K * rounds.start, K * rounds.stop))
        for _, block in value_blocks(replace(trees, value=self._nu * trees.value), X, group=K):
            yield block.reshape(-1, K, len(X)).transpose(0, 2, 1)

    def _ceiling(self, loss: Loss, y: Floats, F: Floats) -> float:
        """The loss above which training has diverged."""
        return np.inf

    def _unit_of_loss(self, loss: Loss, y: Floats, F: Floats) -> float:
        """What `tol` is a share of. A log loss has no units."""
        return 1.0

    def _learn_loss(self, y: Data, n: int) -> Loss:
        raise NotImplementedError

    def _target(self, y: Data, n: int) -> Floats:
        """y as the loss takes it, of shape (outputs, n)."""
        raise NotImplementedError


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingRegressor(GradientBoosting, Regressor):
    """Adds up small trees, each fitted to what the earlier ones left unexplained.

    Parameters
    ----------
    loss : "squared_error", "absolute_error", "huber" (δ is the quantile `alpha`), or a `Loss`.
    n_estimators, learning_rate : the number of rounds, and the shrinkage ν.
    subsample : the share of the rows that each round draws, without replacement.
    l2_regularization : λ, the penalty on the leaves' values.
    max_bins : the most bins for each feature. None tries every threshold; "auto" bins large data.
    n_iter_no_change : stop when the loss on a held-out `validation_fraction` of the rows beats
        none of that many earlier rounds by `tol`.
    The others, such as `max_depth`, are those of `DecisionTreeRegressor`.

    Examples
    --------
    >>> model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5)
    >>> [step.score.tolist() for step in model.fit_rounds([[0], [1]], [0, 8])]
    [[2.0, 6.0], [1.0, 7.0]]
    """

    loss: str | Loss = "squared_error"
    alpha: float = 0.9

    def _learn_loss(self, y: Data, n: int) -> Loss:
        if isinstance(self.loss, Loss):
            return self.loss
        by_name = {
            "squared_error": losses.SquaredLoss(),
            "absolute_error": losses.AbsoluteLoss(),
            "huber": losses.HuberLoss(quantile=check_number("alpha", self.alpha, 0, 1, "()")),
        }
        check_choice("loss", self.loss, by_name)
        return by_name[self.loss]

    def _target(self, y: Data, n: int) -> Floats:
        target = as_vector(y, n)
        if np.abs(target).max() > 1e100:
            raise ValueError("y holds values beyond ±1e100, whose squares overflow: rescale it.")
        return target[None]

    def _ceiling(self, loss: Loss, y: Floats, F: Floats) -> float:
        return 1e6 * float(loss(y, F).max()) if self._nu >= 2 else np.inf

    def _unit_of_loss(self, loss: Loss, y: Floats, F: Floats) -> float:
        """A row's median loss at the start, which follows y's units and ignores outliers."""
        each = loss.reported * loss(y, F)
        return float(np.median(each[each > 0])) if each.any() else 0.0


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(GradientBoosting, AdditiveClassifier):
    """Boosts the log-odds of two classes, or one softmax score for each of more.

    Parameters
    ----------
    loss : only "log_loss".
    The others are those of `GradientBoostingRegressor`, without `alpha`.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> GradientBoostingClassifier(max_depth=2).fit(X, y).predict([[0, 1], [1, 1]]).tolist()
    ['differ', 'same']
    """

    loss: str = "log_loss"

    def _learn_loss(self, y: Data, n: int) -> Loss:
        check_choice("loss", self.loss, ["log_loss"])
        self._learn_two_or_more_classes(y, n)
        return losses.LogisticLoss() if len(self.classes_) == 2 else losses.MultinomialLoss()

    def _target(self, y: Data, n: int) -> Floats:
        indicators = np.ascontiguousarray(one_hot(self._codes(y, n), len(self.classes_)).T)
        return indicators[1:] if len(indicators) == 2 else indicators

    def _probabilities(self, F: Floats, n_rounds: int) -> Floats:
        return sigmoid(F * np.array([-1, 1])) if F.shape[-1] == 1 else softmax(F)


def _subsampled(w: Floats, share: float, rng: np.random.Generator) -> Floats:
    """The weights of a random share of the rows that have any, and 0 for the others."""
    rows, drawn = rng.permutation(w.nonzero()[0]), np.zeros(len(w))
    rows = rows[: max(int(share * len(rows)), 1)]
    drawn[rows] = w[rows]
    return drawn


def _has_stalled(losses: list[float], patience: int | None, tol: float) -> bool:
    """Whether the last loss beats none of the `patience` before it by `tol`."""
    if patience is None or len(losses) <= patience:
        return False
    return losses[-1] + tol >= max(losses[-patience - 1 : -1])
