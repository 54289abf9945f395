"""Phrases and checks that the workbench's figures share."""

from collections.abc import Sequence

from mllib.tables import Problem, Standing, Study, TableError
from mllib.tables.columns import kind_of
from mllib.tables.dates import YEAR_DAYS
from mllib.tables.words import listed, number
from mllib.viz.magnitudes import scientific, signed

MODEL_LABELS = {"bayes": "naive Bayes", "lda": "LDA", "qda": "QDA", "svm": "SVM"}


def model_label(name: str) -> str:
    return MODEL_LABELS.get(name, name)


def score(problem: Problem, value: float) -> str:
    """A value of the problem's metric. R² has no lower limit: one wild prediction sends it far."""
    if problem.task == "regression" and problem.scorer.metric.is_loss:
        return amount(problem, value)
    return signed(value, 3) if abs(value) < 100 else scientific(value)


def score_and_spread(problem: Problem, standing: Standing, bold: bool = False) -> str:
    stars = "**" * bold
    return f"{stars}{score(problem, standing.mean)}{stars} ± {score(problem, standing.spread)}"


def score_title(problem: Problem) -> str:
    """For an axis, where a loss on dates is in years."""
    is_loss = problem.scorer.metric.is_loss
    in_years = is_loss and problem.task == "regression" and kind_of(problem.target_column) == "date"
    name = problem.metric[0].upper() + problem.metric[1:]
    return name + " in years" * in_years + " (low is good)" * is_loss


def named(names: Sequence[object]) -> str:
    return unstarred(listed(names, most=3))


def unstarred(text: str) -> str:
    """Text that may quote the table, with stars that a sentence does not take for bold."""
    return text.replace("*", "∗")


def amount(problem: Problem, gap: float) -> str:
    """A difference between two values of the target."""
    if kind_of(problem.target_column) != "date":
        return (f"{gap:,.0f}" if 1000 <= abs(gap) < 1e12 else number(gap)).replace("-", "−")
    days = gap * YEAR_DAYS
    return f"{number(days)} days" if abs(days) >= 2 else f"{number(24 * days, 3)} hours"


def sample_note(study: Study, full: bool) -> str:
    used, all_rows = len(study.rows(full)), len(study.rows(True))
    return f" Fitted on a **sample** of {used:,} of {all_rows:,} rows." * (used < all_rows)


def progress(standings: Sequence[Standing | None]) -> float:
    shares = [1 if row.done else len(row.folds) / row.n_folds for row in standings if row]
    return sum(shares) / len(standings)


def check(*standings: Standing | None) -> None:
    """A model that failed shows its reason in place of the figure."""
    for standing in standings:
        if standing and standing.error:
            raise TableError(standing.error)
