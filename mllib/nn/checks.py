"""Check backpropagation against finite differences, and count what each costs."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mllib.arrays import Data, Floats
from mllib.nn.layers import Mode
from mllib.nn.network import Network
from mllib.nn.passes import forward
from mllib.validation import check_int, check_number


def numerical_gradient(
    f: Callable[[Floats], Data], theta: Floats, step: float = 1e-5, central: bool = True
) -> Floats:
    """∂f/∂θⱼ ≈ (f(θ + h eⱼ) − f(θ − h eⱼ))/2h, or (f(θ + h eⱼ) − f(θ))/h if not `central`."""
    h = check_number("step", step, ends="()")
    gradient, here = np.zeros_like(theta), f(theta)
    for j in range(theta.shape[-1]):
        nudge = np.zeros_like(theta)
        nudge[..., j] = h
        ahead = f(theta + nudge)
        gradient[..., j] = (ahead - f(theta - nudge)) / (2 * h) if central else (ahead - here) / h
    return gradient


@dataclass(frozen=True, eq=False)
class GradientCheck:
    """Two gradients, laid out like θ."""

    analytic: Floats
    numerical: Floats

    @property
    def error(self) -> Floats:
        """‖a − n‖/(‖a‖ + ‖n‖), from 0 to 1, for each run. Two zero gradients agree."""
        a, n = self.analytic, self.numerical
        gap, size_a, size_n = np.linalg.norm([a - n, a, n], axis=-1)
        return gap / np.maximum(size_a + size_n, np.finfo(a.dtype).tiny)


def check_gradient(
    network: Network,
    theta: Floats,
    X: Data,
    y: Data,
    *,
    step: float = 1e-5,
    central: bool = True,
    seed: int = 0,
) -> GradientCheck:
    """Differentiate the training loss both ways. Dropout and noise are the same in every pass."""
    theta = network.check_theta(theta)
    X = network.check_inputs(X, theta)
    Y = network.check_targets(y, X)

    def loss(theta: Floats) -> Floats:
        tape = forward(network.layers, network.unpack(theta), X, Mode(True, seed))
        return network.head.loss(tape[-1].output, Y)

    analytic = network.backprop(theta, X, Y, seed=seed).gradient
    return GradientCheck(analytic, numerical_gradient(loss, theta, step, central))


@dataclass(frozen=True)
class Cost:
    """Multiply-adds in the matrix products of one gradient; sums and activations are left out."""

    parameters: int
    forward: int
    backward: int
    finite_differences: int  # one pass, and one more for each parameter
    forward_mode: int  # one pass, and a tangent carried through for each parameter
    kept: int  # how many numbers the backward pass needs from the forward pass

    @property
    def backprop(self) -> int:
        return self.forward + self.backward


def cost(network: Network, n: int = 1) -> Cost:
    """The cost of a gradient on n samples.

    A layer's A W takes n · fan_in · fan_out multiply-adds. Going back, so do Aᵀδ and δ Wᵀ, but
    the first layer needs no δ Wᵀ. Forward mode needs A Ẇ + Ȧ W, which costs the same.
    What must be kept is each layer's input A, for Aᵀδ.
    """
    n = check_int("n", n)
    products = [n * int(fan_in) * int(fan_out) for fan_in, fan_out in pairwise(network.sizes)]
    one_pass, P = sum(products), network.n_parameters
    backward = 2 * one_pass - products[0]
    return Cost(
        parameters=P,
        forward=one_pass,
        backward=backward,
        finite_differences=(P + 1) * one_pass,
        forward_mode=one_pass + P * backward,
        kept=n * int(sum(network.sizes[:-1])),
    )
