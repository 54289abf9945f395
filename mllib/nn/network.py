"""A network is a list of layers and a head. Its numbers live apart, in one flat vector θ.

θ has shape (..., size). Leading axes hold independent runs, such as one for each seed.
It lists the layers in order, and within W one unit's incoming weights after another's.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from numbers import Integral

import numpy as np
from numpy.typing import DTypeLike

from mllib.arrays import Bools, Data, Floats, Seed
from mllib.nn.activations import Activation, as_activation
from mllib.nn.heads import HEADS
from mllib.nn.initializers import Initializer, xavier
from mllib.nn.layers import (
    BatchNorm,
    Dense,
    Dropout,
    Layer,
    LayerNorm,
    Mode,
    Noise,
    Norm,
    Parameters,
    Residual,
    SymmetricDense,
)
from mllib.nn.passes import Backprop, Pass, Record, backward, forward
from mllib.validation import as_matrix, as_rng, check_choice, check_int

VALUES_PER_BLOCK = 2**16  # prediction takes rows in blocks this large, which stay in the cache


class Network:
    """An architecture. It never changes, so any number of runs and visitors can share it."""

    def __init__(self, layers: Iterable[Layer | Residual], head: str = "identity") -> None:
        check_choice("head", head, HEADS)
        self.layers, self.head = tuple(layers), HEADS[head]
        self.sizes = _sizes(self.layers)
        if self.head.name == "softmax" and self.sizes[-1] < 2:
            raise ValueError('A softmax needs 2 or more outputs; for one, use head="sigmoid".')
        self._slots: list[dict[str, tuple[slice, tuple[int, int]]]] = []
        self.size = self.n_parameters = 0  # θ also holds BatchNorm's statistics
        for layer in self.layers:
            learned = layer.shapes() if isinstance(layer, Layer) else {}
            measured = layer.statistics() if isinstance(layer, Layer) else {}
            self.n_parameters += sum(map(math.prod, learned.values()))
            self._slots.append({})
            for name, shape in (learned | measured).items():
                self._slots[-1][name] = slice(self.size, self.size + math.prod(shape)), shape[::-1]
                self.size += math.prod(shape)

    def __repr__(self) -> str:
        return f"Network({list(self.layers)}, head={self.head.name!r})"

    def unpack(self, theta: Floats) -> list[Parameters]:
        """Each layer's parameters by name, as views: writing to them writes to θ."""
        runs = theta.shape[:-1]
        return [
            {name: theta[..., at].reshape(runs + shape).mT for name, (at, shape) in slot.items()}
            for slot in self._slots
        ]

    def weights(self, theta: Floats) -> dict[int, tuple[Floats, Floats]]:
        """Views of (W, b) for the dense layers 1 to L. b is a row."""
        dense = (p for p in self.unpack(self.check_theta(theta)) if "W" in p)
        return {i: (p["W"], p["b"]) for i, p in enumerate(dense, start=1)}

    def with_weights(self, theta: Floats, weights: dict[int, tuple[Data, Data]]) -> Floats:
        """A copy of θ in which the given dense layers have the given (W, b)."""
        theta = self.check_theta(theta).copy()
        views = self.weights(theta)
        for number, (W, b) in weights.items():
            check_choice("A layer's number", number, views)
            views[number][0][...], views[number][1][...] = W, b
        return theta

    def mask(self, names: Iterable[str] = (), layers: Iterable[int] = ()) -> Bools:
        """Which entries of θ have one of these names, such as "W", or lie in these layers."""
        names, layers = set(names), set(layers)
        for number in layers:
            check_int("A layer's number", number, 1, len(self.sizes) - 1)
        chosen = np.zeros(self.size, dtype=bool)
        # A layer has the number of the dense layer that it is, or follows.
        numbers = accumulate(int(isinstance(layer, Dense)) for layer in self.layers)
        for number, slot in zip(numbers, self._slots, strict=True):
            for name, (where, _) in slot.items():
                chosen[where] = name in names or number in layers
        return chosen

    def initialize(
        self,
        weights: Initializer | None = None,
        biases: Initializer | None = None,
        *,
        seed: Seed | Iterable[int] = 0,
        dtype: DTypeLike = np.float64,
    ) -> Floats:
        """A starting θ: Xavier weights and zero biases by default. Many seeds give a row each."""
        if isinstance(seed, Iterable):
            return np.stack([self.initialize(weights, biases, seed=s, dtype=dtype) for s in seed])
        rng, draw = as_rng(seed), weights or xavier()
        theta = self.check_theta(self.mask({"gamma", "variance"}).astype(dtype))
        for W, b in self.weights(theta).values():
            W[...] = draw(rng, *W.shape)
            if biases:
                b[...] = biases(rng, *W.shape)[0]
        return theta

    def equal_units(self, theta: Floats) -> Floats:
        """A copy of θ in which every hidden unit has its layer's first unit's weights."""
        theta = self.check_theta(theta).copy()
        for (W, b), (W_next, _) in pairwise(self.weights(theta).values()):
            W[...], b[...], W_next[...] = W[..., :1], b[..., :1], W_next[..., :1, :]
        return theta

    def forward(self, theta: Floats, X: Data, *, training: bool = False, seed: int = 0) -> Pass:
        """Every Z and A. `training` switches on dropout, noise and the batch's own statistics."""
        theta = self.check_theta(theta)
        X = self.check_inputs(X, theta)
        tape = forward(self.layers, self.unpack(theta), X, Mode(training, seed))
        return Pass(tape, self.head.predict(tape[-1].output))

    def backprop(self, theta: Floats, X: Data, y: Data, *, seed: int = 0) -> Backprop:
        """One training pass, forward and back: every Z, A, δ and gradient."""
        theta = self.check_theta(theta)
        X = self.check_inputs(X, theta)
        Y = self.check_targets(y, X)
        loss, gradient, tape = self.differentiate(theta, X, Y, None, Mode(True, seed))
        return Backprop(tape, self.head.predict(tape[-1].output), loss, gradient)

    def differentiate(
        self, theta: Floats, X: Floats, Y: Floats, w: Floats | None, mode: Mode
    ) -> tuple[Floats, Floats, list[Record]]:
        """The loss, ∂L/∂θ and the record of both passes, from arrays that are already checked."""
        tape = forward(self.layers, self.unpack(theta), X, mode)
        Z = tape[-1].output
        delta = self.head.gradient(Z, Y, w)
        backward(tape, delta)
        runs = delta.shape[:-2]
        gradient = np.zeros((*runs, self.size), delta.dtype)
        for record, slot in zip(tape, self._slots, strict=True):
            for name, part in record.gradients.items():
                gradient[..., slot[name][0]] = part.mT.reshape((*runs, -1))
        return self.head.loss(Z, Y, w), gradient, tape

    def scores(self, theta: Floats, X: Data) -> Floats:
        """The last layer's Z, of shape (..., n, outputs), in bounded memory."""
        theta = self.check_theta(theta)
        X, parameters = self.check_inputs(X, theta), self.unpack(theta)
        rows = max(128, VALUES_PER_BLOCK // (max(self.sizes) * math.prod(theta.shape[:-1])))
        blocks = (X[..., start : start + rows, :] for start in range(0, X.shape[-2], rows))
        outputs = [forward(self.layers, parameters, A, Mode())[-1].output for A in blocks]
        return np.concatenate(outputs, axis=-2)

    def predict(self, theta: Floats, X: Data) -> Floats:
        """The head's prediction P, of shape (..., n, outputs)."""
        return self.head.predict(self.scores(theta, X))

    def loss(self, theta: Floats, X: Data, y: Data) -> Floats:
        """The head's loss, as in prediction: no dropout, noise or penalty. One for each run."""
        Z = self.scores(theta, X)
        return self.head.loss(Z, self.check_targets(y, self.check_inputs(X, Z)))

    def classify(self, theta: Floats, X: Data) -> Data:
        """The likeliest class of each sample, of shape (..., n)."""
        Z = self.scores(theta, X)
        return (Z[..., 0] > 0).astype(np.intp) if self.sizes[-1] == 1 else Z.argmax(axis=-1)

    def check_theta(self, theta: Data) -> Floats:
        vector = as_floats(theta, "theta")
        if vector.shape[-1] != self.size:
            raise ValueError(f"theta must have shape (..., {self.size}); got {vector.shape}.")
        return vector

    def check_inputs(self, X: Data, like: Floats) -> Floats:
        """X of shape (n, d), or (..., n, d) for different data in each run, in θ's precision."""
        inputs = as_floats(X, "X") if np.ndim(X) >= 2 else as_matrix(X)
        if inputs.shape[-1] != self.sizes[0]:
            raise ValueError(f"X has {inputs.shape[-1]} features, not {self.sizes[0]}.")
        return inputs.astype(like.dtype, copy=False)

    def check_targets(self, y: Data, X: Floats) -> Floats:
        """Y of shape (..., n, outputs), from that or from one value or class for each row of X."""
        Y, shape = as_floats(y, "y"), (X.shape[-2], self.sizes[-1])
        if Y.ndim == 1 or (Y.shape == X.shape[:-1] and Y.shape != shape):
            Y = self.head.encode(Y, shape[1])
        if Y.shape[-2:] != shape:
            raise ValueError(
                f"y has shape {np.shape(y)}, but there are {shape[0]} rows and {shape[1]} outputs."
            )
        self.head.check(Y)
        return np.ascontiguousarray(Y.mT, dtype=X.dtype).mT  # laid out like Z


def mlp(
    sizes: Sequence[int],
    activation: str | Activation = "tanh",
    head: str = "identity",
    *,
    norm: str | None = None,
    residual: bool = False,
    residual_scale: float = 1.0,
    dropout: float = 0.0,
    input_noise: float = 0.0,
    exact_symmetry: bool = False,
) -> Network:
    """A multilayer perceptron with these layer sizes, from the inputs to the outputs.

    A hidden layer is dense → norm → activation → dropout, with a shortcut round all four if
    `residual` is set and it is as wide as its input. For `exact_symmetry`, see `SymmetricDense`.
    """
    if isinstance(sizes, Integral) or len(sizes) < 2:
        raise ValueError(f"sizes must list the inputs, any hidden layers and outputs: {sizes!r}.")
    check_choice("norm", norm, [None, "batch", "layer"])
    f, dense = as_activation(activation), SymmetricDense if exact_symmetry else Dense
    layers: list[Layer | Residual] = [Noise(input_noise)] if input_noise != 0 else []
    for fan_in, fan_out in pairwise(sizes[:-1]):
        block: list[Layer] = [dense(fan_in, fan_out)]
        if norm:
            block.append(BatchNorm(fan_out) if norm == "batch" else LayerNorm(fan_out))
        block.append(f)
        if dropout != 0:
            block.append(Dropout(dropout))
        layers += block
        if residual and fan_in == fan_out:
            layers.append(Residual(len(block), residual_scale))
    return Network([*layers, dense(sizes[-2], sizes[-1])], head)


def as_floats(values: Data, name: str) -> Floats:
    """A finite array with at least one axis: float32 if it was, and otherwise float64."""
    array = np.atleast_1d(np.asarray(values))
    if array.dtype in (np.float32, np.float64) and array.size and np.isfinite(array).all():
        return array
    rows = (
        array.reshape(math.prod(array.shape[:-1]), -1) if array.ndim > 1 and array.size else array
    )
    return as_matrix(rows[:, None] if rows.ndim == 1 else rows, name).reshape(array.shape)


def _sizes(layers: Sequence[Layer | Residual]) -> tuple[int, ...]:
    """The widths from input to output, if each layer fits the one before."""
    dense = [layer for layer in layers if isinstance(layer, Dense)]
    if not dense or not isinstance(layers[-1], Dense):
        raise ValueError("A network must end in a Dense layer, which gives the head its scores.")
    widths = [dense[0].fan_in]
    for i, layer in enumerate(layers):
        needs = widths[-1]
        if isinstance(layer, Residual):
            needs = widths[i - check_int("span", layer.span, 1, i)]
        elif isinstance(layer, Dense | Norm):
            needs = layer.fan_in if isinstance(layer, Dense) else layer.width
        if needs != widths[-1]:
            raise ValueError(f"{layer} needs an input of width {needs}, but gets {widths[-1]}.")
        widths.append(layer.fan_out if isinstance(layer, Dense) else needs)
    return (widths[0], *(layer.fan_out for layer in dense))
