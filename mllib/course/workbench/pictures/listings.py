"""The figures that are text: a tree's rules, looks at the test set, and the script."""

from collections.abc import Sequence

import numpy as np

from mllib.course.workbench.pictures.remarks import (
    check,
    progress,
    sample_note,
    score,
    score_and_spread,
)
from mllib.tables import Choice, Standing, Study, TableModel
from mllib.tables.explain import rules
from mllib.tables.study import Verdict
from mllib.tables.words import short
from mllib.viz.frames import Frame
from mllib.viz.magnitudes import counted


def rules_frame(
    study: Study, fitted: TableModel, standings: Sequence[Standing | None], choice: Choice
) -> Frame:
    """The rules can be read while the folds are still being scored."""
    check(*standings)
    problem, (standing,) = study.problem_of(choice), standings
    lines, says = rules(problem, fitted), ""
    if standing:
        says = (
            f"With **{counted(sum(leaf for *_, leaf in lines), 'rule')}**, the cross-validated "
            f"{problem.metric} is {score_and_spread(problem, standing, bold=True)}. Each answer "
            "says how many training rows it comes from." + sample_note(study, choice.full)
        )
    return Frame(
        says,
        progress=progress(standings),
        rules={"rule": ["    " * indent + short(text, 160) for indent, text, _ in lines]},
    )


def looks_frame(study: Study, looks: Sequence[tuple[str, Standing, Verdict | None]]) -> Frame:
    """Each of the study's looks has the model in words, its standing, and its verdict if any."""
    held = len(study.problem.test)
    says, rows = f"**{held:,} rows** are held back until you ask.", list[tuple[object, ...]]()
    for choice, (words, standing, verdict) in zip(study.looks, looks, strict=False):
        problem = study.problem_of(choice)
        if verdict is None or np.isnan(verdict.score):
            says = standing.error or f"The test rows are all of one class: no {problem.metric}."
            rows.append((None, problem.metric, words, None, None))
            continue
        test = score(problem, verdict.score)
        says = (
            f"On {held:,} held-back rows the {problem.metric} is **{test}**; cross-validation "
            f"gave {score(problem, standing.mean)}." + sample_note(study, choice.full)
        )
        rows.append(
            (test, problem.metric, words, score_and_spread(problem, standing), verdict.unseen)
        )
    if (seen := study.tally[study.target]) > min(len(looks), 1):
        says += f" That makes **{counted(seen, 'look')}** at them. More tuning biases the test."
    titles = ("Test", "Metric", "Model", "Cross-validation", "Cells with a new label")
    columns = zip(*rows or [(None, None, "None yet", None, None)], strict=True)
    newest = np.arange(len(looks) or 1) == len(looks) - 1
    return Frame(says, looks=dict(zip(titles, columns, strict=True), lit=newest))


def script_frame(study: Study, choice: Choice, standing: Standing, script: str) -> Frame:
    check(standing)
    return Frame(
        f"The script prints **{standing.mean:.4f} +/- {standing.spread:.4f}**."
        + sample_note(study, choice.full),
        score={"line": [line or " " for line in script.split("\n")[:-1]]},
    )
