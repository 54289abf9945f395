"""What the starting weights do to a network: to its signal, its symmetry and its training."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mllib import datasets, nn
from mllib.arrays import Data, Floats
from mllib.cache import cached
from mllib.course.common.training import Training
from mllib.datasets import HELD_OUT_SEED, Dataset

DEPTH, BATCH = 20, 32
LAYERS = np.arange(1, DEPTH + 1)
SAMPLED = (1, 5, 10, 15, 20)  # the layers that get a histogram
BINS = 41
RANGES = {"tanh": (-1, 1), "relu": (0, 4), "sigmoid": (0, 1), "identity": (-4, 4)}

# The share of a small signal's mean square that each activation lets through: the mean of f′².
KEPT = {"tanh": 1, "relu": 1 / 2, "sigmoid": 1 / 16, "identity": 1}
SATURATED = 0.1  # a slope below this share of the steepest

STEPS = 300
CURES: dict[str, dict[str, Any]] = {
    "Plain": {},
    "BatchNorm": {"norm": "batch"},
    "LayerNorm": {"norm": "layer"},
    "Residual": {"residual": True},
}
OPTIMISERS = {"momentum": nn.Momentum(0.003), "adam": nn.Adam(0.003)}


def predicted_size(gain: float, c: float, layers: Data) -> Data:
    """(g²c)^(layers/2): each layer multiplies the mean square by g², and then by c."""
    return (gain**2 * c) ** (layers / 2)


@dataclass(frozen=True)
class Profile:
    """One batch's pass through an untrained network. Sizes are root mean squares."""

    forward: Floats  # of each layer's activations, for inputs of size 1
    backward: Floats  # of each layer's δ, over the last layer's
    histograms: Floats  # (sampled layers, bins): shares of the activations
    ends: tuple[float, float]  # of each histogram's range
    beyond: Floats  # the share that lies outside each histogram's range
    saturated: float  # the share of the last layer that sits where f is nearly flat

    @property
    def growth(self) -> float:
        """The size of the last layer's activations, over the first's."""
        return float(self.forward[-1] / self.forward[0])

    @property
    def verdict(self) -> str:
        """What became of the signal and the gradient, in words."""
        up, down = self.growth, self.backward[0]
        if min(up, down) < 0.1:
            return f"The {'signal' if up < 0.1 else 'gradient'} **vanishes**: under 10% is left."
        if max(up, down) > 10:
            return f"The {'signal' if up > 10 else 'gradient'} **explodes**, by over 10 times."
        return "Both **keep their size**, within a factor of 10."

    @property
    def gradient_factor(self) -> float:
        """What the average layer multiplies δ by."""
        return float(self.backward[0] ** (1 / (DEPTH - 1)))


@cached(8)
def deep_network(
    activation: str, width: int, seed: int, norm: str | None = None, branch: float | None = None
) -> tuple[nn.Network, Floats, Floats, Floats]:
    """Twenty layers, their θ at gain 1, and random X and y. `branch` adds residual connections."""
    sizes, residual = [width] * (DEPTH + 1) + [1], branch is not None
    net = nn.mlp(sizes, activation, norm=norm, residual=residual, residual_scale=branch or 1)
    rng = np.random.default_rng(seed)
    theta = net.initialize(nn.scaled(), seed=rng)
    return net, theta, rng.normal(size=(BATCH, width)), rng.normal(size=BATCH)


@cached(1024)
def probe(
    activation: str,
    gain: float,
    width: int = 100,
    seed: int = 0,
    norm: str | None = None,
    branch: float | None = None,
) -> Profile:
    """Send noise up through a `deep_network` whose weights are scaled by `gain`, and δ back."""
    net, theta, X, y = deep_network(activation, width, seed, norm, branch)
    theta = theta.copy()
    for W, _ in net.weights(theta).values():
        W *= gain
    return profile(net.backprop(theta, X, y), activation, residual=branch is not None)


@dataclass(frozen=True)
class Repeats:
    progress: float
    profiles: tuple[Profile, ...]


def repeats(
    first: Profile, activation: str, gain: float, width: int, seed: int
) -> Iterator[Repeats]:
    """`first`, and then the profiles from the next four seeds."""
    profiles = [first]
    yield Repeats(1 / 5, (first,))
    for k in range(1, 5):
        profiles.append(probe(activation, gain, width, seed + k))
        yield Repeats(len(profiles) / 5, tuple(profiles))


def profile(p: nn.Backprop, activation: str, residual: bool = False) -> Profile:
    """Measure each layer of a pass."""
    Z, A, delta = p.Z, p.A, p.delta
    forward, backward = (nn.rms(np.array([x[k].T for k in LAYERS.tolist()])) for x in (A, delta))

    ends = RANGES["identity" if residual else activation]  # a shortcut carries any value
    histograms, beyond = zip(*(_histogram(A[layer], ends) for layer in SAMPLED), strict=True)
    return Profile(
        forward,
        backward / backward[-1],
        np.array(histograms),
        ends,
        np.array(beyond),
        saturated_share(activation, Z[DEPTH]),
    )


def saturated_share(activation: str, Z: Floats) -> float:
    """How much of Z lies where tanh or the sigmoid has under a tenth of its steepest slope."""
    if activation not in ("tanh", "sigmoid"):
        return 0.0
    f = nn.ACTIVATIONS[activation]
    return float(np.mean(f.derivative(Z, f.function(Z)) < SATURATED * KEPT[activation] ** 0.5))


def _histogram(A: Floats, ends: tuple[float, float]) -> tuple[Floats, float]:
    """ReLU's exact zeros are left out: they would dwarf everything else."""
    values = A[A != 0]
    counts, _ = np.histogram(values, BINS, ends)
    total = max(len(values), 1)
    return counts / total, (len(values) - counts.sum()) / total


def weighted_sums(fan_in: int, sd: float, scaled: bool, seed: int = 0) -> Data:
    """Z = A W for 40 units on 100 inputs of size 1. Its size is sd·√fan_in, or sd if `scaled`."""
    rng = np.random.default_rng(seed)
    draw = nn.scaled(sd) if scaled else nn.normal(sd)
    return rng.normal(size=(100, fan_in)) @ draw(rng, fan_in, 40)


def through_a_layer(activation: str, gain: Data, size: Data) -> tuple[Floats, Floats]:
    """For a wide layer with inputs of this size: the size of its output, and its factor on δ.

    Its sums z are normal with sd g · size, so the two are √E[f(z)²] and g √E[f′(z)²].
    """
    f = nn.ACTIVATIONS[activation]
    standard = (np.arange(240) - 119.5) / 20
    chance = np.exp(-(standard**2) / 2)
    chance /= chance.sum()
    z = np.multiply.outer(gain * size, standard)
    a = f.function(z)
    return np.sqrt(a**2 @ chance), gain * np.sqrt(f.derivative(z, a) ** 2 @ chance)


def wide_limit(activation: str, gain: Data) -> tuple[Floats, Floats]:
    """The size at layers 0 to 20 of an endlessly wide network, and δ's mean factor a layer."""
    sizes: list[Floats] = [np.ones(np.shape(gain))]
    factors = []
    for _ in LAYERS:
        size, factor = through_a_layer(activation, gain, sizes[-1])
        sizes.append(size)
        factors.append(factor)
    return np.array(sizes), np.prod(factors[:-1], axis=0) ** (1 / (DEPTH - 1))


@cached(4)
def factor_by_gain(activation: str) -> tuple[Floats, Floats]:
    gains = np.linspace(0.5, 2.5, 41)
    return gains, wide_limit(activation, gains)[1]


@cached(16)
def circle(seed: int) -> tuple[Dataset, Dataset]:
    """Points to train on, and new ones to test on."""
    return datasets.circle(150, seed=seed), datasets.circle(500, seed=HELD_OUT_SEED + seed)


@cached()
def three_starts(width: int, nudge: float, seed: int) -> Training:
    """Train from zeros, from equal units (each weight nudged at random), and from random ones."""
    net = nn.mlp([2, width, 2], "tanh", "softmax", exact_symmetry=True)
    X, y = circle(seed)[0]
    random = net.initialize(nn.xavier(), seed=seed)
    equal = net.equal_units(random) + net.initialize(nn.normal(nudge), seed=seed + 1)
    starts = np.stack([np.zeros(net.size), equal, random])
    return Training(net, starts, X, y, nn.Adam(0.03), range(0, STEPS + 1, 4))


def distinct_units(net: nn.Network, theta: Floats, within: float = 1e-3) -> int:
    """How many hidden units differ from all before them in some incoming weight or the bias."""
    units = np.vstack(net.weights(theta)[1]).T
    same = np.abs(units[:, None] - units).max(axis=-1) <= within
    return int((~np.tril(same, -1).any(axis=1)).sum())


@cached()
def train_deep(cure: str, gain: float, depth: int, optimiser: str, seed: int) -> Training:
    """With one seed, every cure starts from the same weights."""
    net = nn.mlp([2, *[12] * depth, 2], "relu", "softmax", **CURES[cure])
    X, y = circle(seed)[0]
    start = net.initialize(nn.scaled(gain), seed=seed)
    stops = [0, 1, 2, *range(5, STEPS + 1, 5)]
    rule = OPTIMISERS[optimiser]
    return Training(net, start, X, y, rule, stops, steps=STEPS, on_divergence="mark")
