"""The exercises of the lab on initialisation, and deep networks that use a learner's functions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from mllib import datasets, nn, viz
from mllib.arrays import Floats
from mllib.lesson.lab import SERIES, YOURS, Exercise, Function
from mllib.model_selection import train_test_split
from mllib.nn.initializers import scaled_sd, xavier_limit
from mllib.nn.layers import Mode, Parameters, Standardised
from mllib.preprocessing import StandardScaler

DEPTHS, WIDTH = range(1, 21), 50
Rules = tuple[Function, Function]  # BatchNorm's forward and backward rules


def he_weights(rng: Generator, fan_in: int, fan_out: int) -> Floats:
    return nn.he()(rng, fan_in, fan_out)


def xavier_weights(rng: Generator, fan_in: int, fan_out: int) -> Floats:
    return nn.xavier()(rng, fan_in, fan_out)


def batch_norm(Z: Floats, gamma: Floats, beta: Floats) -> Floats:
    return _output(nn.BatchNorm(len(gamma)), Z, gamma, beta)


def batch_norm_backward(delta: Floats, Z: Floats, gamma: Floats) -> Floats:
    return nn.BatchNorm(len(gamma)).backward(delta, {"gamma": gamma}, _standardised(Z))


def _output(layer: nn.Layer, Z: Floats, gamma: Floats, beta: Floats) -> Floats:
    return layer.forward(Z, {"gamma": gamma, "beta": beta}, Mode(training=True))[0]


def _standardised(Z: Floats) -> Standardised:
    neutral: Parameters = {"gamma": np.ones(1), "beta": np.zeros(1)}
    return nn.BatchNorm(Z.shape[1]).forward(Z, neutral, Mode(training=True))[1]


def moments(draw: Function, rng: Generator, fan_in: int, fan_out: int) -> Floats:
    """The mean and the standard deviation of about 20,000 of your weights."""
    drawn = [draw(rng, fan_in, fan_out) for _ in range(20_000 // (fan_in * fan_out))]
    if (shape := np.shape(drawn[0])) != (fan_in, fan_out):
        raise ValueError(f"W has shape {shape}, but it must have shape {(fan_in, fan_out)}.")
    return np.array([np.mean(drawn), np.std(drawn)])


def with_sd(sd: Function) -> Function:
    """Weights whose standard deviation is some other function of fan_in and fan_out."""
    return lambda rng, fan_in, fan_out: rng.normal(0, sd(fan_in, fan_out), (fan_in, fan_out))


rng = np.random.default_rng(0)

# The first of each kind can be worked out by hand.
FANS = [(rng, 2, 6), (rng, 8, 3), (rng, 32, 10)]
COLUMN = np.array([[1.0], [2], [6]]), np.array([2.0]), np.array([1.0])
BATCH = rng.normal(1, 2, (5, 3)).round(1), np.array([1.0, 2, -0.5]), np.array([0.0, 1, 3])
CONSTANT = np.array([[3.0, 0], [3, 0.001], [3, 0.005]]), np.ones(2), np.zeros(2)

EXERCISES = [
    Exercise(
        nn.rms,
        [(np.array([[1.0, -7]]),), (BATCH[0],)],
        hints=[
            "Square every entry, take the mean of all of them, and take the square root.",
            "The library also divides by the largest entry first, so that no square underflows.",
        ],
        mistakes={
            "This is the mean square. Take its square root.": lambda values: np.mean(values**2),
            "This is the standard deviation. Do not subtract the mean.": np.std,
            "It adds up the squares. Take their mean.": np.linalg.norm,
        },
    ),
    Exercise(
        he_weights,
        FANS,
        shown=[nn.he, nn.scaled, scaled_sd],
        measure=moments,
        tolerance=0.045,
        hints=[
            "`rng.normal(mean, sd, shape)` takes the standard deviation, and not the variance.",
            "The standard deviation is `np.sqrt(2 / fan_in)`.",
        ],
        mistakes={
            "It uses the variance as the standard deviation. Take its square root.": (
                with_sd(lambda k, m: 2 / k)
            ),
            "The variance is 1/fan_in. ReLU needs twice that.": with_sd(lambda k, m: k**-0.5),
            "It divides by fan_out. Divide by fan_in.": with_sd(lambda k, m: (2 / m) ** 0.5),
            "The weights are all positive. Use `rng.normal`, and not `rng.random`.": (
                lambda rng, k, m: rng.random((k, m)) * (2 / k) ** 0.5
            ),
        },
    ),
    Exercise(
        xavier_weights,
        FANS,
        shown=[nn.xavier, xavier_limit],
        measure=moments,
        tolerance=0.025,
        hints=[
            r"Set $r^2/3$ equal to the variance that you want, and solve for $r$.",
            "`r = np.sqrt(6 / (fan_in + fan_out))`. Then use `rng.uniform(-r, r, shape)`.",
        ],
        mistakes={
            "The variance is 3 times too small. The limit r is √3 standard deviations.": (
                with_sd(lambda k, m: (2 / 3 / (k + m)) ** 0.5)
            ),
            "The variance is 3 times too large. √(6/(fan_in + fan_out)) is r, and not the sd.": (
                with_sd(lambda k, m: (6 / (k + m)) ** 0.5)
            ),
            "The weights are all positive. Draw them between −r and r.": (
                lambda rng, k, m: abs(xavier_weights(rng, k, m))
            ),
        },
    ),
    Exercise(
        batch_norm,
        [COLUMN, BATCH, CONSTANT],
        shown=[nn.BatchNorm.forward],
        hints=[
            "`Z.mean(axis=0)` and `Z.var(axis=0)` give one number for each column.",
            "Divide `Z - Z.mean(axis=0)` by `np.sqrt(Z.var(axis=0) + 1e-5)`. Then scale and shift.",
        ],
        mistakes={
            "It standardises each row, as LayerNorm does. Use `axis=0`.": (
                lambda Z, gamma, beta: _output(nn.LayerNorm(len(gamma)), Z, gamma, beta)
            ),
            "ε is missing, so a constant column gives 0/0. Add 1e-5 to the variance.": (
                lambda Z, gamma, beta: gamma * (Z - Z.mean(0)) / Z.std(0) + beta
            ),
            "ε belongs inside the square root.": (
                lambda Z, gamma, beta: gamma * (Z - Z.mean(0)) / (Z.std(0) + 1e-5) + beta
            ),
            "The variance divides by n − 1. Divide by n.": (
                lambda Z, gamma, beta: (
                    gamma * (Z - Z.mean(0)) / np.sqrt(Z.var(0, ddof=1) + 1e-5) + beta
                )
            ),
            "This is Ẑ. Multiply it by gamma, and add beta.": (
                lambda Z, gamma, beta: _standardised(Z).Z_hat
            ),
        },
    ),
    Exercise(
        batch_norm_backward,
        [
            (np.array([[1.0], [0], [0]]), *COLUMN[:2]),
            (rng.normal(size=(5, 3)).round(1), *BATCH[:2]),
        ],
        shown=[nn.BatchNorm.backward],
        hints=[
            "Compute `sd` and `Z_hat` again, as in `batch_norm`. Then `D = gamma * delta`.",
            "The top of the fraction is `D - D.mean(axis=0) - Z_hat * (D * Z_hat).mean(axis=0)`.",
        ],
        mistakes={
            "It treats the mean and the variance as constants. Subtract the other two terms.": (
                lambda delta, Z, gamma: gamma * delta / _standardised(Z).sd
            ),
            "The third term is missing. It comes through the variance.": (
                lambda delta, Z, gamma: gamma * (delta - delta.mean(0)) / _standardised(Z).sd
            ),
            "gamma is missing. Start from `D = gamma * delta`.": (
                lambda delta, Z, gamma: batch_norm_backward(delta, Z, np.ones_like(gamma))
            ),
        },
    ),
]


@dataclass(frozen=True)
class LearnersNorm(nn.BatchNorm):
    """BatchNorm that trains with the given rules. The library keeps the averages for prediction."""

    rules: Rules = field(kw_only=True)

    def forward(self, Z: Floats, p: Parameters, mode: Mode) -> tuple[Floats, Standardised]:
        output, kept = super().forward(Z, p, mode)
        return self.rules[0](Z, p["gamma"][0], p["beta"][0]) if mode.training else output, kept

    def backward(self, delta: Floats, p: Parameters, kept: Standardised) -> Floats:
        return self.rules[1](delta, kept.Z_hat * kept.sd + kept.mean, p["gamma"][0])


def with_rules(net: nn.Network, rules: Rules | None) -> nn.Network:
    """The same network, with these rules in each of its BatchNorm layers."""
    layers = [
        LearnersNorm(layer.width, rules=rules)
        if rules and isinstance(layer, nn.BatchNorm)
        else layer
        for layer in net.layers
    ]
    return nn.Network(layers, net.head.name)


def through_layers(draw: Function, activation: str, seed: int) -> list[Floats]:
    """Each layer's activations for random inputs of size 1, with weights from `draw`."""
    net, rng = nn.mlp([WIDTH] * (len(DEPTHS) + 1) + [1], activation), np.random.default_rng(seed)
    X = rng.normal(size=(32, WIDTH))
    A = net.forward(net.initialize(draw, seed=rng), X).A
    return [A[layer] for layer in DEPTHS]


def normalised_pass(gain: float, rules: Rules | None) -> nn.Backprop:
    """Forward and back through tanh layers. They have BatchNorm only if `rules` are given."""
    plain = nn.mlp([WIDTH] * (len(DEPTHS) + 1) + [1], norm="batch" if rules else None)
    net, rng = with_rules(plain, rules), np.random.default_rng(0)
    theta = net.initialize(nn.scaled(gain), seed=rng)
    return net.backprop(theta, rng.normal(size=(32, WIDTH)), rng.normal(size=32))


def sizes_panel(name: str, title: str, aspect: float = 1.5) -> viz.Panel:
    return viz.Panel(
        viz.lines(name, SERIES, dashed=[YOURS]),
        x=viz.Axis("Layer", (1, 20), format="d", ticks=[1, 5, 10, 15, 20]),
        y=viz.Axis("Size", (1e-4, 1e4), log=True, room=66),
        title=title,
        aspect=aspect,
    )


def accuracies(he: Function, xavier: Function, rules: Rules | None = None) -> dict[str, Any]:
    """The test accuracy of a deep network on the breast cancer data, from four kinds of start."""
    X, X_test, y, y_test = train_test_split(
        *datasets.breast_cancer(), test_size=0.5, random_state=0
    )
    scaler = StandardScaler().fit(X)

    def accuracy(activation: str, draw: Function, gain: float, norm: str | None = None) -> float:
        net = with_rules(nn.mlp([30, *[16] * 8, 1], activation, "sigmoid", norm=norm), rules)
        start = net.initialize(lambda *given: gain * draw(*given))
        *_, last = nn.train(net, start, scaler.transform(X), y, nn.Momentum(0.03), 40)
        return float(np.mean(net.classify(last.theta, scaler.transform(X_test)) == y_test))

    return {
        "Test accuracy: tanh, Xavier weights": accuracy("tanh", xavier, 1),
        "Test accuracy: ReLU, He weights": accuracy("relu", he, 1),
        "The same, with weights × 0.3": accuracy("relu", he, 0.3),
        "The same, with weights × 0.3 and BatchNorm": accuracy("relu", he, 0.3, "batch"),
    }
