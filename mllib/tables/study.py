"""One visitor's work on one table. Every result lives on this object, and goes when it goes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from mllib.arrays import Data, Floats, Ints
from mllib.tables.columns import pick
from mllib.tables.comparison import Standing, cross_validate, cross_validate_rounds, make_model
from mllib.tables.convert import as_table
from mllib.tables.explain import column_dependence, column_importance, explaining_columns, surface
from mllib.tables.jobs import Job, Jobs, View
from mllib.tables.memory import LARGE_BYTES, fit_bytes, fit_within_memory
from mllib.tables.prepare import TableModel
from mllib.tables.problem import Problem, encoded_width, make_problem, sample_size
from mllib.tables.profiles import usable_columns
from mllib.tables.scoring import THRESHOLD
from mllib.tables.span import Span
from mllib.tables.structure import Structure, find_structure
from mllib.tables.target import Task
from mllib.tables.words import TableError

DEPENDENCE_STEPS = 30
PAINT_SECONDS = 0.04  # for what is known to reach the screen, before a new fit slows it down


@dataclass(frozen=True)
class Choice:
    """A model of the leaderboard, the settings that differ there, and what it is fitted to.

    It is judged by `metric`, or else the problem's. `threshold` matters only for two classes.
    """

    name: str
    params: Mapping[str, Any] = field(default_factory=dict)
    full: bool = False
    columns: tuple[str, ...] | None = None
    metric: str | None = None
    threshold: float = THRESHOLD

    def but(self, **params: Any) -> "Choice":
        return replace(self, params={**self.params, **params})


@dataclass(frozen=True)
class Verdict:
    """A choice's score on the test set, and how many values there had a new label."""

    score: float
    unseen: int


class Study:
    """A table with a target or none. If the target cannot be used, `error` says why.

    `options` go to `make_problem`.
    """

    def __init__(
        self,
        table: Data,
        features: Sequence[str] | None = None,
        target: str | None = None,
        task: Task | None = None,
        tally: Counter[str | None] | None = None,
        **options: Any,
    ) -> None:
        self.table, self.target = as_table(table), target
        self._options: dict[str, Any] = {"task": task, **options}
        self.looks: list[Choice] = []
        """What has been scored on the test set."""
        self.tally = Counter() if tally is None else tally
        """How often each target's test rows have been seen, here or in a study of other columns."""
        self.error: TableError | None = None
        self.left_out: dict[str, str] = {}
        """Columns that would give the answer away, and how."""
        self._problem: Problem | None = None
        self._scores, self._models, self._large_model = Jobs(120, PAINT_SECONDS), Jobs(6), Jobs(1)
        try:
            if target is not None:
                self._problem = make_problem(
                    self.table, target, task=task, features=features, **options
                )
                features, self.left_out = self._problem.X.columns, dict(self._problem.left_out)
        except TableError as error:
            self.error = error
        names = usable_columns(self.table) if features is None else features
        self.features = [name for name in names if name != target]

    def using(self, features: Sequence[str], keep: Sequence[str] = ()) -> "Study":
        """The study with these columns instead, or itself if they are its own."""
        if set(features) == set(self.features):
            return self
        chosen = [name for name in self.table.columns if name in set(features)]
        options: dict[str, Any] = self._options | {"keep": keep}
        study = Study(self.table, chosen, self.target, tally=self.tally, **options)
        study.left_out |= {k: why for k, why in self.left_out.items() if k not in study.features}
        return study

    @property
    def is_supervised(self) -> bool:
        return self._problem is not None

    @property
    def problem(self) -> Problem:
        if self._problem is None:
            raise self.error or TableError("Choose a target first.")
        return self._problem

    def rows(self, full: bool) -> Ints:
        """The rows that may be learned from: all of them, or as many as keep the page quick."""
        if self._problem:
            return self._problem.training_rows(full)
        return self._sample if self.features and not full else np.arange(len(self.table))

    @cached_property
    def _sample(self) -> Ints:
        most = sample_size(encoded_width(pick(self.table, self.features)))
        return np.sort(np.random.default_rng(0).permutation(len(self.table))[:most])

    def model(self, choice: Choice) -> TableModel:
        return self._plain_model(choice).set_params(threshold=choice.threshold)

    def problem_of(self, choice: Choice) -> Problem:
        """The problem, with the choice's metric and columns."""
        problem = self.problem.measured_by(choice.metric)
        if choice.columns is None:
            return problem
        return replace(problem, X=pick(self.table, list(choice.columns)))

    def standing(self, choice: Choice) -> Job[Standing]:
        """Choices that differ only in metric or threshold share their fits."""
        problem = self.problem_of(replace(choice, metric=None))
        job = self._scores.get(
            ("standing", self._key(choice)),
            lambda: cross_validate(
                problem, self._plain_model(choice), name=choice.name, full=choice.full
            ),
        )
        scorer = self.problem.measured_by(choice.metric).scorer
        if scorer.name == problem.scorer.name and choice.threshold == THRESHOLD:
            return job
        return View(job, lambda standing: standing.judged(scorer, choice.threshold))

    def share_rounds(self, choices: Sequence[Choice]) -> None:
        """Score boosting's choices, which differ only in their rising rounds, by the last's fits.

        A very large fit is not shared: it may be refused, or be slow, where the others are not.
        """
        problem, full = self.problem_of(replace(choices[0], metric=None)), choices[0].full
        models = [self._plain_model(choice) for choice in choices]
        if fit_bytes(problem, models[-1], full) <= LARGE_BYTES:
            keys = tuple(("standing", self._key(choice)) for choice in choices)
            job = self._scores.get(keys, lambda: cross_validate_rounds(problem, models, full))
            for k, key in enumerate(keys):
                self._scores.keep(key, View(job, itemgetter(k)))

    def standings(
        self, choices: Sequence[Choice], first: int = 0
    ) -> Iterator[tuple[Standing | None, ...]]:
        """Cross-validate the choices one after another, and report on all of them as it goes."""
        jobs = [self.standing(choice) for choice in choices]
        report = tuple(job.newest for job in jobs)
        for job in [jobs[first], *jobs]:
            for _ in () if job.done else job:
                if (newest := tuple(each.newest for each in jobs)) != report:
                    report = newest  # otherwise the same object, which need not be drawn again
                yield report
        yield tuple(job.wait() for job in jobs)

    def fitted(self, choice: Choice) -> Job[TableModel]:
        problem, model = self.problem_of(choice), self.model(choice)

        def fit() -> Iterator[TableModel]:
            yield fit_within_memory(problem, model, choice.full)

        is_large = fit_bytes(problem, model, choice.full) > LARGE_BYTES
        job = (self._large_model if is_large else self._models).get(self._key(choice), fit)
        return View(job, lambda fitted: copy(fitted).set_params(threshold=choice.threshold))

    def importance(self, choice: Choice) -> Job[Floats]:
        problem = self.problem_of(choice)
        return self._scores.get(
            ("importance", self._key(choice), problem.scorer.name, choice.threshold),
            lambda: column_importance(problem, self.model(choice), full=choice.full),
        )

    @cached_property
    def explaining_columns(self) -> list[str]:
        return explaining_columns(self.problem)

    def span(self, name: str, full: bool) -> Span:
        return Span.of(self.table.get_column(name)[self.rows(full)])

    def dependence(self, choice: Choice, span: Span) -> Job[tuple[Floats, Floats]]:
        """Positions along a column, and the mean prediction at each."""

        def average() -> Iterator[tuple[Floats, Floats]]:
            at, X = span.steps(DEPENDENCE_STEPS), self.problem.training_data(choice.full)[0]
            yield at, column_dependence(self.fitted(choice).wait(), X, span, at)

        return self._scores.get(("dependence", self._key(choice), span), average)

    def surface(self, choice: Choice, across: Span, up: Span) -> Job[Floats]:
        """The choice, which must have these two columns alone, at every cell of a grid."""

        def paint() -> Iterator[Floats]:
            yield surface(self.fitted(choice).wait(), across, up)

        return self._scores.get(("surface", self._key(choice), across, up), paint)

    def look(self, choice: Choice) -> None:
        """Open the test set to this choice."""
        if self._look(choice) not in map(self._look, self.looks):
            self.looks.append(choice)
            self.tally[self.target] += 1

    def verdict(self, choice: Choice) -> Job[Verdict]:
        if self._look(choice) not in map(self._look, self.looks):
            raise TableError("The test set is held back until you ask for it.")

        def judge() -> Iterator[Verdict]:
            fitted, (X, y) = self.fitted(choice).wait(), self.problem.test_data()
            score = self.problem_of(choice).scorer(fitted, X, y)
            yield Verdict(score, sum(fitted.preparer_.unseen(X).values()))

        return self._scores.get(("verdict", self._look(choice)), judge)

    def structure(self, full: bool) -> Job[Structure]:
        if not self.features:
            raise TableError("No column is in use. Choose some under “Columns in use”.")
        rows = self.rows(full)
        return self._scores.get(
            ("structure", len(rows)), lambda: find_structure(pick(self.table, self.features)[rows])
        )

    def _plain_model(self, choice: Choice) -> TableModel:
        return make_model(self.problem, choice.name, **choice.params)

    def _look(self, choice: Choice) -> tuple[object, ...]:
        return self._key(choice), self.problem_of(choice).scorer.name, choice.threshold

    def _key(self, choice: Choice) -> tuple[object, ...]:
        """The same for choices that come to the same, such as a default that is spelled out."""
        settings = tuple(self._plain_model(choice).estimator.get_params(deep=False).items())
        return choice.name, settings, choice.full and self.problem.is_sampled, choice.columns
