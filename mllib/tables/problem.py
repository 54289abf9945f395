"""A table, a target and a task: which rows and columns take part, and which are held back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from mllib.arrays import Array, Ints
from mllib.model_selection import KFold, StratifiedKFold, train_test_split
from mllib.tables.columns import (
    kind_of,
    pick,
    usable_columns,
)
from mllib.tables.prepare import Preparer
from mllib.tables.target import Task, in_rare_class, infer_task, target_values
from mllib.tables.words import TableError, listed, quote
from mllib.validation import as_rng, check_choice, check_int

FOLDS = 5
TEST_SHARE = 0.2
MIN_ROWS = 15  # two in each fold, once the test set is taken
MANY_LABELS = 40
SAMPLE_ROWS = (1_000, 5_000)
SAMPLE_CELLS = 250_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Problem:
    """`train`, `test` and the other sets of rows are positions in `table`, `X` and `y`."""

    table: pl.DataFrame
    target: str
    task: Task
    seed: int
    X: pl.DataFrame
    y: Array
    """What stands in the rows `no_target` means nothing."""
    train: Ints
    test: Ints
    sample: Ints
    """As much of `train` as keeps a page responsive: often all of it."""
    no_target: Ints
    rare: Ints
    notes: tuple[str, ...]
    has_many_labels: bool
    """Whether a 0/1 feature for each label would make hundreds of trees slow, and weak too."""

    @property
    def metric(self) -> str:
        return "accuracy" if self.task == "classification" else "R²"

    @property
    def target_column(self) -> pl.Series:
        return self.table.get_column(self.target)

    @cached_property
    def classes(self) -> Array:
        """The classes that are learned, in the order of `classes_`. Empty for numbers."""
        labels = self.y[self.sample] if self.task == "classification" else self.y[:0]
        return np.unique(labels)

    @property
    def is_sampled(self) -> bool:
        return len(self.sample) < len(self.train)

    @property
    def folds(self) -> KFold:
        kind = StratifiedKFold if self.task == "classification" else KFold
        return kind(FOLDS, shuffle=True, random_state=self.seed)

    def training_rows(self, full: bool = False) -> Ints:
        return self.train if full else self.sample

    def training_data(self, full: bool = False) -> tuple[pl.DataFrame, Array]:
        rows = self.training_rows(full)
        return self.X[rows], self.y[rows]

    def test_data(self) -> tuple[pl.DataFrame, Array]:
        """The rows that were held back. Look once, when the model is chosen."""
        return self.X[self.test], self.y[self.test]


def make_problem(
    table: pl.DataFrame,
    target: str,
    *,
    task: Task | None = None,
    features: Sequence[str] | None = None,
    seed: int = 0,
) -> Problem:
    """Set aside the rows that cannot be learned from, and hold back a fifth of the others."""
    check_choice("task", task, (None, "classification", "regression"))
    rng = as_rng(check_int("seed", seed, 0))
    X = _features(table, target, features)
    column = table.get_column(target)
    task = task or infer_task(column)
    y, known = target_values(column, task)
    rare, notes = np.zeros(len(y), dtype=bool), []
    if not known.all():
        notes.append(f"Rows with no target, which are only predicted: {(~known).sum():,}.")
    if task == "classification":
        rare[known] = in_rare_class(y[known], column, notes)
    rows = np.flatnonzero(known & ~rare)
    if len(rows) < MIN_ROWS:
        raise TableError(f"Comparing models takes {MIN_ROWS} rows with a target, not {len(rows)}.")
    if (y[rows] == y[rows[0]]).all():
        raise TableError(f"{quote(target)} never varies, so there is nothing to predict.", "target")

    strata = y if task == "classification" else np.zeros(len(y))
    train, test = train_test_split(
        rows, test_size=TEST_SHARE, stratify=strata[rows], random_state=rng
    )
    some_rows = X[train[: SAMPLE_ROWS[1]]]
    width = encoded_width(some_rows)
    if many := width > X.width + MANY_LABELS:
        width = X.width + width // 20  # the slow models then take one feature a column
    cost = width * max(1, len(set(strata[train].tolist())) // 5)  # trees sum for each class
    sample = _sample(train, strata[train], sample_size(cost), rng)
    return Problem(
        table=table,
        target=target,
        task=task,
        seed=seed,
        X=X,
        y=y,
        train=np.sort(train),
        test=np.sort(test),
        sample=np.sort(sample),
        no_target=np.flatnonzero(~known),
        rare=np.flatnonzero(rare),
        notes=(*notes, *_cautions(some_rows)),
        has_many_labels=many,
    )


def encoded_width(X: pl.DataFrame) -> int:
    """How many features the first few thousand rows make."""
    return len(Preparer(scale=False).fit(X.head(SAMPLE_ROWS[1])).sources_)


def sample_size(width: int) -> int:
    """As many rows of this width as a page can fit in a few seconds."""
    return int(np.clip(SAMPLE_CELLS // width, *SAMPLE_ROWS))


def thinned(rows: Ints, most: int) -> Ints:
    """At most so many of the rows, from all along them."""
    return rows[np.linspace(0, len(rows), min(most, len(rows)), endpoint=False, dtype=int)]


def _features(table: pl.DataFrame, target: str, names: Sequence[str] | None) -> pl.DataFrame:
    columns = set(table.columns)
    if unknown := [name for name in (target, *(names or ())) if name not in columns]:
        raise TableError(f"The table has no column {listed(unknown)}.")
    chosen = dict.fromkeys(usable_columns(table) if names is None else names)
    chosen.pop(target, None)
    if not chosen:
        raise TableError(f"No column is left to predict {quote(target)} from.", "features")
    return pick(table, list(chosen))


def _cautions(X: pl.DataFrame) -> Iterator[str]:
    """Shuffled folds are fair to independent rows. These are two signs of other kinds."""
    if dates := [column.name for column in X if kind_of(column) == "date"]:
        yield (
            f"The folds ignore the order of {listed(dates)}. Scores say how well a model fills "
            "gaps between known dates, and may flatter its forecasts."
        )
    # Rows that are alike by chance are fair. Three columns of many values make that unlikely.
    if sum(column.n_unique() > 50 for column in X.head(500)) >= 3:
        rows = pl.DataFrame([column.alias(str(j)) for j, column in enumerate(X)])
        if (share := 1 - rows.n_unique() / len(X)) >= 0.05:
            yield (
                f"{share:.0%} of the training rows repeat another. If they are copies, remove "
                "them: a model that remembers one is scored on its twin."
            )


def _sample(rows: Ints, strata: Array, size: int, rng: np.random.Generator) -> Ints:
    """About `size` of the shuffled rows, in proportion, but with a row a fold of every class."""
    if len(rows) <= size:
        return rows
    drawn = train_test_split(rows, train_size=size, stratify=strata, random_state=rng)[0]
    for label in set(strata.tolist()):
        members = rows[strata == label]
        if np.isin(members, drawn).sum() < FOLDS:
            drawn = np.union1d(np.setdiff1d(drawn, members), members[:FOLDS])
    return np.asarray(drawn)
