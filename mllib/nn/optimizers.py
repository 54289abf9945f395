"""Optimisers as pure updates: (θ, gradient, state) → (new θ, new state).

θ has shape (..., P): a plain vector, or one vector for each of many runs. Every setting is a
number or an array over those runs, so a whole grid of step sizes and momenta moves at once.
"""

import math
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from mllib.arrays import Data, Floats
from mllib.validation import check_number

Setting: TypeAlias = float | Floats
Settings: TypeAlias = dict[str, Setting]
State: TypeAlias = dict[str, Floats]

# Every setting starts at 0. These are the upper limits, and which ends of each range are allowed.
LIMITS = {"beta": (1, "[]"), "beta1": (1, "[)"), "beta2": (1, "[)"), "eps": (math.inf, "()")}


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


def per_run(name: str, value: Data, dtype: DTypeLike = float) -> Setting:
    """A checked setting that broadcasts against θ: a number, or an array of shape (..., 1)."""
    values = np.asarray(value)
    for number in values.ravel().tolist():
        check_number(name, number, 0, *LIMITS.get(name, (math.inf, "[)")))
    return values[..., None].astype(dtype) if values.ndim else float(values)


@dataclass(frozen=True, eq=False)
class Optimizer:
    learning_rate: Setting = 0.01
    memory: ClassVar[tuple[str, ...]] = ()  # the names of the arrays in its state

    def __post_init__(self) -> None:
        self.settings()  # to check them

    @property
    def runs(self) -> tuple[int, ...]:
        """The shape of the grid of settings; () if they are all plain numbers."""
        return np.broadcast_shapes(*map(np.shape, vars(self).values()))

    def settings(self, dtype: DTypeLike = float, decays: Setting = 1.0) -> Settings:
        """Each setting, to broadcast against θ. `decays` is 0 where weight decay must spare θ."""
        found = {name: per_run(name, value, dtype) for name, value in vars(self).items()}
        return found | {"weight_decay": found.get("weight_decay", 0.0) * decays}

    def update(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: Settings
    ) -> tuple[Floats, State]:
        """Take step t = 1, 2, … with the step size α and the settings s. No argument is changed."""
        raise NotImplementedError


class SGD(Optimizer):
    """Gradient descent; it is stochastic when the gradient comes from a mini-batch."""

    def update(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: Settings
    ) -> tuple[Floats, State]:
        return sgd(theta, g, alpha), {}


@dataclass(frozen=True, eq=False)
class Momentum(Optimizer):
    """Polyak's heavy ball."""

    beta: Setting = 0.9
    memory = ("velocity",)
    rule = staticmethod(momentum)

    def update(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: Settings
    ) -> tuple[Floats, State]:
        theta, v = self.rule(theta, g, state["velocity"], alpha, s["beta"])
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

    def update(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: Settings
    ) -> tuple[Floats, State]:
        m, v = state["m"], state["v"]
        theta, m, v = adam(theta, g, m, v, t, alpha, s["beta1"], s["beta2"], s["eps"])
        return theta, {"m": m, "v": v}


@dataclass(frozen=True, eq=False)
class AdamW(Adam):
    """Loshchilov and Hutter's AdamW: `decay`, then Adam's step."""

    weight_decay: Setting = 0.01

    def update(
        self, theta: Floats, g: Floats, state: State, t: int, alpha: Setting, s: Settings
    ) -> tuple[Floats, State]:
        return super().update(decay(theta, alpha, s["weight_decay"]), g, state, t, alpha, s)
