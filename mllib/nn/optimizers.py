"""Optimisers as pure updates: (θ, gradient, state) → (new θ, new state).

θ has shape (..., P): a plain vector, or one vector for each of many runs. Every setting is a
number or an array over those runs, so a whole grid of step sizes and momenta moves at once.
"""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import ClassVar, TypeAlias

import numpy as np

from mllib.arrays import Data, Floats
from mllib.validation import check_number

Setting: TypeAlias = float | Floats
State: TypeAlias = dict[str, Floats]


def sgd(theta: Floats, g: Floats, alpha: Setting) -> Floats:
    """θ ← θ − α g"""
    return theta - alpha * g


def momentum(
    theta: Floats, g: Floats, v: Floats, alpha: Setting, beta: Setting
) -> tuple[Floats, Floats]:
    """v ← β v + g, then θ ← θ − α v. On a steady slope, the step grows to α/(1 − β)."""
    v = beta * v + g
    return theta - alpha * v, v


def nesterov(
    theta: Floats, g: Floats, v: Floats, alpha: Setting, beta: Setting
) -> tuple[Floats, Floats]:
    """v ← β v + g, then θ ← θ − α (g + β v): momentum that looks one step ahead."""
    v = beta * v + g
    return theta - alpha * (g + beta * v), v


def adam(
    theta: Floats,
    g: Floats,
    m: Floats,
    v: Floats,
    t: int,
    alpha: Setting,
    beta1: Setting,
    beta2: Setting,
    eps: Setting,
) -> tuple[Floats, Floats, Floats]:
    """θ ← θ − α m̂/(√v̂ + ε), where m and v are running means of g and g².

    Both start at zero, so at step t = 1, 2, … they are too small by a factor 1 − βᵗ.
    """
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g**2
    m_hat = m / (1 - beta1**t)
    v_hat = v / (1 - beta2**t)
    return theta - alpha * m_hat / (np.sqrt(v_hat) + eps), m, v


def decay(theta: Floats, alpha: Setting, weight_decay: Setting) -> Floats:
    """θ ← θ − α λ θ. AdamW does this beside Adam's step, so √v̂ does not rescale it."""
    return theta - alpha * weight_decay * theta


def per_run(name: str, value: Data, high: float = math.inf, ends: str = "[)") -> Setting:
    """A checked setting that broadcasts against θ: a number, or an array of shape (..., 1)."""
    values = np.asarray(value)
    for number in values.ravel().tolist():
        check_number(name, number, 0, high, ends)
    return values[..., None].astype(float) if values.ndim else float(values)


@dataclass(frozen=True, eq=False)
class Optimizer:
    learning_rate: Setting = 0.01
    memory: ClassVar[tuple[str, ...]] = ()  # the names of the arrays in its state

    def __post_init__(self) -> None:
        _ = self.runs  # reads every setting, and so checks it

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {
            field.name: per_run(field.name, getattr(self, field.name), *_LIMITS.get(field.name, ()))
            for field in fields(self)
        }

    @cached_property
    def runs(self) -> tuple[int, ...]:
        """The shape of the grid of settings; () if they are all plain numbers."""
        return np.broadcast_shapes(*(np.shape(value)[:-1] for value in self.settings.values()))

    def start(self, theta: Floats) -> State:
        """The state before the first step."""
        return {name: np.zeros_like(theta) for name in self.memory}

    def update(
        self,
        theta: Floats,
        g: Floats,
        state: State,
        t: int,
        factor: float = 1.0,
        decays: Setting = 1.0,
    ) -> tuple[Floats, State]:
        """Take step t = 1, 2, … with α = factor · learning_rate. No argument is changed.

        `decays` is 1 for the entries of θ that weight decay may shrink, and 0 for the others.
        """
        settings = {
            name: value if isinstance(value, float) else value.astype(theta.dtype, copy=False)
            for name, value in self.settings.items()
        }
        alpha = settings.pop("learning_rate") * factor
        if "weight_decay" in settings:
            theta = decay(theta, alpha, settings.pop("weight_decay") * decays)
        return self._rule(theta, g, state, t, alpha, settings)

    def _rule(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: dict[str, Setting]
    ) -> tuple[Floats, State]:
        raise NotImplementedError


_LIMITS: dict[str, tuple[float, str]] = {
    "beta": (1, "[]"),
    "beta1": (1, "[)"),
    "beta2": (1, "[)"),
    "eps": (math.inf, "()"),
}


class SGD(Optimizer):
    """Gradient descent; it is stochastic when the gradient comes from a mini-batch."""

    def _rule(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: dict[str, Setting]
    ) -> tuple[Floats, State]:
        return sgd(theta, g, alpha), {}


@dataclass(frozen=True, eq=False)
class Momentum(Optimizer):
    """Polyak's heavy ball."""

    beta: Setting = 0.9
    memory = ("velocity",)
    rule = staticmethod(momentum)

    def _rule(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: dict[str, Setting]
    ) -> tuple[Floats, State]:
        theta, v = self.rule(theta, g, state["velocity"], alpha, **s)
        return theta, {"velocity": v}


class Nesterov(Momentum):
    """Nesterov's momentum, in the form that needs the gradient only at θ itself."""

    rule = staticmethod(nesterov)


@dataclass(frozen=True, eq=False)
class Adam(Optimizer):
    """Kingma and Ba's Adam."""

    learning_rate: Setting = 0.001
    beta1: Setting = 0.9
    beta2: Setting = 0.999
    eps: Setting = 1e-8
    memory = ("m", "v")

    def _rule(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: dict[str, Setting]
    ) -> tuple[Floats, State]:
        theta, m, v = adam(theta, g, state["m"], state["v"], t, alpha, **s)
        return theta, {"m": m, "v": v}


@dataclass(frozen=True, eq=False)
class AdamW(Adam):
    """Loshchilov and Hutter's AdamW: `decay`, then Adam's step."""

    weight_decay: Setting = 0.01
