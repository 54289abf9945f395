"""How good predictions are. Each function takes the truth first, as in scikit-learn."""

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.validation import as_labels, as_matrix, as_vector, as_weights, check_discrete


def accuracy_score(y_true: Data, y_pred: Data, *, sample_weight: Data = None) -> float:
    """The share of labels that match."""
    truth, predicted = _label_pair(y_true, y_pred)
    return _mean(truth == predicted, sample_weight)


def confusion_matrix(y_true: Data, y_pred: Data, *, labels: Data = None) -> Ints:
    """Counts, with a row for each true class and a column for each predicted class."""
    truth, predicted = _label_pair(y_true, y_pred)
    classes = np.union1d(truth, predicted) if labels is None else as_labels(labels, name="labels")
    if len(np.unique(classes)) < len(classes) or _is_text(classes) != _is_text(truth):
        raise ValueError("labels must list classes of the same kind as y_true, each once.")
    counts = np.zeros((len(classes), len(classes)), dtype=np.int64)
    rows, columns = _positions(truth, classes), _positions(predicted, classes)
    listed = (rows >= 0) & (columns >= 0)
    np.add.at(counts, (rows[listed], columns[listed]), 1)
    return counts


def log_loss(
    y_true: Data, y_proba: Data, *, labels: Data = None, sample_weight: Data = None
) -> float:
    """The mean of −log P(true class). Columns follow the sorted labels; one column is P(second)."""
    truth = as_labels(y_true, name="y_true")
    classes = np.unique(truth if labels is None else as_labels(labels, name="labels"))
    if np.ndim(y_proba) == 1 or (np.shape(y_proba)[1:] == (1,) and len(classes) == 2):
        p = as_vector(y_proba, name="y_proba")
        y_proba = np.column_stack([1 - p, p])
    P, columns = as_matrix(y_proba, "y_proba"), _positions(truth, classes)
    if P.shape != (len(truth), len(classes)) or columns.min() < 0:
        raise ValueError(
            f"y_proba has shape {P.shape}, for {len(truth)} rows and the classes "
            f"{classes.tolist()}. Pass every class in `labels`."
        )
    if P.min() < 0 or P.max() > 1 + 1e-6:
        raise ValueError("y_proba must hold probabilities, between 0 and 1.")
    if np.abs(P.sum(axis=1) - 1).max() > 0.02:  # room for probabilities rounded to two places
        raise ValueError("Each row of y_proba must sum to 1.")
    likelihood = np.maximum(P[np.arange(len(P)), columns], np.finfo(float).eps)
    return _mean(-np.log(likelihood), sample_weight)


def mean_squared_error(y_true: Data, y_pred: Data, *, sample_weight: Data = None) -> float:
    return _mean(_residuals(y_true, y_pred) ** 2, sample_weight)


def mean_absolute_error(y_true: Data, y_pred: Data, *, sample_weight: Data = None) -> float:
    return _mean(np.abs(_residuals(y_true, y_pred)), sample_weight)


def r2_score(y_true: Data, y_pred: Data, *, sample_weight: Data = None) -> float:
    """1 − MSE / Var(y). Where y is constant: 1 for a perfect prediction, and 0 otherwise."""
    residuals = _residuals(y_true, y_pred)
    w = as_weights(sample_weight, len(residuals))
    y, residuals, w = as_vector(y_true)[w > 0], residuals[w > 0], w[w > 0]
    y = y - y[0]  # a constant becomes exactly 0, so rounding cannot give it a variance
    unit = np.abs(y).max()  # in this unit, the squares neither overflow nor vanish
    if unit == 0:
        return float(not residuals.any())
    y, residuals = y / unit, residuals / unit
    return float(1 - (w @ residuals**2) / (w @ (y - w @ y / w.sum()) ** 2))


def _mean(values: Array, sample_weight: Data) -> float:
    weights = None if sample_weight is None else as_weights(sample_weight, len(values))
    return float(np.average(values, weights=weights))


def _residuals(y_true: Data, y_pred: Data) -> Floats:
    truth = as_vector(y_true, name="y_true")
    return truth - as_vector(y_pred, len(truth), "y_pred")


def _label_pair(y_true: Data, y_pred: Data) -> tuple[Array, Array]:
    truth = as_labels(y_true, name="y_true")
    predicted = as_labels(y_pred, len(truth), "y_pred")
    if _is_text(truth) != _is_text(predicted):
        raise ValueError("One of y_true and y_pred holds text and the other holds numbers.")
    check_discrete(predicted, "y_pred", "Pass predicted classes, not probabilities.")
    return truth, predicted


def _is_text(labels: Array) -> bool:
    return labels.dtype.kind in "UT"


def _positions(labels: Array, classes: Array) -> Ints:
    """Where each label stands in `classes`, or −1."""
    order = np.argsort(classes)
    found = order[np.searchsorted(classes, labels, sorter=order).clip(max=len(classes) - 1)]
    return np.where(classes[found] == labels, found, -1)
