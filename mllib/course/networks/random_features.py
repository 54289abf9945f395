"""Is it the learning that matters, or only the width? Learned features against frozen ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mllib import datasets, nn
from mllib.arrays import Data, Floats
from mllib.cache import cached
from mllib.course.common.shallow import train_shallow
from mllib.linear import LogisticRegression

WIDTHS = (5, 10, 20, 50, 100, 200, 500, 1000)
STEPS = 600
TRAINING, TEST = datasets.spirals(400), datasets.spirals(1000, seed=1000)
CELLS = np.dstack(np.meshgrid(*[TRAINING.bounds[0, 1] * np.linspace(-1, 1, 129)[1::2]] * 2))


@dataclass(frozen=True)
class Model:
    net: nn.Network
    theta: Floats
    accuracy: float  # on the test points
    moved: float  # ‖change‖/‖start‖, over the hidden layer's weights and biases

    @cached_property
    def surface(self) -> Floats:
        """P(class 1) on `CELLS`."""
        return self.net.predict(self.theta, CELLS.reshape(-1, 2)).reshape(*CELLS.shape[:2], 1)


@dataclass(frozen=True)
class Sweep:
    progress: float
    learned: dict[int, Model]  # for each width that is done, from the narrowest up
    frozen: dict[int, Model]


def solve_head(net: nn.Network, start: Floats) -> Floats:
    """Leave the hidden layer as it was drawn, and fit logistic regression to it by Newton."""
    features = net.forward(start, TRAINING.X).A[1]
    head = LogisticRegression(C=1e4).fit(features, TRAINING.y)
    return net.with_weights(start, {2: (head.coef_.T, head.intercept_)})


@cached(64)
def learned_and_frozen(h: int, s: float, seed: int) -> Iterator[Sweep]:
    """Both models begin with the same hidden layer, drawn from N(0, s²)."""
    net = nn.mlp([2, h, 1], "tanh", "sigmoid")
    start = net.initialize(nn.normal(s), nn.normal(s), seed=seed, dtype=np.float32)
    start, hidden = net.with_weights(start, {2: (0, 0)}), net.mask(layers=[1])

    def measure(theta: Floats) -> Model:
        moved = np.linalg.norm((theta - start)[hidden]) / np.linalg.norm(start[hidden])
        right = net.classify(theta, TEST.X) == TEST.y
        return Model(net, theta, float(right.mean()), float(moved))

    for step in train_shallow(net, start, TRAINING.X, TRAINING.y, nn.Adam(0.05), steps=STEPS):
        if step.t * h % 200 == 0:  # a wider layer takes longer over a step
            yield Sweep(step.t / (STEPS + 1), {}, {})
    yield Sweep(1, {h: measure(step.theta)}, {h: measure(solve_head(net, start))})


def sweep(first: int, s: float, seed: int) -> Iterator[Sweep]:
    """Both models at every width, beginning with `first`."""
    learned: dict[int, Model] = {}
    frozen: dict[int, Model] = {}
    work = {h: h + 100 for h in sorted(WIDTHS, key=lambda h: h != first)}
    for h in work:
        before = sum(work[width] for width in learned)
        for found in learned_and_frozen(h, s, seed):
            learned = dict(sorted((learned | found.learned).items()))
            frozen = dict(sorted((frozen | found.frozen).items()))
            yield Sweep((before + found.progress * work[h]) / sum(work.values()), learned, frozen)


def narrowest(models: dict[int, Model]) -> int | None:
    """The first width that is 90% right."""
    return min((h for h, model in models.items() if model.accuracy >= 0.9), default=None)


def kernel(x: Floats, query: float, h: int, s: float, seed: int) -> Data:
    """k(x, x′) = (1/h) Σⱼ aⱼ(x) aⱼ(x′), for h random units aⱼ(x) = tanh(wⱼ x + bⱼ)."""
    w, b = np.random.default_rng(seed).normal(0, s, (h, 2)).T
    return np.tanh(np.outer(x, w) + b) @ np.tanh(query * w + b) / h


LINE = np.linspace(-2, 2, 61)


def limit_kernel(query: float, s: float) -> Data:
    """`kernel` on `LINE` with endless units: the mean becomes an integral over w and b."""
    w, b, density, units = _quadrature(s)
    return units @ (density * np.tanh(query * w + b))


@cached(4)
def _quadrature(s: float) -> tuple[Floats, Floats, Floats, Floats]:
    w, b = np.reshape(np.meshgrid(*[np.linspace(-4.5 * s, 4.5 * s, 81)] * 2), (2, -1))
    density = np.exp(-(w**2 + b**2) / (2 * s**2))
    return w, b, density / density.sum(), np.tanh(np.outer(LINE, w) + b)
