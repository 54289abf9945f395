"""Paint trees on a 2-D grid without visiting its points.

Each leaf is a rectangle. Its value is added at two opposite corners of a difference array and
subtracted at the other two, and running sums along both axes then fill in every rectangle at once.
"""

from typing import Any

import numpy as np

from mllib.arrays import Data, Floats
from mllib.trees.structure import Tree
from mllib.validation import as_vector, check_int


def paint(model: Any, xs: Data, ys: Data, n_trees: int | None = None) -> Floats:
    """What a tree or an ensemble of trees predicts on a grid: shape (len(ys), len(xs), outputs).

    The outputs are the columns of `predict_proba`, or the one column of a regressor's `predict`.
    With `n_trees`, the ensemble stops after that many.
    """
    trees = _first_trees(model, n_trees)
    surface: Floats = paint_sum(trees, xs, ys)[0] / trees.n_trees
    return surface


def paint_each(model: Any, xs: Data, ys: Data, n_trees: int | None = None) -> Floats:
    """Each of the first trees on its own: shape (n_trees, len(ys), len(xs), outputs)."""
    return paint_sum(_first_trees(model, n_trees), xs, ys, apart=True)


def paint_sum(trees: Tree, xs: Data, ys: Data, apart: bool = False) -> Floats:
    """Leaf values on the grid: one layer with their sum or, if `apart`, a layer for each tree."""
    xs, ys = as_vector(xs, name="xs"), as_vector(ys, name="ys")
    if (xs[1:] < xs[:-1]).any() or (ys[1:] < ys[:-1]).any():
        columns, rows = xs.argsort().argsort(), ys.argsort().argsort()
        return paint_sum(trees, np.sort(xs), np.sort(ys), apart)[:, rows][:, :, columns]

    cuts = np.zeros(trees.node_count, dtype=np.intp)
    for feature, ticks in enumerate([xs, ys]):
        (nodes,) = (trees.feature == feature).nonzero()
        cuts[nodes] = ticks.searchsorted(trees.threshold[nodes], side="right")
    (leaves,) = trees.is_leaf.nonzero()
    boxes = trees.cut_up(np.array([0, 0]), np.array([len(xs), len(ys)]), cuts).take(leaves, axis=0)
    left, bottom, right, top = boxes.reshape(-1, 4).T

    shape = (trees.n_trees if apart else 1, len(ys) + 1, len(xs) + 1)
    layer = trees.owner[leaves].astype(np.intp) * shape[1] if apart else 0
    bottom, top = (layer + bottom) * shape[2], (layer + top) * shape[2]
    corners = np.concatenate([bottom + left, top + right, bottom + right, top + left])

    # In fixed point the sums are exact, so no rounding leaks from one rectangle to the next.
    values = trees.value.take(leaves, axis=0).T
    exponent = min(61 - trees.n_trees.bit_length() - int(np.frexp(np.abs(values).max())[1]), 1074)
    surface = np.zeros((len(values), *shape), dtype=np.int64)
    for plane, value in zip(surface, np.ldexp(values, exponent).astype(np.int64), strict=True):
        np.add.at(plane.ravel(), corners, np.concatenate([value, value, -value, -value]))
    surface.cumsum(axis=3, out=surface).cumsum(axis=2, out=surface)
    return np.moveaxis(surface[:, :, :-1, :-1] * 2.0**-exponent, 0, -1)


def _first_trees(model: Any, n_trees: int | None) -> Tree:
    model._require_fitted()
    trees = getattr(model, "tree_", None) or getattr(model, "trees_", None)
    if not isinstance(trees, Tree):
        raise TypeError(f"Only trees and ensembles of trees can be painted; got {model!r}.")
    if model.n_features_in_ != 2:
        raise ValueError(f"Painting needs 2 features, but the model has {model.n_features_in_}.")
    if n_trees is None:
        return trees
    return trees.select(range(check_int("n_trees", n_trees, high=trees.n_trees)))
