"""Choose each node's split: from which features, and whether by sorting or by counting."""

import numpy as np

from mllib.arrays import Bools, Ints
from mllib.trees.counting import Tally, worth_counting
from mllib.trees.draws import FeatureDraws
from mllib.trees.segments import Segments
from mllib.trees.splits import OpenNodes, Search, Splits


def best_splits(task: OpenNodes, features: Ints) -> Splits:
    """Each node's best split on its column of `features`. The earlier feature wins a tie."""
    if worth_counting(task, len(features)):
        tally = Tally(task)
        if tally.can_decide(features):
            return tally.best(features)
        features = tally.shortlist(features)
    return Search(task).best(features)


def best_drawn_splits(task: OpenNodes, draws: FeatureDraws, keys: Ints) -> Splits:
    """Each node's best split on the m features that its key draws."""
    splits = best_splits(task, draws.deal(keys, draws.m))
    if draws.m < draws.d and (stuck := splits.cost == np.inf).any():
        _draw_again(task, draws.deal(keys[stuck], draws.d), splits, stuck)
    return splits


def _draw_again(task: OpenNodes, dealt: Ints, splits: Splits, stuck: Bools) -> None:
    """Where all m features were constant, go on to the first one that is not."""
    (places,) = task.nodes.spread(stuck).nonzero()
    nodes, rows = Segments(task.nodes.sizes[stuck]), task.rows[places]
    ranks, each = task.ranks.table.take(rows, axis=1), np.arange(len(nodes.sizes))
    differs = ranks != nodes.spread(ranks[:, nodes.starts])
    varies = np.logical_or.reduceat(differs, nodes.starts, axis=1)
    feature = dealt[varies[dealt, each].argmax(axis=0), each]
    again = task._replace(nodes=nodes, rows=rows, terms=task.terms.take(places))
    found = Search(again).best(feature[None])
    splits.cost[stuck], splits.feature[stuck] = found.cost, found.feature
    splits.last_left[stuck], splits.order[places] = places[found.last_left], places[found.order]
