"""Optimisers on real models: a race, noisy gradients and schedules."""

from dataclasses import dataclass

import numpy as np

from mllib import datasets, nn
from mllib.arrays import Data, Floats
from mllib.cache import cached
from mllib.course.common.shallow import train_shallow
from mllib.course.common.training import Training
from mllib.course.optimizers.surfaces import OPTIMISERS, Bowl, line_bowl
from mllib.datasets import HELD_OUT_SEED, Dataset
from mllib.nn.schedules import Schedule
from mllib.preprocessing import StandardScaler
from mllib.viz.images import on_grid


@dataclass(frozen=True)
class Model:
    """A classifier that standardises its inputs, by the sample that it learns from."""

    net: nn.Network
    sample: Dataset

    def inputs(self, X: Floats) -> Floats:
        return _scaler(self.sample).transform(X)

    def predict(self, theta: Floats, X: Floats) -> Floats:
        return self.net.predict(theta, self.inputs(X))

    def surface(self, theta: Floats, size: int) -> Floats:
        """The predictions on a grid over the sample's plane."""
        return on_grid(lambda X: self.predict(theta, X), self.sample.bounds, size)

    def loss(self, theta: Floats, data: Dataset) -> Floats:
        return self.net.loss(theta, self.inputs(data.X), data.y)

    def accuracy(self, theta: Floats, data: Dataset) -> Data:
        return share_right(self.predict(theta, data.X), data)


@cached()
def _scaler(sample: Dataset) -> StandardScaler:
    return StandardScaler().fit(sample.X)


def share_right(P: Floats, data: Dataset) -> Data:
    """The accuracy of class probabilities P, whose leading axes may run over networks."""
    return (P.argmax(axis=-1) == data.y).mean(axis=-1)


RACE_STOPS, LOW_LOSS = range(0, 3001, 50), 0.2
RATES = {
    "gd": (0.1, 0.3, 1, 2),
    "momentum": (0.01, 0.03, 0.1, 0.3),
    "adam": (0.003, 0.01, 0.03, 0.1),
}


@cached(8)
def spirals(seed: int) -> tuple[Model, Dataset]:
    """A network with its 400 training points, and 1000 new points to test it on."""
    net = nn.mlp([2, 50, 2], "relu", "softmax")
    test = datasets.spirals(1000, seed=HELD_OUT_SEED + seed)
    return Model(net, datasets.spirals(400, seed=seed)), test


def spirals_training(rule: nn.Optimizer, seed: int) -> Training:
    """Full-batch training, measuring the test loss. With one seed, all runs share their start."""
    model, test = spirals(seed)
    net, X, y = model.net, model.inputs(model.sample.X), model.sample.y
    start = net.initialize(nn.he(), nn.normal(1), seed=seed, dtype=np.float32)
    tests = [(model.inputs(test.X), test.y)]
    return Training(
        net, start, X, y, rule, RACE_STOPS, tests, train_shallow, steps=3000, on_divergence="mark"
    )


@cached(64)
def train_on_spirals(optimiser: str, alpha: float, seed: int) -> Training:
    return spirals_training(OPTIMISERS[optimiser](alpha, 0.9), seed)


@cached(1)
def twelve_runs() -> tuple[Training, Training]:
    """All the `RATES`, side by side in two arrays. Gradient descent is momentum with β = 0."""
    eight = nn.Momentum(np.r_[RATES["gd"], RATES["momentum"]], np.repeat([0, 0.9], 4))
    return spirals_training(eight, 0), spirals_training(nn.Adam(np.array(RATES["adam"])), 0)


def first_below(loss: Floats, level: float = LOW_LOSS) -> int | None:
    below = np.flatnonzero(loss < level)
    return int(below[0]) if len(below) else None


def worst_spike(loss: Floats) -> float:
    """The most by which the loss ever multiplied its lowest value so far."""
    return float((loss / np.minimum.accumulate(loss)).max())


ROWS, NOISY_STEPS = 256, 300
OFFSET = (-2.4, 2.2)  # where a line starts, as its distance from the best (w, b)


@cached(32)
def noisy_line(seed: int) -> tuple[Floats, Floats, Bowl, Floats]:
    """x and y, the bowl that their loss makes, and the least-squares (w, b) at its bottom."""
    z, noise = np.random.default_rng(seed).normal(size=(2, ROWS))
    x = z + 0.5
    y = 2 * x + 1 + noise
    return x, y, line_bowl(x), np.polyfit(x, y, 1)


@cached()
def noisy_descent(batch_size: int, alpha: float, decay: bool, seed: int) -> Training:
    """Fit a line by stochastic gradient descent."""
    x, y, _, best = noisy_line(seed)
    return Training(
        nn.mlp([1, 1]),
        best + OFFSET,
        x[:, None],
        y,
        nn.SGD(alpha),
        stops=range(NOISY_STEPS + 1),
        steps=NOISY_STEPS,
        batch_size=batch_size,
        schedule=nn.cosine_decay(NOISY_STEPS) if decay else None,
        seed=seed,
        on_divergence="mark",
    )


def raw_and_standardised(mean: float, sd: float) -> tuple[Bowl, Bowl]:
    """A line's loss on a feature with this mean and spread, and on the same one standardised."""
    x = np.random.default_rng(0).normal(mean, sd, (ROWS, 1))
    return line_bowl(x[:, 0]), line_bowl(StandardScaler().fit_transform(x)[:, 0])


PEAKS, SCHEDULE_STEPS, SCHEDULE_EVERY = (0.003, 0.01, 0.03, 0.1, 0.2), 300, 20


def schedule(warm_up: int, decay: bool) -> Schedule:
    """Rise in a line for `warm_up` steps. Then stay, or fall to zero along half a cosine."""
    return nn.warmup(warm_up, then=nn.cosine_decay(SCHEDULE_STEPS - warm_up) if decay else None)


@cached(1)
def noisy_sine() -> tuple[nn.Network, Floats, Floats, Floats]:
    """A network, five starts for it, X and y."""
    (X, y), net = datasets.sine(128, noise=0.1), nn.mlp([1, 32, 32, 32, 1], "relu")
    starts = net.initialize(nn.he(), nn.normal(0.5), seed=range(5), dtype=np.float32)
    return net, starts, StandardScaler().fit_transform(X), y


@cached()
def scheduled(warm_up: int, decay: bool, batch_size: int) -> Training:
    """Fit a sine with momentum. It measures the loss on all rows, for each peak α and start."""
    net, starts, X, y = noisy_sine()
    return Training(
        net,
        starts,
        X,
        y,
        nn.Momentum(np.array(PEAKS)[:, None]),
        stops=range(0, SCHEDULE_STEPS + 1, SCHEDULE_EVERY),
        samples=[(X, y)],
        keep_theta=False,
        steps=SCHEDULE_STEPS,
        batch_size=batch_size,
        schedule=schedule(warm_up, decay),
        on_divergence="mark",
    )
