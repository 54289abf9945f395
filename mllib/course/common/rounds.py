"""A long run of boosting, fitted once and remembered, so that a slider only reads it."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mllib import datasets
from mllib.arrays import Floats
from mllib.cache import cached
from mllib.datasets import HELD_OUT_SEED, Dataset
from mllib.datasets.dataset import grid
from mllib.ensembles import ErrorCurve
from mllib.ensembles.additive import Additive
from mllib.trees import paint

TEST_SEED, VALIDATION_SEED = HELD_OUT_SEED, 2 * HELD_OUT_SEED
FIRST_ROUNDS = 5  # in a study's first result, which should come at once
LEVELS_PER_PAUSE = 20  # it then lets a frame be drawn after so many levels of trees
PAUSES_PER_RESULT = 10  # a new result costs more than a pause, so the last one is repeated

# Close together at first, where a model changes fastest.
STOPS = (
    *range(1, 20),
    *range(20, 50, 2),
    *range(50, 100, 5),
    *range(100, 300, 10),
    *range(300, 1000, 20),
    *range(1000, 2001, 50),
)


def stops(last: int) -> list[int]:
    """The rounds that a slider offers, and that a long curve is drawn through."""
    return [t for t in STOPS if t < last] + [last]


@cached(128)
def sample(name: str, n: int, noise: float, seed: int, **options: Any) -> Dataset:
    """The same object for the same arguments, so that it can be part of a cache's key."""
    return getattr(datasets, name)(n, noise, seed, **options)


def require_both_classes(data: Dataset) -> None:
    if set(data.y) != {0, 1}:
        raise ValueError(
            "Boosting needs points of two classes, 0 and 1. Under “More settings”, raise n, or set "
            "the pointer to add the other class and click."
        )


@dataclass(frozen=True, eq=False)
class History:
    """A run so far. Asked about round t before it has ended, it answers for its newest round."""

    progress: float
    rounds: int
    samples: Mapping[str, Dataset]
    errors: dict[str, Floats]  # on each sample, after each round
    newest_scores: dict[str, Floats]
    newest_surface: Floats  # empty unless there are two features
    epsilon: Floats  # AdaBoost's weighted errors; otherwise empty
    model: Any  # None until the run has ended

    def reached(self, t: int) -> int:
        return min(t, self.rounds)

    def error(self, name: str, t: int) -> float:
        return float(self.errors[name][self.reached(t) - 1])

    def best(self, name: str) -> tuple[int, float]:
        """The first round with the least error on a sample, and that error."""
        return int(self.errors[name].argmin()) + 1, float(self.errors[name].min())

    def scores(self, name: str, t: int) -> Floats:
        """F on a sample after t rounds."""
        if self.model is None or t >= self.rounds:
            return self.newest_scores[name]
        return self.model.staged_scores(self.samples[name].X, t - 1, t)[0]

    def surface(self, t: int) -> Floats:
        """What a model of two features predicts after t rounds, over the training set's bounds."""
        if self.model is None or t >= self.rounds:
            return self.newest_surface
        return paint(self.model, *grid(self.samples["Training"].bounds), t)


def history(
    model: Additive,
    train: Dataset,
    curve: type[ErrorCurve] = ErrorCurve,
    **others: Dataset,
) -> Iterator[History]:
    """Fit a model, and follow its error on the sample "Training" and on the others as it grows."""
    return _history(pickle.dumps(model), curve, Training=train, **others)  # equal models, one key


@cached(32)
def _history(unfitted: bytes, curve: type[ErrorCurve], **samples: Dataset) -> Iterator[History]:
    model, train = pickle.loads(unfitted), samples["Training"]
    curves = {name: curve(model, *data) for name, data in samples.items()}

    def so_far(progress: float) -> History:
        return History(
            progress,
            model.n_estimators_,
            samples,
            {name: each.update() for name, each in curves.items()},
            {name: np.array(each.F).squeeze() for name, each in curves.items()},
            paint(model, *grid(train.bounds)) if train.X.shape[1] == 2 else np.empty(0),
            getattr(model, "estimator_errors_", np.empty(0)),
            model if progress == 1 else None,
        )

    depth, last = getattr(model, "max_depth", 1), model.n_estimators
    pause = max(LEVELS_PER_PAUSE // depth, 1)
    for step in model.fit_rounds(*train):
        if step.number in range(FIRST_ROUNDS, last, PAUSES_PER_RESULT * pause):
            result = so_far(step.number / last)
        if step.number in range(FIRST_ROUNDS, last, pause):
            yield result
    yield so_far(1)
