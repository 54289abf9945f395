"""Turn what users pass into clean arrays, or say exactly what is wrong with it."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints, Seed


def as_array(values: Data) -> Array:
    """An array in which a column of text stays Python strings.

    numpy's own text type would pad every row to the longest.
    """
    if hasattr(values, "to_numpy"):
        return np.asarray(values.to_numpy())
    is_text = isinstance(values, list | tuple) and values and isinstance(values[0], str)
    return np.asarray(values, object if is_text else None)


def as_matrix(X: Data, name: str = "X") -> Floats:
    """A finite float64 array of shape (n, d), with at least one row and one column."""
    matrix = X if type(X) is np.ndarray and X.dtype == np.float64 else _as_floats(X, name)
    if matrix.size == 0:
        raise ValueError(f"{name} is empty: its shape is {matrix.shape}.")
    if matrix.ndim != 2:
        hint = (
            f" For one feature, pass np.asarray({name}).reshape(-1, 1)." if matrix.ndim == 1 else ""
        )
        raise ValueError(
            f"{name} must be 2-D, with a row for each sample; its shape is {matrix.shape}.{hint}"
        )
    if not np.isfinite(matrix).all():
        raise _not_finite(matrix, name)
    return matrix


def as_vector(y: Data, n: int | None = None, name: str = "y") -> Floats:
    """A finite float64 array of shape (n,)."""
    vector = _one_per_row(_as_floats(y, name), n, name)
    if not np.isfinite(vector).all():
        raise _not_finite(vector, name)
    return vector


def as_labels(y: Data, n: int | None = None, name: str = "y") -> Array:
    """Class labels of shape (n,): all text or all numbers, and none missing."""
    _require(y, name)
    # From a list, numpy would quietly turn [1, "a", nan] into three pieces of text.
    labels = np.array(y, dtype=object) if isinstance(y, list | tuple) else as_array(y)
    labels = _one_per_row(labels, n, name)
    if labels.dtype.kind in "OT":
        items = labels.tolist()
        if all(issubclass(kind, str) for kind in set(map(type, items))):
            return labels.astype(object, copy=False)
        labels = _numeric_labels(items, name)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise _not_finite(labels, name)
    return labels


def factorize(labels: Array) -> tuple[Array, Ints]:
    """The sorted distinct values, and each row's position among them."""
    if labels.dtype != object:
        classes = np.unique(labels)
        return classes, classes.searchsorted(labels)
    items = labels.tolist()  # hashing Python strings is much faster than sorting them
    position = {label: k for k, label in enumerate(sorted(set(items)))}
    codes = np.fromiter(map(position.__getitem__, items), np.intp, len(items))
    return np.array(list(position), dtype=object), codes


def encode_labels(
    y: Data,
    n: int | None,
    name: str = "y",
    advice: str = "Use a regressor, and its scores.",
    allow_one: bool = True,
) -> tuple[Array, Ints]:
    """The sorted classes, and each row's position among them."""
    if type(y) is np.ndarray and y.dtype.kind in "biu" and n and y.shape == (n,):
        classes, codes = factorize(y)  # whole numbers cannot be missing or continuous
    else:
        classes, codes = factorize(as_labels(y, n, name))
        check_discrete(classes, name, advice)
    if len(classes) == 1 and not allow_one:
        raise ValueError(f"{name} has only one class ({classes[0]}), but at least two are needed.")
    return classes, codes


def check_discrete(labels: Array, name: str, advice: str) -> Array:
    if labels.dtype.kind == "f" and (fractions := labels[labels != np.round(labels)]).size:
        raise ValueError(
            f"{name} holds continuous values such as {fractions[0]:g}, "
            f"which are not class labels. {advice}"
        )
    return labels


def as_weights(sample_weight: Data, n: int) -> Floats:
    """Non-negative weights of shape (n,), not all zero. None gives ones."""
    if sample_weight is None:
        return np.ones(n)
    weights = as_vector(sample_weight, n, "sample_weight")
    if weights.min() < 0:
        raise ValueError(f"sample_weight is negative in row {weights.argmin()}.")
    if weights.max() == 0:
        raise ValueError("sample_weight is zero in every row, so there is nothing to fit.")
    return weights


def as_rng(seed: Seed) -> np.random.Generator:
    """A generator of its own for each seed; numpy's global state is never touched."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(
            f"random_state must be None, an integer ≥ 0 or a numpy Generator; got {seed!r}."
        ) from None


def check_int(name: str, value: object, low: int = 1, high: float = math.inf) -> int:
    """`value` if it is an integer with low ≤ value ≤ high."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    allowed = f"≥ {low}" if high == math.inf else f"from {low} to {high}"
    raise ValueError(f"{name} must be an integer {allowed}; got {value!r}.")


def check_number(
    name: str, value: object, low: float = 0, high: float = math.inf, ends: str = "[)"
) -> float:
    """`value` if it lies between low and high. `ends` are the interval's brackets, as in "(]"."""
    if isinstance(value, Real) and not isinstance(value, bool):
        x = float(value)
        if low < x < high or (x == low and ends[0] == "[") or (x == high and ends[1] == "]"):
            return x
    raise ValueError(
        f"{name} must be a number in {ends[0]}{low:g}, {high:g}{ends[1]}; got {value!r}."
    )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if isinstance(value, np.ndarray) or value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def _require(values: Data, name: str) -> None:
    if values is None:
        raise ValueError(f"{name} is required, but it is None.")
    if hasattr(type(values), "toarray"):
        raise ValueError(
            f"{name} is a sparse matrix, and mllib takes only dense ones. Pass {name}.toarray(), "
            "or make it with OneHotEncoder(sparse_output=False)."
        )
    if hasattr(values, "filled") and np.ma.is_masked(values):  # asarray would drop the mask
        raise ValueError(f"{name} has masked values: fill them in, or drop their rows.")


def _numeric_labels(items: list[object], name: str) -> Array:
    """Labels that are not all text as an array of numbers, or an error that says why not."""
    if all(issubclass(kind, Real | np.bool_) for kind in set(map(type, items))):
        return np.array(items)
    for row, label in enumerate(items):
        if isinstance(label, list | tuple | np.ndarray):
            raise ValueError(f"{name} must hold one value for each row; row {row} is {label!r}.")
        if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>", "NaT"):
            raise ValueError(f"{name} has a missing label ({label!r}) in row {row}.")
    for label in items:
        if not isinstance(label, str | Real | np.bool_):
            raise ValueError(
                f"{name} holds {type(label).__name__} values such as {label}, but labels must be "
                f"text or numbers. Pass [str(label) for label in {name}]."
            )
    raise ValueError(f"{name} mixes text and numbers; labels must be of one kind.")


def _as_floats(values: Data, name: str) -> Floats:
    _require(values, name)
    try:
        array = as_array(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        for column in getattr(values, "columns", []):  # the one at fault raises, by its name
            if (cells := values[column]).shape[1:] == ():
                _as_floats(cells, f"The column {column!r} of {name}")
        if str(getattr(values, "dtype", "")).lower().startswith(("categor", "enum")):
            raise ValueError(f"{name} holds categories, where numbers are needed.") from None
        raise ValueError(
            f"{name} must hold only real numbers, in rows of equal length: {error}"
        ) from None


def _one_per_row(values: Array, n: int | None, name: str) -> Array:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"{name} must hold one value for each row; its shape is {values.shape}.")
    if n is not None and len(values) != n:
        raise ValueError(f"{name} has {len(values)} values, but there are {n} rows.")
    if len(values) == 0:
        raise ValueError(f"{name} is empty.")
    return values


def _not_finite(values: Floats, name: str) -> ValueError:
    where = np.argwhere(~np.isfinite(values))[0]
    what = "NaN" if np.isnan(values[tuple(where)]) else "infinity"
    column = f", column {where[1]}" if len(where) == 2 else ""
    return ValueError(f"{name} contains {what}, first in row {where[0]}{column}.")
