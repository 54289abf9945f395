"""What all boosting shares: a score F_t = F_{t−1} + (round t's step), readable at any round."""

from collections.abc import Iterator

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.base import Classifier
from mllib.ensembles.ensemble import Ensemble
from mllib.trees.structure import Tree
from mllib.trees.surface import paint_sum, rounds_to_paint
from mllib.validation import as_labels, as_vector, check_int


class Additive(Ensemble):
    """Inside, scores have shape (n, outputs): one output, or one for each of three or more classes.

    `start` and `stop` select rounds as a slice does: start=0, stop=3 is the first three.
    """

    initial_score_: Floats

    def predict(self, X: Data) -> Array:
        return self._decide(self._score(X))

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        for block in self._stages(self._check_query(X)):
            yield from self._decide(block)

    def staged_scores(self, X: Data, start: int = 0, stop: int | None = None) -> Floats:
        """F after each of these rounds: (rounds, n), or (rounds, n, classes) for three or more."""
        matrix, rounds = self._check_query(X), self._rounds(start, stop)
        return _squeezed(self._scores_before(matrix, range(rounds.start + 1, rounds.stop + 1)))

    def staged_error(self, X: Data, y: Data) -> Floats:
        """The mean squared error, or the share of mistakes, after each round."""
        return ErrorCurve(self, X, y).update()

    def paint_scores(self, xs: Data, ys: Data, stop: int | None = None) -> Floats:
        """F on a 2-D grid after `stop` rounds, of shape (len(ys), len(xs), outputs)."""
        if stop == 0:
            return 0 * self.paint_scores(xs, ys, 1) + self.initial_score_
        return paint_sum(rounds_to_paint(self, 0, stop), xs, ys)[0] + self.initial_score_

    def added_trees(self, rounds: range) -> Tree | None:
        """What these rounds add to F, as a tree for each; None if the learners are not trees."""
        raise NotImplementedError

    def from_total(self, total: Floats, n_rounds: int) -> Floats:
        """What the model predicts where the steps of its first rounds add up to `total`."""
        return self.initial_score_ + total

    def _rounds(self, start: int, stop: int | None) -> range:
        fitted = self.n_estimators_
        stop = fitted if stop is None else check_int("stop", stop, 0, fitted)
        return range(check_int("start", start, 0, stop), stop)

    def _score(self, X: Data) -> Floats:
        matrix = self._check_query(X)
        return self._sum(matrix, range(self.n_estimators_))

    def _sum(self, X: Floats, rounds: range) -> Floats:
        F = np.tile(self.initial_score_, (len(X), 1))
        for steps in self._steps(X, rounds) if rounds else ():
            steps[0] += F  # the same order of additions as in the stages, so that ties agree
            F = steps.sum(axis=0)
        return F

    def _stages(
        self, X: Floats, rounds: range | None = None, F: Floats | None = None
    ) -> Iterator[Floats]:
        """The scores after each of the rounds, in blocks, going on from the scores F."""
        rounds = range(self.n_estimators_) if rounds is None else rounds
        F = self.initial_score_ if F is None else F
        for block in self._steps(X, rounds) if rounds else ():
            for step in block:  # a row at a time is several times faster than cumsum
                step += F
                F = step
            F = F.copy()
            yield block

    def _scores_before(self, X: Floats, rounds: range) -> Floats:
        """The scores that each of the rounds starts from."""
        first = self._sum(X, range(rounds.start if rounds else 0))
        return np.concatenate([first[None], *self._stages(X, rounds[:-1], first)])[: len(rounds)]

    def _decide(self, F: Floats) -> Array:
        if isinstance(self, Classifier):
            return self.classes_.take(_winners(F))
        return F[..., 0]

    def _steps(self, X: Floats, rounds: range) -> Iterator[Floats]:
        """What these rounds add to F, in fresh blocks of shape (rounds, n, outputs)."""
        raise NotImplementedError


class AdditiveClassifier(Additive, Classifier):
    def decision_function(self, X: Data) -> Floats:
        return _squeezed(self._decision(self._score(X), self.n_estimators_))

    def predict_proba(self, X: Data) -> Floats:
        return self._probabilities(self._score(X), self.n_estimators_)

    def staged_decision_function(self, X: Data) -> Iterator[Floats]:
        return (_squeezed(self._decision(F, t)) for t, F in self._each_stage(X))

    def staged_predict_proba(self, X: Data) -> Iterator[Floats]:
        return (self._probabilities(F, t) for t, F in self._each_stage(X))

    def from_total(self, total: Floats, n_rounds: int) -> Floats:
        return self._probabilities(self.initial_score_ + total, n_rounds)

    def _each_stage(self, X: Data) -> Iterator[tuple[int, Floats]]:
        return enumerate((F for block in self._stages(self._check_query(X)) for F in block), 1)

    def _learn_two_or_more_classes(self, y: Data, n: int) -> Ints:
        codes = self._learn_classes(y, n)
        if len(self.classes_) < 2:
            raise ValueError(f"y holds only one class, {self.classes_[0]}; boosting needs two.")
        return codes

    def _codes(self, y: Data, n: int) -> Ints:
        """Each label's position in `classes_`, and −1 for a label that is not there."""
        labels = as_labels(y, n)
        if (labels.dtype.kind in "USO") != (self.classes_.dtype.kind in "USO"):
            raise ValueError(f"y must hold labels like {self.classes_[0]}; got {labels[0]}.")
        codes = self.classes_.searchsorted(labels)
        return np.where(self.classes_.take(codes, mode="clip") == labels, codes, -1)

    def _decision(self, F: Floats, n_rounds: int) -> Floats:
        return F

    def _probabilities(self, F: Floats, n_rounds: int) -> Floats:
        raise NotImplementedError


class ErrorCurve:
    """A model's error on some data after each round, kept up as `fit_rounds` goes on."""

    def __init__(self, model: Additive, X: Data, y: Data) -> None:
        self.model, self.X, self.y = model, X, y
        self.errors: Floats = np.empty(0)
        self.F: Floats | None = None

    def update(self) -> Floats:
        """The errors of all rounds fitted so far. Only the new rounds are computed."""
        model, X, errors = self.model, self.model._check_query(self.X), [self.errors]
        read = model._codes if isinstance(model, AdditiveClassifier) else as_vector
        y = read(self.y, len(X))
        for block in model._stages(X, model._rounds(len(self.errors), None), self.F):
            self.F = block[-1]
            errors.append(self.measure(block, y))
        self.errors = np.concatenate(errors)
        return self.errors

    def measure(self, F: Floats, y: Array) -> Floats:
        """The error in each round of F, (rounds, n, outputs). Classes are numbered from 0."""
        if isinstance(self.model, Classifier):
            wrong = _winners(F) != y.astype(np.min_scalar_type(-F.shape[-1]))
            return np.array([np.count_nonzero(each) for each in wrong]) / len(y)
        misses = F[..., 0] - y
        return np.vecdot(misses, misses) / len(y)


def _winners(F: Floats) -> Ints:
    return (F[..., 0] > 0.0).view(np.int8) if F.shape[-1] == 1 else F.argmax(axis=-1)


def _squeezed(F: Floats) -> Floats:
    return F[..., 0] if F.shape[-1] == 1 else F
