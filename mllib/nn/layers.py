"""Layers, each with its backward rule beside its forward rule.

A layer is a rule and holds no numbers: its parameters arrive in the dictionary `p`. Arrays have
shape (..., n, width), with a row for each sample. Leading axes hold independent runs.

`forward` returns the output and whatever must be kept for the backward pass. Given δ, the loss's
gradient for the output, `backward` returns its gradient for the input, and `gradients` its
gradient for each parameter.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.quick import zero_or_one
from mllib.validation import check_int, check_number

Parameters: TypeAlias = dict[str, Floats]
Shapes: TypeAlias = dict[str, tuple[int, int]]

SAMPLES, UNITS = -2, -1  # the last two axes of every array


@dataclass
class Mode:
    """Whether a pass is for training, and where its random numbers come from."""

    training: bool = False
    seed: int | tuple[int, ...] = 0

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


def matmul(A: Floats, W: Floats) -> Floats:
    """A @ W, laid out with each unit's n values side by side in memory.

    numpy loops fastest along memory, and a small network has many more samples than units.
    """
    if W.shape[-2] == 1:  # an outer product, for which numpy's matmul has only a slow loop
        return (W.mT * A.mT).mT
    return (W.mT @ A.mT).mT


def ordered_matmul(A: Floats, W: Floats) -> Floats:
    """A @ W, with the terms of every entry added in the same order. It is for small arrays."""
    return (W.mT[..., None] * A.mT[..., None, :, :]).sum(axis=-2).mT


def sum_over_samples(values: Floats) -> Floats:
    return values.sum(axis=SAMPLES, keepdims=True)


class Layer:
    def shapes(self) -> Shapes:
        """The parameters that are learned from their gradients."""
        return {}

    def statistics(self) -> Shapes:
        """The parameters that are measured on the data instead."""
        return {}

    def forward(self, A: Floats, p: Parameters, mode: Mode) -> tuple[Floats, Any]:
        raise NotImplementedError

    def backward(self, delta: Floats, p: Parameters, kept: Any) -> Floats:
        raise NotImplementedError

    def gradients(self, delta: Floats, kept: Any) -> Parameters:
        return {}


@dataclass(frozen=True)
class Dense(Layer):
    """Every output is a weighted sum of every input, plus a bias."""

    fan_in: int
    fan_out: int
    dot = staticmethod(matmul)

    def __post_init__(self) -> None:
        check_int("A layer's size", self.fan_in)
        check_int("A layer's size", self.fan_out)

    def shapes(self) -> Shapes:
        return {"W": (self.fan_in, self.fan_out), "b": (1, self.fan_out)}

    def forward(self, A: Floats, p: Parameters, mode: Mode) -> tuple[Floats, Floats]:
        """Z = A W + b"""
        Z = self.dot(A, p["W"])
        Z += p["b"]
        return Z, A

    def backward(self, delta: Floats, p: Parameters, A: Floats) -> Floats:
        """∂L/∂A = δ Wᵀ"""
        return self.dot(delta, p["W"].mT)

    def gradients(self, delta: Floats, A: Floats) -> Parameters:
        """∂L/∂W = Aᵀ δ and ∂L/∂b = Σᵢ δᵢ"""
        return {"W": self.dot(A.mT, delta), "b": sum_over_samples(delta)}


class SymmetricDense(Dense):
    """A slower dense layer, in which equal units stay equal to the last bit.

    A fast matrix product rounds the last few units of a layer differently from the rest, and
    training can blow that difference up until it has broken their symmetry.
    """

    dot = staticmethod(ordered_matmul)


@dataclass(frozen=True)
class Dropout(Layer):
    """In training, silence each unit with probability `rate`, afresh for every sample."""

    rate: float

    def __post_init__(self) -> None:
        check_number("dropout", self.rate, 0, 1)

    def forward(self, A: Floats, p: Parameters, mode: Mode) -> tuple[Floats, Floats | float]:
        """A ⊙ M, where M is 0 or 1/(1 − rate), so that the expected output is A."""
        if not mode.training:
            return A, 1.0
        survives = mode.rng.random(A.mT.shape, dtype=np.float32).mT >= self.rate
        M = zero_or_one(survives, A.dtype) * A.dtype.type(1 / (1 - self.rate))
        return A * M, M

    def backward(self, delta: Floats, p: Parameters, M: Floats | float) -> Floats:
        """∂L/∂A = δ ⊙ M"""
        return delta * M


@dataclass(frozen=True)
class Noise(Layer):
    """In training, add fresh Gaussian noise. On the inputs, this is data augmentation."""

    sd: float

    def __post_init__(self) -> None:
        check_number("input_noise", self.sd)

    def forward(self, A: Floats, p: Parameters, mode: Mode) -> tuple[Floats, None]:
        """A + ε, with ε ~ N(0, sd²)"""
        if not mode.training:
            return A, None
        return A + mode.rng.normal(0, self.sd, A.shape).astype(A.dtype), None

    def backward(self, delta: Floats, p: Parameters, kept: None) -> Floats:
        """∂L/∂A = δ"""
        return delta


@dataclass(frozen=True)
class Standardised:
    """Ẑ = (Z − mean)/sd, with what it was made from."""

    Z_hat: Floats
    mean: Floats
    variance: Floats
    sd: Floats


@dataclass(frozen=True)
class Norm(Layer):
    """Standardise along one axis, then let a learned scale γ and shift β undo as much as helps."""

    width: int
    eps: float = 1e-5
    axis: ClassVar[int]

    def shapes(self) -> Shapes:
        return {"gamma": (1, self.width), "beta": (1, self.width)}

    def forward(self, Z: Floats, p: Parameters, mode: Mode) -> tuple[Floats, Standardised]:
        """γ Ẑ + β, where Ẑ = (Z − mean)/√(variance + ε)"""
        measured = mode.training or not self.statistics()
        mean = Z.mean(self.axis, keepdims=True) if measured else p["mean"]
        centred = Z - mean
        variance = (centred**2).mean(self.axis, keepdims=True) if measured else p["variance"]
        sd = np.sqrt(variance + self.eps)
        Z_hat = centred / sd
        return p["gamma"] * Z_hat + p["beta"], Standardised(Z_hat, mean, variance, sd)

    def backward(self, delta: Floats, p: Parameters, kept: Standardised) -> Floats:
        """∂L/∂Z = (D − mean(D) − Ẑ mean(D Ẑ))/sd, where D = γ δ.

        The second term is Z's effect through the mean, and the third through the variance.
        """
        D = p["gamma"] * delta
        through_mean = D.mean(self.axis, keepdims=True)
        through_variance = kept.Z_hat * (D * kept.Z_hat).mean(self.axis, keepdims=True)
        return (D - through_mean - through_variance) / kept.sd

    def gradients(self, delta: Floats, kept: Standardised) -> Parameters:
        """∂L/∂γ = Σᵢ δᵢ Ẑᵢ and ∂L/∂β = Σᵢ δᵢ"""
        return {"gamma": sum_over_samples(delta * kept.Z_hat), "beta": sum_over_samples(delta)}


class LayerNorm(Norm):
    """Standardise each sample over its units."""

    axis = UNITS


class BatchNorm(Norm):
    """Standardise each unit over the batch. Prediction uses the averages seen in training."""

    axis = SAMPLES

    def statistics(self) -> Shapes:
        return {"mean": (1, self.width), "variance": (1, self.width)}


@dataclass(frozen=True)
class Residual:
    """A shortcut round the `span` layers before it: their input A joins their output F."""

    span: int
    scale: float = 1.0

    def __post_init__(self) -> None:
        check_int("span", self.span)
        check_number("residual_scale", self.scale)

    def forward(self, A: Floats, F: Floats) -> Floats:
        """A + scale · F"""
        return A + self.scale * F

    def backward(self, delta: Floats) -> tuple[Floats, Floats]:
        """∂L/∂A = δ along the shortcut, untouched by any weight, and ∂L/∂F = scale · δ."""
        return delta, self.scale * delta
