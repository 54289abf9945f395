"""The scores that `scoring=` can name. For all of them, higher is better."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mllib import metrics
from mllib.arrays import Array, Data, Floats
from mllib.base import model_kind
from mllib.validation import check_choice, encode_labels

Scoring = str | Callable[[Any, Data, Data], float] | None
Metric = Callable[..., float]


def _negated(loss: Metric) -> Metric:
    return lambda *args, **kwargs: -loss(*args, **kwargs)


def _roc_auc_ovr(y: Data, P: Floats, labels: Array, average: str = "macro") -> Any:
    scores = P[:, 1] if len(labels) == 2 else P
    return metrics.roc_auc_score(y, scores, average=average, multi_class="ovr", labels=labels)


_PER_CLASS: dict[str, Metric] = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
}
OF_NUMBERS: dict[str, Metric] = {
    "r2": metrics.r2_score,
    "neg_mean_squared_error": _negated(metrics.mean_squared_error),
    "neg_mean_absolute_error": _negated(metrics.mean_absolute_error),
}
OF_CLASSES: dict[str, Metric] = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    **_PER_CLASS,
    **{
        f"{name}_{average}": partial(metric, average=average)
        for name, metric in _PER_CLASS.items()
        for average in ("macro", "micro", "weighted")
    },
}
OF_RANKINGS: dict[str, Metric] = {
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
}
OF_PROBABILITIES: dict[str, Metric] = {
    "neg_log_loss": _negated(metrics.log_loss),
    "neg_brier_score": _negated(metrics.brier_score_loss),
    "roc_auc_ovr": _roc_auc_ovr,
    "roc_auc_ovr_weighted": partial(_roc_auc_ovr, average="weighted"),
}
SCORES = OF_NUMBERS | OF_CLASSES | OF_RANKINGS | OF_PROBABILITIES


def score_model(model: Any, X: Data, y: Data, scoring: Scoring) -> float:
    """A fitted model's score: by name, by a function of (model, X, y), or with None its own."""
    if isinstance(scoring, str):
        return score_answers(model, scoring, y, method_for(model, scoring)(X))
    return float(scoring(model, X, y) if scoring else model.score(X, y))


def method_for(model: Any, name: str) -> Any:
    """The model's method whose answers this score takes, such as `predict` for accuracy."""
    check_choice("scoring", name, SCORES)
    if name not in OF_NUMBERS and model_kind(model) == "regressor":
        raise ValueError(f"scoring={name!r} is for classifiers. Use one of {list(OF_NUMBERS)}.")
    methods = ["predict_proba"] if name in OF_PROBABILITIES else ["predict"]
    if name in OF_RANKINGS:
        methods = ["decision_function", "predict_proba"]
    for method in methods:
        if hasattr(model, method):
            return getattr(model, method)
    raise ValueError(f"scoring={name!r} needs {' or '.join(methods)}, which {model!r} lacks.")


def score_answers(model: Any, name: str, y: Data, answers: Array) -> float:
    """The named score of what `method_for` answered, given the truth y."""
    if name in OF_NUMBERS or (name in OF_CLASSES and name not in _PER_CLASS):
        return SCORES[name](y, answers)
    classes = model.classes_.tolist() if hasattr(model, "classes_") else []
    present = encode_labels(y, None)[0].tolist()
    unseen = [label for label in present if label not in classes]
    if unseen and name not in _PER_CLASS:
        raise ValueError(
            f"scoring={name!r} needs a prediction for the class {unseen[0]!r}, which was in "
            "none of the training rows. Remove that class or merge it with another, or use "
            "scoring='balanced_accuracy'."
        )
    _check_suits(name, classes + unseen)
    if name in OF_PROBABILITIES:
        return SCORES[name](y, answers, labels=model.classes_)
    if len(classes) > 2 and len(present) < len(classes):
        raise ValueError(f"scoring={name!r} needs every class among the test rows.")
    if name in OF_RANKINGS and len(classes) <= 2:
        answers = answers if answers.ndim == 1 else answers[:, -1]  # the second class's score
        if name == "average_precision" and classes[0] == 1:  # it ranks class 1, here the first
            answers = -answers
    return SCORES[name](y, answers)


def _check_suits(name: str, classes: list[Any]) -> None:
    """A name has no room for `average` or `pos_label`, so say what to do in their place."""
    if len(classes) > 2 and (name in _PER_CLASS or name == "roc_auc"):
        other = "roc_auc_ovr" if name == "roc_auc" else f"{name}_macro"
        raise ValueError(f"scoring={name!r} is for two classes. For more, use scoring={other!r}.")
    needs_positive = name in _PER_CLASS or (name == "average_precision" and len(classes) <= 2)
    if needs_positive and 1 not in classes and classes not in ([0], [-1]):
        raise ValueError(
            f"scoring={name!r} takes 1 as the positive class, but the classes are {classes}. "
            f"Make the target true for the positive class, as in np.asarray(y) == {classes[-1]!r}."
        )
