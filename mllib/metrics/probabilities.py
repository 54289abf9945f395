"""Losses of predicted probabilities."""

import numpy as np

from mllib.arrays import Data, Floats
from mllib.metrics.averages import mean_over_rows
from mllib.metrics.labels import class_columns, is_positive
from mllib.validation import as_matrix, as_vector, check_choice, encode_labels


def log_loss(
    y_true: Data, y_proba: Data, *, labels: Data = None, sample_weight: Data = None
) -> float:
    """The mean of −log P(true class). Columns follow the sorted labels; one column is P(second)."""
    P = as_probabilities(y_proba, "y_proba")
    classes, codes = encode_labels(y_true, len(P), "y_true")
    columns = class_columns(classes, labels, P.shape[1], "y_proba")[codes]
    likelihood = np.maximum(P[np.arange(len(P)), columns], np.finfo(float).eps)
    return mean_over_rows(-np.log(likelihood), sample_weight)


def brier_score_loss(
    y_true: Data,
    y_proba: Data,
    *,
    sample_weight: Data = None,
    pos_label: object = None,
    labels: Data = None,
    scale_by_half: bool | str = "auto",
) -> float:
    """The mean of Σₖ (P(k) − 1{y = k})², halved for two classes so that it is (p − y)².

    Columns follow the sorted labels. One column is P(`pos_label`), by default the greater number.
    """
    check_choice("scale_by_half", scale_by_half, ("auto", True, False))
    P = as_probabilities(y_proba, "y_proba")
    classes, codes = encode_labels(y_true, len(P), "y_true")
    if not is_one_column(y_proba):
        columns = class_columns(classes, labels, P.shape[1], "y_proba")
    elif len(classes) > 2:
        raise ValueError(f"y_proba needs a column for each of y_true's {len(classes)} classes.")
    else:
        if pos_label is None and classes.dtype.kind in "iuf" and classes[-1] not in (0, -1):
            pos_label = classes[-1]
        columns = is_positive(classes, pos_label).astype(np.intp)
    errors = P.copy()
    errors[np.arange(len(P)), columns[codes]] -= 1
    halved = P.shape[1] == 2 if scale_by_half == "auto" else scale_by_half
    return mean_over_rows(np.vecdot(errors, errors), sample_weight) / (2 if halved else 1)


def is_one_column(values: Data) -> bool:
    return np.shape(values)[1:] in ((), (1,))


def as_probabilities(values: Data, name: str) -> Floats:
    """A matrix whose rows sum to 1. A single column p becomes (1 − p, p)."""
    if is_one_column(values):
        p = as_vector(values, name=name)
        P = np.array([1 - p, p]).T
    else:
        P = as_matrix(values, name)
    if P.min() < -1e-6 or P.max() > 1 + 1e-6:
        raise ValueError(f"{name} must hold probabilities, between 0 and 1.")
    if np.abs(P @ np.ones(P.shape[1]) - 1).max() > 0.02:  # room for rounding to two places
        raise ValueError(f"Each row of {name} must sum to 1.")
    return P
