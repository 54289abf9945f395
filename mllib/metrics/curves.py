"""How well scores rank the rows. A row is predicted positive when its score ≥ a threshold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mllib.arrays import Array, Bools, Data, Floats, Ints
from mllib.errors import UndefinedMetricWarning, warn
from mllib.metrics.averages import AVERAGES, mean_over_classes
from mllib.metrics.labels import class_columns, is_positive
from mllib.metrics.probabilities import as_probabilities, is_one_column
from mllib.validation import as_matrix, as_vector, as_weights, check_choice, encode_labels


def threshold_counts(
    positive: Bools, scores: Floats, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """FP, TP and the threshold, as the threshold falls through the distinct scores."""
    order = scores.argsort()[::-1]
    scores, positive = scores[order], positive[order]
    w = np.ones(len(order)) if weights is None else weights[order]
    last = np.flatnonzero(np.append(scores[:-1] != scores[1:], True))  # tied rows cross together
    return (w * (1 - positive)).cumsum()[last], (w * positive).cumsum()[last], scores[last]


def roc_points(fp: Floats, tp: Floats) -> tuple[Floats, Floats]:
    """The rates FP / negatives and TP / positives, after (0, 0). The last counts are the totals."""
    negatives, positives = fp[-1] or np.nan, tp[-1] or np.nan
    return np.append(0, fp) / negatives, np.append(0, tp) / positives


def trapezoid_area(x: Floats, y: Floats) -> float:
    """The area under the straight lines that join the points: Σ width × mean height."""
    return float(np.abs(np.diff(x)) @ (y[:-1] + y[1:]) / 2)


def roc_curve(
    y_true: Data,
    y_score: Data,
    *,
    pos_label: object = None,
    sample_weight: Data = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """False positive rates, true positive rates, and their thresholds, which fall from infinity.

    `drop_intermediate` leaves out points that lie midway between their neighbours.
    """
    classes, codes, w = _truth(y_true, sample_weight)
    fp, tp, thresholds = _sweep(is_positive(classes, pos_label)[codes], y_score, w)
    if drop_intermediate and len(fp) > 2:
        bends = np.concatenate([[True], (np.diff(fp, 2) != 0) | (np.diff(tp, 2) != 0), [True]])
        fp, tp, thresholds = fp[bends], tp[bends], thresholds[bends]
    return *_rates(fp, tp), np.append(np.inf, thresholds)


def precision_recall_curve(
    y_true: Data,
    y_score: Data,
    *,
    pos_label: object = None,
    sample_weight: Data = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """Precisions, recalls, and their rising thresholds. The last point, (1, 0), has no threshold.

    `drop_intermediate` leaves out points that have the same recall as both their neighbours.
    """
    classes, codes, w = _truth(y_true, sample_weight)
    fp, tp, thresholds = _sweep(is_positive(classes, pos_label)[codes], y_score, w)
    if drop_intermediate and len(fp) > 2:
        moves = np.concatenate([[True], tp[2:] != tp[:-2], [True]])
        fp, tp, thresholds = fp[moves], tp[moves], thresholds[moves]
    precision, recall = tp / (tp + fp), _recall(tp)
    return np.append(precision[::-1], 1), np.append(recall[::-1], 0), thresholds[::-1]


def auc(x: Data, y: Data) -> float:
    """The area under a curve, by the trapezoid rule. x may rise or fall."""
    positions = as_vector(x, name="x")
    steps, heights = np.diff(positions), as_vector(y, len(positions))
    if len(steps) == 0 or steps.min() < 0 < steps.max():
        raise ValueError("x must have at least two values, in rising or in falling order.")
    return trapezoid_area(positions, heights)


def roc_auc_score(
    y_true: Data,
    y_score: Data,
    *,
    average: str | None = "macro",
    sample_weight: Data = None,
    multi_class: str = "raise",
    labels: Data = None,
) -> Any:
    """The chance that a positive row scores above a negative one, with a tie counted as half.

    For two classes, y_score is the score of the second in sorted order. For more, pass every
    column of `predict_proba` and multi_class="ovr": each class is then ranked against the rest.
    """
    check_choice("average", average, AVERAGES)
    check_choice("multi_class", multi_class, ("raise", "ovr"))
    classes, codes, w = _truth(y_true, sample_weight)
    if len(classes) <= 2 and np.shape(y_score)[1:] <= (2,):
        return _roc_area(codes == 1, y_score, w)
    if multi_class == "raise" or is_one_column(y_score):
        raise ValueError(
            "For more than two classes, pass multi_class='ovr' and every column of predict_proba."
        )
    P = as_probabilities(y_score, "y_score")
    columns = class_columns(classes, labels, P.shape[1], "y_score")[codes]
    return _one_vs_rest(_roc_area, columns, P, w, average)


def average_precision_score(
    y_true: Data,
    y_score: Data,
    *,
    average: str | None = "macro",
    pos_label: object = 1,
    sample_weight: Data = None,
) -> Any:
    """Σ (Rₜ − Rₜ₋₁) Pₜ over thresholds t: the area under the steps of the precision-recall curve.

    For more than two classes, y_score has a column for each, which is ranked against the rest.
    """
    check_choice("average", average, AVERAGES)
    classes, codes, w = _truth(y_true, sample_weight)
    if len(classes) <= 2:
        return _average_precision(is_positive(classes, pos_label)[codes], y_score, w)
    if np.shape(y_score)[1:] != (len(classes),):
        raise ValueError(f"y_score needs a column for each of y_true's {len(classes)} classes.")
    return _one_vs_rest(_average_precision, codes, as_matrix(y_score, "y_score"), w, average)


def _truth(y_true: Data, sample_weight: Data) -> tuple[Array, Ints, Floats]:
    classes, codes = encode_labels(y_true, None, "y_true")
    return classes, codes, as_weights(sample_weight, len(codes))


def _sweep(positive: Bools, y_score: Data, w: Floats) -> tuple[Floats, Floats, Floats]:
    """`threshold_counts` of the user's scores, without the rows of weight 0."""
    if not is_one_column(y_score):
        raise ValueError("y_score must be the positive class's column, as predict_proba(X)[:, 1].")
    scores, kept = as_vector(y_score, len(positive), "y_score"), w > 0
    return threshold_counts(positive[kept], scores[kept], w[kept])


def _rates(fp: Floats, tp: Floats) -> tuple[Floats, Floats]:
    if fp[-1] == 0 or tp[-1] == 0:
        kind = "negative" if fp[-1] == 0 else "positive"
        message = f"y_true has no {kind} rows, so the ROC curve and its area are NaN."
        warn(message, UndefinedMetricWarning)
    return roc_points(fp, tp)


def _recall(tp: Floats) -> Floats:
    if tp[-1] == 0:
        message = "y_true has no positive rows, so recall is taken as 1 at every threshold."
        warn(message, UndefinedMetricWarning)
        return np.ones(len(tp))
    return tp / float(tp[-1])


def _roc_area(positive: Bools, y_score: Data, w: Floats) -> float:
    fp, tp, _ = _sweep(positive, y_score, w)
    return trapezoid_area(*_rates(fp, tp))


def _average_precision(positive: Bools, y_score: Data, w: Floats) -> float:
    fp, tp, _ = _sweep(positive, y_score, w)
    return float(np.diff(_recall(tp), prepend=0) @ (tp / (tp + fp)))


def _one_vs_rest(
    area: Callable[[Bools, Floats, Floats], float],
    columns: Ints,
    scores: Floats,
    w: Floats,
    average: str | None,
) -> Any:
    if len(scores) != len(columns):
        raise ValueError(f"y_score has {len(scores)} rows, but y_true has {len(columns)}.")
    k = scores.shape[1]
    positive = columns[:, None] == np.arange(k)
    if average == "micro":
        return area(positive.ravel(), scores.ravel(), w.repeat(k))
    areas = np.array([area(positive[:, j], scores[:, j], w) for j in range(k)])
    return mean_over_classes(areas, w @ positive, average)
