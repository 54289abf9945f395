"""Activation functions f and their derivatives f′, as layers."""

import math
from dataclasses import dataclass

import numpy as np

from mllib.arrays import Floats
from mllib.nn.layers import Layer, Mode, Parameters
from mllib.numerics.quick import zero_or_one
from mllib.numerics.special import sigmoid
from mllib.validation import check_choice, check_number


@dataclass(frozen=True)
class Activation(Layer):
    def function(self, Z: Floats) -> Floats:
        raise NotImplementedError

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        """f′(Z). It is given A = f(Z) too, which is often the quicker way there."""
        raise NotImplementedError

    def forward(self, Z: Floats, p: Parameters, mode: Mode) -> tuple[Floats, tuple[Floats, Floats]]:
        """A = f(Z)"""
        A = self.function(Z)
        return A, (Z, A)

    def backward(self, dA: Floats, p: Parameters, kept: tuple[Floats, Floats]) -> Floats:
        """δ = ∂L/∂A ⊙ f′(Z)"""
        delta = self.derivative(*kept)
        delta *= dA
        return delta


class Identity(Activation):
    """f(z) = z and f′(z) = 1"""

    def function(self, Z: Floats) -> Floats:
        return Z

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        return np.ones_like(Z)


class Sigmoid(Activation):
    """f(z) = 1/(1 + e⁻ᶻ) and f′(z) = f(z)(1 − f(z))"""

    def function(self, Z: Floats) -> Floats:
        return sigmoid(Z)

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        return A * (1 - A)


class Tanh(Activation):
    """f(z) = tanh z and f′(z) = 1 − f(z)²"""

    def function(self, Z: Floats) -> Floats:
        return np.tanh(Z)

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        return 1 - A**2


class ReLU(Activation):
    """f(z) = max(z, 0), and f′(z) = 1 where z > 0. At the kink, f′ is taken to be 0."""

    def function(self, Z: Floats) -> Floats:
        return Z.clip(0, np.inf)  # np.maximum(Z, 0), but quicker

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        return zero_or_one(Z > 0, Z.dtype)


@dataclass(frozen=True)
class LeakyReLU(Activation):
    """f(z) = max(z, leak · z), and f′(z) = 1 where z > 0 and `leak` elsewhere."""

    leak: float = 0.01

    def __post_init__(self) -> None:
        check_number("leak", self.leak, 0, 1, "[]")

    def function(self, Z: Floats) -> Floats:
        return np.maximum(Z, self.leak * Z)

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        return self.leak + (1 - self.leak) * zero_or_one(Z > 0, Z.dtype)


class GELU(Activation):
    """f(z) = z Φ(z) and f′(z) = Φ(z) + z Φ′(z).

    Φ is the normal distribution function, in its usual approximation ½ + ½ tanh(a z + b z³).
    """

    a = math.sqrt(2 / math.pi)
    b = 0.044715 * a

    def cdf(self, Z: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh(Z * (self.a + self.b * Z**2))

    def function(self, Z: Floats) -> Floats:
        return Z * self.cdf(Z)

    def derivative(self, Z: Floats, A: Floats) -> Floats:
        cdf = self.cdf(Z)
        density = 2 * cdf * (1 - cdf) * (self.a + 3 * self.b * Z**2)
        return cdf + Z * density


ACTIVATIONS: dict[str, Activation] = {
    "identity": Identity(),
    "sigmoid": Sigmoid(),
    "tanh": Tanh(),
    "relu": ReLU(),
    "leaky_relu": LeakyReLU(),
    "gelu": GELU(),
}


def as_activation(activation: str | Activation) -> Activation:
    """An activation by name. "logistic" is scikit-learn's name for the sigmoid."""
    if isinstance(activation, Activation):
        return activation
    check_choice("activation", activation, [*ACTIVATIONS, "logistic"])
    return ACTIVATIONS["sigmoid" if activation == "logistic" else activation]
