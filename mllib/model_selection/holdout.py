"""Set some rows aside for testing."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from mllib.arrays import Data, Ints, Seed
from mllib.model_selection.rows import Split, count_rows, take_rows
from mllib.validation import as_labels, as_rng, check_int, check_number, factorize


def train_test_split(
    *arrays: Data,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Seed = None,
    shuffle: bool = True,
    stratify: Data = None,
) -> list[Any]:
    """Each array's training rows, then its test rows. A size is a share or a number of rows.

    With `stratify`, each part gets its share of every class, to the nearest row.
    """
    n = count_rows(*arrays)
    n_train, n_test = _sizes(n, train_size, test_size)
    rng = as_rng(random_state)
    order: Ints = rng.permutation(n) if shuffle else np.arange(n)
    if stratify is None:
        train, test = order[:n_train], order[n_train : n_train + n_test]
    elif not shuffle:
        raise ValueError("stratify needs shuffle=True.")
    else:
        codes = factorize(as_labels(stratify, n, "stratify"))[1]
        train, rest = _take_in_proportion(order, codes, n_train, rng)
        test, _ = _take_in_proportion(rest, codes, n_test, rng)
    return [take_rows(array, rows) for array in arrays for rows in (train, test)]


def _sizes(n: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    def rows(name: str, size: float, to_whole: Callable[[float], int]) -> int:
        if isinstance(size, Integral):
            return check_int(name, size)
        return to_whole(round(n * check_number(name, size, 0, 1, "()"), 9))  # 0.07·100 is 7

    if train_size is None:
        n_test = rows("test_size", 0.25 if test_size is None else test_size, math.ceil)
        n_train = n - n_test
    else:
        n_train = rows("train_size", train_size, math.floor)
        n_test = n - n_train if test_size is None else rows("test_size", test_size, math.ceil)
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise ValueError(f"{n} rows cannot give {n_train} for training and {n_test} for testing.")
    return n_train, n_test


def _take_in_proportion(rows: Ints, codes: Ints, count: int, rng: np.random.Generator) -> Split:
    """`count` of the rows and the rest, with each class's quota set by largest remainder."""
    classes = codes[rows]
    sizes = np.bincount(classes).astype(np.int64)
    quota, remainder = np.divmod(sizes * count, len(rows))
    quota[np.lexsort((rng.random(len(sizes)), -remainder))[: count - quota.sum()]] += 1
    by_class = classes.argsort(kind="stable")
    taken = np.empty(len(rows), dtype=bool)
    taken[by_class] = np.arange(len(rows)) < (sizes.cumsum() - sizes + quota)[classes[by_class]]
    return rows[taken], rows[~taken]
