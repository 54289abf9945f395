"""Metrics. A model's answers are kept, so that a new metric or threshold needs no new fit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from mllib import metrics
from mllib.arrays import Array, Bools, Data, Floats, Ints
from mllib.validation import encode_labels

THRESHOLD = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """What a model said about some rows. A class is its position among the problem's classes."""

    actual: Array
    predicted: Array
    probability: Floats
    """Of the positive class, or with more classes of the actual one. Empty for a number."""
    positive: int | None = None

    def at(self, threshold: float) -> "Answers":
        """With two classes, the answers that another threshold would have given."""
        if self.positive is None:
            return self
        above = self.probability > threshold
        return replace(self, predicted=np.where(above, self.positive, 1 - self.positive))

    def __getitem__(self, rows: slice) -> "Answers":
        parts = (self.actual[rows], self.predicted[rows], self.probability[rows])
        return Answers(*parts, self.positive)

    @staticmethod
    def joined(parts: "list[Answers]") -> "Answers":
        columns = zip(*((a.actual, a.predicted, a.probability) for a in parts), strict=True)
        actual, predicted, probability = map(np.concatenate, columns)
        return Answers(actual, predicted, probability, parts[0].positive)

    @property
    def truth(self) -> Bools:
        """Whether each row is of the class that `probability` is about."""
        return np.asarray(self.actual == (self.actual if self.positive is None else self.positive))

    @property
    def likelihood(self) -> Floats:
        """The probability that each row's actual class was given."""
        return np.where(self.truth, self.probability, 1 - self.probability)


@dataclass(frozen=True)
class Metric:
    label: str
    needs: Literal["a number", "classes", "two classes"]
    measure: Callable[[Answers], float] = field(repr=False)
    is_loss: bool = False
    """Whether lower is better."""

    @property
    def sign(self) -> int:
        return -1 if self.is_loss else 1


def _of_predictions(score: Callable[..., float]) -> Callable[[Answers], float]:
    return lambda answers: score(answers.actual, answers.predicted)


def _of_each_class(score: Callable[..., float]) -> Callable[[Answers], float]:
    """The positive class's score, or with more classes the mean over them."""

    def measure(answers: Answers) -> float:
        labels = None if answers.positive is None else [answers.positive]
        options = {"labels": labels, "average": "macro", "zero_division": 0}
        return score(answers.actual, answers.predicted, **options)

    return measure


def _of_ranking(score: Callable[..., float]) -> Callable[[Answers], float]:
    return lambda a: score(a.truth, a.probability) if 0 < a.truth.mean() < 1 else np.nan


def _log_loss(answers: Answers) -> float:
    ones = np.ones(len(answers.actual), dtype=int)
    return metrics.log_loss(ones, answers.likelihood.clip(0, 1), labels=[0, 1])


def _brier(answers: Answers) -> float:
    return metrics.mean_squared_error(answers.truth, answers.probability)


def _rmse(answers: Answers) -> float:
    return float(np.sqrt(metrics.mean_squared_error(answers.actual, answers.predicted)))


METRICS = {
    "balanced_accuracy": Metric(
        "balanced accuracy", "classes", _of_predictions(metrics.balanced_accuracy_score)
    ),
    "accuracy": Metric("accuracy", "classes", _of_predictions(metrics.accuracy_score)),
    "f1": Metric("F1", "classes", _of_each_class(metrics.f1_score)),
    "precision": Metric("precision", "classes", _of_each_class(metrics.precision_score)),
    "recall": Metric("recall", "classes", _of_each_class(metrics.recall_score)),
    "log_loss": Metric("log loss", "classes", _log_loss, is_loss=True),
    "roc_auc": Metric("ROC AUC", "two classes", _of_ranking(metrics.roc_auc_score)),
    "average_precision": Metric(
        "average precision", "two classes", _of_ranking(metrics.average_precision_score)
    ),
    "brier": Metric("Brier score", "two classes", _brier, is_loss=True),
    "r2": Metric("R²", "a number", _of_predictions(metrics.r2_score)),
    "mae": Metric("MAE", "a number", _of_predictions(metrics.mean_absolute_error), is_loss=True),
    "rmse": Metric("RMSE", "a number", _rmse, is_loss=True),
}


def metrics_for(classes: int) -> list[str]:
    """The names of those that suit so many classes, or with 0 a number. The default is first."""
    suits = {"a number": classes == 0, "classes": classes > 0, "two classes": classes == 2}
    return [name for name, metric in METRICS.items() if suits[metric.needs]]


@dataclass(frozen=True, eq=False, repr=False)
class Scorer:
    """A function of (fitted model, X, y), as `scoring=` takes it. A loss keeps its sign."""

    name: str
    classes: Array
    positive: int | None

    @property
    def metric(self) -> Metric:
        return METRICS[self.name]

    def __call__(self, model: Any, X: Data, y: Data) -> float:
        return self.metric.measure(self.answers(model, X, y))

    def answers(self, model: Any, X: Data, y: Data) -> Answers:
        if len(self.classes) == 0:
            return Answers(np.asarray(y), model.predict(X), np.empty(0))
        actual, (predicted, P) = self.codes(y), model.predict_with_proba(X)
        about = actual if self.positive is None else np.full(len(actual), self.positive)
        chances = (P * (self.codes(model.classes_) == about[:, None])).sum(axis=1)
        return Answers(actual, self.codes(predicted), chances, self.positive)

    def codes(self, labels: Data) -> Ints:
        """Positions among the classes. A class that no training row has comes after them."""
        position = {label: k for k, label in enumerate(self.classes.tolist())}
        found, codes = encode_labels(labels, None)
        return np.array([position.get(x, len(position)) for x in found.tolist()], np.int8)[codes]
