"""One visitor's work on one table. Every result lives on this object, and goes when it goes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from mllib.arrays import Floats, Ints
from mllib.tables.columns import pick
from mllib.tables.comparison import Standing, cross_validate, make_model
from mllib.tables.explain import column_dependence, column_importance, surface
from mllib.tables.jobs import Job, Jobs
from mllib.tables.prepare import TableModel
from mllib.tables.problem import Problem, encoded_width, make_problem, sample_size
from mllib.tables.span import Span
from mllib.tables.structure import Structure, find_structure
from mllib.tables.target import Task
from mllib.tables.words import TableError

DEPENDENCE_STEPS = 30


@dataclass(frozen=True)
class Choice:
    """A model of the leaderboard, the settings that differ there, and what it is fitted to."""

    name: str
    params: Mapping[str, Any] = field(default_factory=dict)
    full: bool = False
    columns: tuple[str, ...] | None = None

    def but(self, **params: Any) -> "Choice":
        return replace(self, params={**self.params, **params})


@dataclass(frozen=True)
class Verdict:
    """A choice's score on the test set, and how many values there had a new label."""

    score: float
    unseen: int


class Study:
    """A table with a target or none. If the target cannot be used, `error` says why."""

    def __init__(
        self,
        table: pl.DataFrame,
        features: Sequence[str],
        target: str | None = None,
        task: Task | None = None,
        tally: Counter[str | None] | None = None,
    ) -> None:
        self.table, self.target = table, target
        self.features = [name for name in features if name != target]
        self.looks: list[Choice] = []
        """What has been scored on the test set."""
        self.tally = Counter() if tally is None else tally
        """How often each target's test rows have been seen, here or in a study of other columns."""
        self.error: TableError | None = None
        self._problem: Problem | None = None
        self._small, self._large = Jobs(120), Jobs(6)  # scores and curves; fitted models
        try:
            if target is not None:
                self._problem = make_problem(table, target, task=task, features=self.features)
        except TableError as error:
            self.error = error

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
        return make_model(self.problem, choice.name, **choice.params)

    def standing(self, choice: Choice) -> Job[Standing]:
        problem, model = self._narrowed(choice), self.model(choice)
        return self._small.get(
            ("standing", self._key(choice)),
            lambda: cross_validate(problem, model, name=choice.name, full=choice.full),
        )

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
        def fit() -> Iterator[TableModel]:
            yield self.model(choice).fit(*self._narrowed(choice).training_data(choice.full))

        return self._large.get(self._key(choice), fit)

    def importance(self, choice: Choice) -> Job[Floats]:
        return self._small.get(
            ("importance", self._key(choice)),
            lambda: column_importance(self.problem, self.model(choice), full=choice.full),
        )

    def span(self, name: str, full: bool) -> Span:
        return Span.of(self.table.get_column(name).gather(self.rows(full)))

    def dependence(self, choice: Choice, span: Span) -> Job[tuple[Floats, Floats]]:
        """Positions along a column, and the mean prediction at each."""

        def average() -> Iterator[tuple[Floats, Floats]]:
            at, X = span.steps(DEPENDENCE_STEPS), self.problem.training_data(choice.full)[0]
            yield at, column_dependence(self.fitted(choice).wait(), X, span, at)

        return self._small.get(("dependence", self._key(choice), span), average)

    def surface(self, choice: Choice, across: Span, up: Span) -> Job[Floats]:
        """The choice, which must have these two columns alone, at every cell of a grid."""

        def paint() -> Iterator[Floats]:
            yield surface(self.fitted(choice).wait(), across, up)

        return self._small.get(("surface", self._key(choice), across, up), paint)

    def look(self, choice: Choice) -> None:
        """Open the test set to this choice."""
        if self._key(choice) not in map(self._key, self.looks):
            self.looks.append(choice)
            self.tally[self.target] += 1

    def verdict(self, choice: Choice) -> Job[Verdict]:
        if self._key(choice) not in map(self._key, self.looks):
            raise TableError("The test set is held back until you ask for it.")

        def judge() -> Iterator[Verdict]:
            fitted, (X, y) = self.fitted(choice).wait(), self.problem.test_data()
            yield Verdict(fitted.score(X, y), sum(fitted.preparer_.unseen(X).values()))

        return self._small.get(("verdict", self._key(choice)), judge)

    def structure(self, full: bool) -> Job[Structure]:
        if not self.features:
            raise TableError("No column is in use. Choose some under “Columns in use”.")
        rows = self.rows(full)
        return self._small.get(
            ("structure", len(rows)), lambda: find_structure(pick(self.table, self.features)[rows])
        )

    def _narrowed(self, choice: Choice) -> Problem:
        if choice.columns is None:
            return self.problem
        return replace(self.problem, X=pick(self.table, list(choice.columns)))

    def _key(self, choice: Choice) -> tuple[object, ...]:
        """The same for choices that come to the same, such as a default that is spelled out."""
        settings = tuple(self.model(choice).estimator.get_params().items())
        return choice.name, settings, choice.full and self.problem.is_sampled, choice.columns
