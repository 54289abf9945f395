"""What a hidden layer buys: features for a head, XOR, and any curve at all."""

from dataclasses import dataclass, replace

import numpy as np

from mllib import datasets, nn
from mllib.arrays import Bools, Data, Floats, Ints
from mllib.cache import cached
from mllib.course.common.shallow import train_shallow
from mllib.course.common.training import Run, Training
from mllib.course.networks.playground import stops
from mllib.datasets import Dataset
from mllib.linear import LinearRegression, LogisticRegression
from mllib.metrics import mean_squared_error
from mllib.numerics.design import with_intercept
from mllib.numerics.special import sigmoid

GATES = {"xor": (0, 1, 1, 0), "or": (0, 1, 1, 1), "and": (0, 0, 0, 1)}
STARTS = 20
WIDTHS = (4, 8, 16, 32, 64)
FINE = np.linspace(0, 1, 1025)  # holds every knot of every width, and the midpoints between


@cached()
def line_sample(head: str) -> Dataset:
    """A noisy sine over [−2, 2], as a number or cut into two or three classes."""
    data = datasets.sine(120)
    cuts = {"identity": None, "sigmoid": [0.0], "softmax": [-0.5, 0.5]}[head]
    y = data.y if cuts is None else np.digitize(data.y, cuts)
    return replace(data, X=4 * data.X - 2, y=y, rule=None)


@cached()
def train_head(head: str, width: int, activation: str) -> Training:
    data = line_sample(head)
    net = nn.mlp([1, width, 3 if head == "softmax" else 1], activation, head)
    start = net.initialize(nn.scaled(), nn.normal(0.5))
    return Training(net, start, data.X, data.y, nn.Adam(0.03), stops(500), [data])


def plain_glm(head: str, x: Floats) -> tuple[Floats, float]:
    """The same head with no hidden layer: its predictions at x, and its training loss."""
    data = line_sample(head)
    if head == "identity":
        line = LinearRegression().fit(data.X, data.y)
        loss = mean_squared_error(data.y, line.predict(data.X)) / 2
        return line.predict(x[:, None])[:, None], loss
    P = best_line(data).predict_proba(x[:, None])
    return P[:, 1:] if head == "sigmoid" else P, best_line_loss(data)


@cached()
def best_line(data: Dataset) -> LogisticRegression:
    """Logistic regression on the raw features, with next to no penalty."""
    return LogisticRegression(C=1e8).fit(data.X, data.y)


def best_line_loss(data: Dataset) -> float:
    P = best_line(data).predict_proba(data.X)
    return float(-np.log(P[np.arange(len(P)), data.y]).mean())


@cached()
def gate(name: str) -> Dataset:
    return replace(datasets.xor(), y=np.array(GATES[name]), rule=None)


def gradient_terms(data: Dataset, theta: Floats) -> Data:
    """(h − y) x for each point, with x₀ = 1. Logistic regression's gradient is their mean."""
    X = with_intercept(data.X)
    return (sigmoid(X @ theta) - data.y)[:, None] * X


@cached()
def train_xor(width: int, activation: str, seed: int) -> Training:
    """Twenty networks at once, each from a start of its own."""
    data, net = gate("xor"), nn.mlp([2, width, 2], activation, "softmax")
    starts = net.initialize(nn.scaled(), seed=range(seed * STARTS, (seed + 1) * STARTS))
    return Training(net, starts, data.X, data.y, nn.Adam(0.05), stops(1000), [data])


def xor_outcomes(run: Run) -> tuple[Ints, Ints]:
    """For each start: the points that it gets clearly right, and the hidden units that are alive.

    A point at P = ½ is not right. A dead unit gives 0 at all four points.
    """
    X, y = gate("xor")
    A = run.net.forward(run.theta, X).A
    return (A[2][:, range(4), y] > 0.6).sum(axis=-1), A[1].any(axis=-2).sum(axis=-1)


def target(x: Data) -> Data:
    return np.sin(2 * np.pi * x)


def interpolant(h: int) -> tuple[nn.Network, Floats]:
    """The ReLU network that joins h + 1 evenly spaced points of the target by straight lines.

    Unit k is max(x − k/h, 0), and its outgoing weight is the change of slope at k/h.
    """
    knots = np.linspace(0, 1, h + 1)
    slopes = h * np.diff(target(knots))
    bends = np.diff(slopes, prepend=0)
    net = nn.mlp([1, h, 1], "relu")
    layers = {1: (1, -knots[:-1]), 2: (bends[:, None], target(knots)[0])}
    return net, net.with_weights(net.initialize(), layers)


@cached()
def train_sine(seed: int) -> Training:
    """A network of each width, trained on 129 exact points. The input is centred: u = 2x − 1."""
    net, x = nn.mlp([1, max(WIDTHS), 1], "relu"), FINE[::8]
    starts = np.array([_padded_start(net, h, seed) for h in WIDTHS])
    u = 2 * x[:, None] - 1
    return Training(net, starts, u, target(x), nn.Adam(0.01), stops(2000), train=train_shallow)


def _padded_start(wide: nn.Network, h: int, seed: int) -> Floats:
    """A start of h units inside a wider network, so that all widths can train in one array.

    The spare units have weights of zero. They are dead, and so they stay.
    """
    narrow, theta = nn.mlp([1, h, 1], "relu"), np.zeros(wide.size)
    drawn = narrow.weights(narrow.initialize(nn.scaled(), nn.scaled(), seed=seed))
    for layer, (W, b) in wide.weights(theta).items():
        rows, columns = drawn[layer][0].shape
        W[:rows, :columns], b[:, :columns] = drawn[layer]
    return theta


@dataclass(frozen=True)
class Fit:
    """A ReLU network's curve, and its kinks."""

    values: Floats  # on FINE
    kinks: Floats  # (stops, h): the x at which each unit switches on, at each stop so far
    rightward: Bools  # like `kinks`: whether the unit is on to the right of its kink

    @property
    def error(self) -> float:
        return float(np.abs(self.values - target(FINE)).max())

    @property
    def bends(self) -> dict[str, Floats]:
        """The points of the curve at which it now has a kink."""
        x = self.kinks[-1][(self.kinks[-1] >= 0) & (self.kinks[-1] <= 1)]
        return {"x": x, "y": np.interp(x, FINE, self.values)}

    @property
    def inside(self) -> int:
        return len(self.bends["x"])


@cached()
def written_fit(h: int) -> Fit:
    net, theta = interpolant(h)
    kinks = np.arange(h)[None] / h
    return Fit(net.predict(theta, FINE[:, None])[:, 0], kinks, np.full(kinks.shape, True))


def trained_fit(run: Run, h: int) -> Fit:
    """A unit max(w u + b, 0) bends at u = −b/w, and u = 2x − 1."""
    thetas = run.thetas[:, WIDTHS.index(h)]
    w, b = (part[:, 0, :h] for part in run.net.weights(thetas)[1])
    return Fit(run.net.predict(thetas[-1], 2 * FINE[:, None] - 1)[:, 0], (1 - b / w) / 2, w > 0)
