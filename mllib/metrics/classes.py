"""Scores of predicted classes. TP, FP and FN count true and false positives and false negatives."""

from typing import Any

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.errors import UndefinedMetricWarning, warn
from mllib.metrics.averages import AVERAGES, mean_over_classes, mean_over_rows
from mllib.metrics.labels import is_positive, label_pair, listed_classes, positions
from mllib.validation import as_weights, check_choice, encode_labels


def confusion_counts(truth: Ints, predicted: Ints, n_classes: int = 2) -> Ints:
    """Entry (i, j) counts the rows of class i that are predicted as j. Classes are 0, 1, ….

    For two classes it is [[TN, FP], [FN, TP]].
    """
    cells = truth * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def accuracy_score(y_true: Data, y_pred: Data, *, sample_weight: Data = None) -> float:
    """The share of labels that match."""
    truth, predicted = label_pair(y_true, y_pred)
    return mean_over_rows(truth == predicted, sample_weight)


def balanced_accuracy_score(
    y_true: Data, y_pred: Data, *, sample_weight: Data = None, adjusted: bool = False
) -> float:
    """The mean recall of the classes in y_true. `adjusted` rescales it so that chance scores 0."""
    hits, _, actual = _count(y_true, y_pred, sample_weight)
    recalls = hits[actual > 0] / actual[actual > 0]
    chance = 1 / len(recalls) if adjusted else 0
    if chance == 1:
        raise ValueError("adjusted=True needs at least two classes in y_true.")
    return float((recalls.mean() - chance) / (1 - chance))


def confusion_matrix(y_true: Data, y_pred: Data, *, labels: Data = None) -> Ints:
    """Counts, with a row for each true class and a column for each predicted class."""
    classes, truth, predicted = _encode(y_true, y_pred)
    listed = listed_classes(labels, classes)
    k, position = len(listed), positions(classes.tolist(), listed)
    rows, columns = position[truth], position[predicted]
    kept = (rows >= 0) & (columns >= 0)
    return confusion_counts(rows[kept], columns[kept], k)


def precision_score(
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data = None,
    pos_label: object = 1,
    average: str | None = "binary",
    sample_weight: Data = None,
    zero_division: str | float = "warn",
) -> Any:
    """TP / (TP + FP): of the rows predicted to be in a class, the share that are.

    Parameters
    ----------
    labels : the classes to score, in order, unless `average` is "binary". The default is all.
    pos_label : the class to score when `average` is "binary".
    average : "binary"; "macro", the mean over classes; "weighted", that mean weighted by each
        class's true rows; "micro", from the summed counts; or None, for an array of every score.
    zero_division : the score for 0 / 0. It is 0, 1, NaN (left out of means) or "warn" (0).
    """
    hits, predicted, actual = _count(y_true, y_pred, sample_weight, labels, pos_label, average)
    why = "Precision is 0 / 0 for a class that is never predicted."
    return _ratio(hits, predicted, actual, average, zero_division, why)


def recall_score(
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data = None,
    pos_label: object = 1,
    average: str | None = "binary",
    sample_weight: Data = None,
    zero_division: str | float = "warn",
) -> Any:
    """TP / (TP + FN): the share of a class that is found. Parameters are as for precision."""
    hits, _, actual = _count(y_true, y_pred, sample_weight, labels, pos_label, average)
    why = "Recall is 0 / 0 for a class that has no true rows."
    return _ratio(hits, actual, actual, average, zero_division, why)


def f1_score(
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data = None,
    pos_label: object = 1,
    average: str | None = "binary",
    sample_weight: Data = None,
    zero_division: str | float = "warn",
) -> Any:
    """2TP / (2TP + FP + FN), the harmonic mean of precision and recall, with their parameters."""
    hits, predicted, actual = _count(y_true, y_pred, sample_weight, labels, pos_label, average)
    why = "F1 is 0 / 0 for a class that has no true rows and is never predicted."
    return _ratio(2 * hits, predicted + actual, actual, average, zero_division, why)


def _encode(y_true: Data, y_pred: Data) -> tuple[Array, Ints, Ints]:
    """The classes found in either, and the position among them of each true and predicted label."""
    truth, predicted = label_pair(y_true, y_pred)
    classes, codes = encode_labels(np.concatenate([truth, predicted]), None, "y_true")
    return classes, codes[: len(truth)], codes[len(truth) :]


def _count(
    y_true: Data,
    y_pred: Data,
    sample_weight: Data,
    labels: Data = None,
    pos_label: object = None,
    average: str | None = None,
) -> Array:
    """Three rows, TP, TP + FP and TP + FN, with a column for each class that is to be scored."""
    check_choice("average", average, ("binary", *AVERAGES))
    classes, truth, predicted = _encode(y_true, y_pred)
    if average != "binary":
        scored = positions(listed_classes(labels, classes), classes.tolist())
    elif len(classes) > 2:
        raise ValueError(
            f"average='binary' is for two classes, and there are {len(classes)}. "
            "Set average to 'macro', 'weighted', 'micro' or None."
        )
    else:
        scored = positions([True], is_positive(classes, pos_label).tolist())
    w = as_weights(sample_weight, len(truth))
    k = len(classes) + 1  # a class that is absent has position −1, where the count is 0
    pairs = (truth, w * (truth == predicted)), (predicted, w), (truth, w)
    counts = np.array([np.bincount(codes, weights, k)[scored] for codes, weights in pairs])
    return counts.sum(axis=1, keepdims=True) if average == "micro" else counts


def _ratio(
    top: Floats, bottom: Floats, support: Floats, average: str | None, fill: str | float, why: str
) -> Any:
    """top / bottom for each class, averaged, with `fill` in the place of 0 / 0."""
    if fill == fill:  # not NaN
        check_choice("zero_division", fill, ("warn", 0, 1, np.nan))
    if fill == "warn" and not bottom.all():
        warn(f"{why} It is scored as 0.", UndefinedMetricWarning)
    scores = np.full(len(top), 0.0 if fill == "warn" else float(fill))
    np.divide(top, bottom, out=scores, where=bottom > 0)
    kept = ~np.isnan(scores) | (average is None)
    return mean_over_classes(scores[kept], support[kept], average)
