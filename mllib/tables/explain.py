"""What a model has learned, in terms of a table's own columns and not its encoded features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from mllib.arrays import Array, Floats
from mllib.base import Classifier, clone
from mllib.inspection import permutation_importance
from mllib.tables.columns import written
from mllib.tables.prepare import TableModel
from mllib.tables.problem import Problem, thinned
from mllib.tables.span import Span
from mllib.trees import rule_lines

SHUFFLED_ROWS = 400
SHUFFLED_CELLS = 8_000  # in one copy of the rows; there is a copy for each column and repeat
AVERAGED_ROWS = 200


def column_importance(
    problem: Problem, model: TableModel, *, full: bool = False
) -> Iterator[Floats]:
    """How far each fold's held-out score falls when a column is shuffled: (folds so far, columns).

    A column is shuffled whole, before it is encoded, so a category counts once.
    """
    X, y = problem.training_data(full)
    most, falls = int(np.clip(SHUFFLED_CELLS // X.width, 50, SHUFFLED_ROWS)), []
    for train, held_out in problem.folds.split(X, y):
        rows = thinned(held_out, most)
        found = permutation_importance(
            _ByRowNumber(clone(model).fit(X[train], y[train]), X[rows]),
            np.tile(np.arange(len(rows))[:, None], X.width),
            y[rows],
            scoring="accuracy" if problem.task == "classification" else "r2",
            n_repeats=3 if X.width <= 50 else 1,
            random_state=problem.seed,
        )
        falls.append(found.importances_mean)
        yield np.array(falls)


def column_dependence(fitted: TableModel, X: pl.DataFrame, span: Span, at: Floats) -> Floats:
    """The mean prediction with this column set to each position in all rows: (len(at), outputs)."""
    rows = thinned(np.arange(len(X)), AVERAGED_ROWS)
    copies = X[np.tile(rows, len(at))]
    copies.replace_column(X.get_column_index(span.name), span.values(at.repeat(len(rows))))
    means: Floats = outputs(fitted, copies).reshape(len(at), len(rows), -1).mean(axis=1)
    return means


def surface(fitted: TableModel, across: Span, up: Span, size: int = 70) -> Floats:
    """A model of two columns at every cell of a grid: (steps up, steps across, outputs)."""
    x, y = np.meshgrid(across.steps(size), up.steps(size))
    cells = pl.DataFrame([across.values(x.ravel()), up.values(y.ravel())])
    return outputs(fitted, cells).reshape(*x.shape, -1)


def outputs(fitted: TableModel, X: pl.DataFrame) -> Floats:
    """A probability for each class, or one predicted number, in each row."""
    if isinstance(fitted.estimator, Classifier):
        return fitted.predict_proba(X)
    return fitted.predict(X)[:, None]


def rules(problem: Problem, fitted: TableModel) -> list[tuple[int, str, bool]]:
    """A tree's lines as (indent, text, whether it is a leaf), with labels asked about by name."""
    model, tree = fitted.estimator_, fitted.estimator_.tree_
    features, columns = fitted.preparer_.get_feature_names_out(), fitted.preparer_.sources_

    def condition(node: int) -> str:
        parent = tree.parent[node]
        feature, column = features[tree.feature[parent]], columns[tree.feature[parent]]
        left = node == tree.children_left[parent]
        if feature == column:
            threshold = written(tree.threshold[parent], problem.X.get_column(column), 6)
            return f"if {column} {'≤' if left else '>'} {threshold}"
        return f"if {column} is {'not ' * bool(left)}{feature.removeprefix(f'{column} is ')}"

    def answer(node: int) -> str:
        value, rows = tree.value[node], f"{tree.n_node_samples[node]:,}"
        if isinstance(model, Classifier):
            share = value.max() / value.sum()
            return f"→ {model.classes_[value.argmax()]} ({share:.0%} of {rows})"
        return f"→ {written(value[0], problem.target_column)} (the mean of {rows})"

    lines = []
    for node, indent, _ in rule_lines(model):
        is_answer = bool(indent == tree.depth[node])
        lines.append((indent, answer(node) if is_answer else condition(node), is_answer))
    return lines


@dataclass(frozen=True)
class _ByRowNumber:
    """A model whose X says, for each column, which row of `table` to take the value from."""

    fitted: TableModel
    table: pl.DataFrame

    def predict(self, X: Floats) -> Array:
        pairs = zip(self.table, X.T.astype(int), strict=True)
        return self.fitted.predict(pl.DataFrame([column.gather(rows) for column, rows in pairs]))
