"""The figures that are text: a tree's rules, looks at the test set, and the script."""

from collections.abc import Sequence

import numpy as np

from mllib.tables import (
    Choice,
    Standing,
    Study,
    TableModel,
)
from mllib.tables.explain import rules
from mllib.tables.study import Verdict
from mllib.tables.words import short
from mllib.viz.frames import Frame
from mllib.viz.magnitudes import counted
from mllib.viz.workbench.remarks import (
    check,
    progress,
    sample_note,
    score,
    score_and_spread,
)


def rules_frame(study: Study, fitted: TableModel, standing: Standing | None, full: bool) -> Frame:
    """The rules can be read while the folds are still being scored."""
    check(standing)
    lines, says = rules(study.problem, fitted), ""
    if standing:
        says = (
            f"With **{counted(sum(leaf for *_, leaf in lines), 'rule')}**, the cross-validated "
            f"{study.problem.metric} is {score_and_spread(standing, bold=True)}. Each answer "
            "says how many training rows it rests on." + sample_note(study, full)
        )
    return Frame(
        says,
        progress=progress([standing]),
        rules={"rule": ["    " * indent + short(text, 160) for indent, text, _ in lines]},
    )


def looks_frame(study: Study, looks: Sequence[tuple[str, Standing, Verdict]]) -> Frame:
    """Each look at the test set has the model in words, its standing, and its verdict."""
    problem = study.problem
    says = f"**{len(problem.test):,} rows** are held back until you ask."
    if looks:
        _, standing, verdict = looks[-1]
        says = (
            f"On {len(problem.test):,} held-back rows the {problem.metric} is "
            f"**{score(verdict.score)}**; cross-validation said {score(standing.mean)}."
        )
        says += sample_note(study, study.looks[len(looks) - 1].full)
    if (seen := study.tally[study.target]) > min(len(looks), 1):
        says += f" You have had **{counted(seen, 'look')}** at them: more tuning spoils the test."
    rows: list[tuple[object, ...]] = [
        (score(verdict.score), words, score_and_spread(standing), verdict.unseen)
        for words, standing, verdict in looks
    ]
    titles = ("Test", "Model", "Cross-validation", "Cells with a new label")
    columns = zip(*rows or [(None, "None yet", None, None)], strict=True)
    newest = np.arange(len(looks) or 1) == len(looks) - 1
    return Frame(says, looks=dict(zip(titles, columns, strict=True), lit=newest))


def script_frame(study: Study, choice: Choice, standing: Standing, script: str) -> Frame:
    check(standing)
    return Frame(
        f"The script prints **{standing.mean:.4f} +/- {standing.spread:.4f}**."
        + sample_note(study, choice.full),
        score={"line": [line or " " for line in script.split("\n")[:-1]]},
    )
