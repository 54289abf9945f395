"""Phrases and checks that the workbench's figures share."""

from collections.abc import Sequence

from mllib.tables import (
    Problem,
    Standing,
    Study,
    TableError,
)
from mllib.tables.columns import kind_of
from mllib.tables.dates import YEAR_DAYS
from mllib.tables.problem import FOLDS
from mllib.tables.words import number
from mllib.viz.magnitudes import scientific, signed


def score(value: float) -> str:
    """R² has no lower limit, and one wild prediction can send it far down."""
    return signed(value, 3) if abs(value) < 100 else scientific(value)


def score_and_spread(standing: Standing, bold: bool = False) -> str:
    stars = "**" * bold
    return f"{stars}{score(standing.mean)}{stars} ± {score(standing.spread)}"


def amount(problem: Problem, gap: float) -> str:
    """A difference between two values of the target."""
    if kind_of(problem.target_column) != "date":
        return number(gap)
    days = gap * YEAR_DAYS
    return f"{number(days)} days" if days >= 2 else f"{number(24 * days, 3)} hours"


def sample_note(study: Study, full: bool) -> str:
    used, all_rows = len(study.rows(full)), len(study.rows(True))
    return f" Fitted on a **sample** of {used:,} of {all_rows:,} rows." * (used < all_rows)


def progress(standings: Sequence[Standing | None]) -> float:
    folds = [FOLDS if row.done else len(row.scores) for row in standings if row]
    return sum(folds) / (FOLDS * len(standings))


def check(*standings: Standing | None) -> None:
    """A model that failed shows its reason in place of the figure."""
    for standing in standings:
        if standing and standing.error:
            raise TableError(standing.error)
