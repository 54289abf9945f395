"""Quicker training for the long experiments, whose networks have one wide hidden layer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mllib import nn
from mllib.arrays import Data, Floats
from mllib.nn.training import Objective, iterate
from mllib.numerics.quick import tanh_in_place, zero_or_one


def train_shallow(
    net: nn.Network, start: Floats, X: Data, y: Data, optimizer: nn.Optimizer, **options: Any
) -> Iterator[nn.Step]:
    """The steps of `nn.train` on the full batch, in half the time."""
    X = net.check_inputs(X, start)
    return iterate(ShallowLoss(net, X, net.check_targets(y, X)), start, optimizer, **options)


class ShallowLoss(Objective):
    """The loss of a network with one score, z = f(X W + b) v + c, where f is ReLU or tanh.

    A softmax over two classes is the sigmoid of the difference of its scores, so it counts too.
    With one score, ∂L/∂W = ((δ ⊙ X)ᵀ f′(Z)) ⊙ vᵀ, and the hidden layer's own δ is never formed.
    One array, with a row for each unit, holds first Z and then A. For tanh it holds f′(Z) last.
    """

    def __init__(self, net: nn.Network, X: Floats, Y: Floats) -> None:
        softmax = net.head.name == "softmax"
        if net.layers[1:-1] not in [(nn.ReLU(),), (nn.Tanh(),)] or net.sizes[-1] != 1 + softmax:
            raise ValueError("This needs one hidden layer of ReLU or tanh units, and one score.")
        self.net, self.relu, self.y = net, net.layers[1] == nn.ReLU(), Y[:, -1:]
        self.head = nn.HEADS["sigmoid"] if softmax else net.head
        self.signs = np.array([[-1], [1]] if softmax else [[1]], X.dtype)
        self.X = np.array([*X.T, np.ones(len(X))], X.dtype)  # the bias's input is 1

    def evaluate(self, theta: Floats, t: int) -> tuple[Floats, float, Floats]:
        hidden, _, top = self.net.unpack(theta)
        Z = np.concatenate([hidden["W"].mT, hidden["b"].mT], axis=-1) @ self.X
        if self.relu:
            slopes = zero_or_one(Z > 0, Z.dtype)
        A = np.multiply(Z, slopes, out=Z) if self.relu else tanh_in_place(Z)
        v = top["W"] @ self.signs
        z = A.mT @ v + top["b"] @ self.signs

        delta = self.head.gradient(z, self.y)
        dv, dc = self.signs * (A @ delta).mT, self.signs.T * delta.sum(axis=-2)
        if not self.relu:
            slopes = np.subtract(1, np.square(A, A), out=A)
        dW = v * np.matvec(slopes[..., None, :, :], delta.mT * self.X).mT
        parts = [d.reshape(*theta.shape[:-1], -1) for d in (dW[..., :-1], dW[..., -1], dv, dc)]
        return self.head.loss(z, self.y), 0.0, np.concatenate(parts, axis=-1)
