"""Heads: the generalised linear model that sits on top of a network's learned features."""

from dataclasses import dataclass

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.families import BERNOULLI, CATEGORICAL, GAUSSIAN, POISSON, Family
from mllib.numerics.special import one_hot


@dataclass(frozen=True)
class Head:
    """Scores Z and targets Y both have shape (..., n, outputs). Row weights w have mean 1."""

    name: str
    family: Family

    def predict(self, Z: Floats) -> Floats:
        """P: Z itself, its sigmoid, its softmax or its exponential."""
        return self.family.mean(Z)

    def loss(self, Z: Floats, Y: Floats, w: Floats | None = None) -> Floats:
        """L, the mean over samples of half the squared error or of the cross-entropy."""
        losses = self.family.loss(Z, Y)
        if self.name == "softmax":  # already summed over the classes
            losses = losses[..., None]
        return (losses if w is None else w * losses).sum(axis=(-2, -1)) / Z.shape[-2]

    def gradient(self, Z: Floats, Y: Floats, w: Floats | None = None) -> Floats:
        """∂L/∂Z = (P − Y)/n, for every head."""
        delta = self.family.gradient(Z, Y) / Z.shape[-2]
        return delta if w is None else w * delta

    def encode(self, y: Floats, outputs: int) -> Floats:
        """One value for each sample as a row of Y: a column, or one-hot for the softmax."""
        if self.name != "softmax":
            return y[..., None]
        if not np.isin(y, np.arange(outputs)).all():
            raise ValueError(f"A softmax head of {outputs} needs classes 0 to {outputs - 1} in y.")
        return one_hot(y, outputs)

    def check(self, Y: Floats) -> None:
        if self.name == "sigmoid" and (Y.min() < 0 or Y.max() > 1):
            raise ValueError("A sigmoid head needs y between 0 and 1.")
        if self.name == "softmax" and (Y.min() < 0 or not np.allclose(Y.sum(axis=-1), 1)):
            raise ValueError("A softmax head needs classes, or rows of y that are probabilities.")
        if self.name == "exp" and Y.min() < 0:
            raise ValueError("Poisson loss needs counts, but y has negative values.")


HEADS = {
    head.name: head
    for head in (
        Head("identity", GAUSSIAN),
        Head("sigmoid", BERNOULLI),
        Head("softmax", CATEGORICAL),
        Head("exp", POISSON),
    )
}
