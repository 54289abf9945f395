"""The forward and backward passes through a list of layers, and the record that they leave."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mllib.arrays import Floats
from mllib.nn.layers import Dense, Layer, Mode, Parameters, Residual


@dataclass(slots=True, eq=False)
class Record:
    """What went through one layer. The backward pass fills in the last two fields."""

    layer: Layer | Residual
    p: Parameters
    input: Floats
    output: Floats
    kept: Any
    d_output: Floats = field(init=False, repr=False)
    gradients: Parameters = field(default_factory=dict)


def forward(
    layers: Sequence[Layer | Residual], parameters: Sequence[Parameters], X: Floats, mode: Mode
) -> list[Record]:
    """Pass each layer's output to the next, and record every input and output."""
    tape: list[Record] = []
    A = X
    for layer, p in zip(layers, parameters, strict=True):
        if isinstance(layer, Residual):
            output, kept = layer.forward(tape[-layer.span].input, A), None
        else:
            output, kept = layer.forward(A, p, mode)
        tape.append(Record(layer, p, A, output, kept))
        A = output
    return tape


def backward(tape: Sequence[Record], delta: Floats) -> None:
    """The chain rule: pass the gradient back from the last layer to the first."""
    shortcuts: list[tuple[int, Floats]] = []
    for i in reversed(range(len(tape))):
        record = tape[i]
        record.d_output = delta
        if isinstance(record.layer, Residual):
            bypass, delta = record.layer.backward(delta)
            shortcuts.append((i - record.layer.span, bypass))
            continue
        record.gradients = record.layer.gradients(delta, record.kept)
        if i > 0:  # the data need no gradient
            delta = record.layer.backward(delta, record.p, record.kept)
            for start, bypass in shortcuts:
                if start == i:
                    delta = delta + bypass


@dataclass(frozen=True, eq=False)
class Pass:
    """A forward pass in the course's notation. Every dictionary is keyed by layer, 1 to L.

    Layer l is a dense layer with all that follows it before the next: Z[l] = A[l−1] W[l] + b[l],
    and A[l] is its output. A[0] is the input and A[L] is the head's prediction.
    """

    tape: list[Record]
    prediction: Floats

    @cached_property
    def _dense(self) -> dict[int, Record]:
        return dict(enumerate((r for r in self.tape if isinstance(r.layer, Dense)), start=1))

    @property
    def W(self) -> dict[int, Floats]:
        return {i: record.p["W"] for i, record in self._dense.items()}

    @property
    def b(self) -> dict[int, Floats]:
        return {i: record.p["b"] for i, record in self._dense.items()}

    @property
    def Z(self) -> dict[int, Floats]:
        return {i: record.output for i, record in self._dense.items()}

    @property
    def A(self) -> dict[int, Floats]:
        return dict(enumerate([*(r.input for r in self._dense.values()), self.prediction]))


@dataclass(frozen=True, eq=False)
class Backprop(Pass):
    """A forward and a backward pass."""

    loss: Floats
    gradient: Floats  # ∂L/∂θ, laid out like θ

    @property
    def delta(self) -> dict[int, Floats]:
        """δ[l] = ∂L/∂Z[l]"""
        return {i: record.d_output for i, record in self._dense.items()}

    @property
    def dA(self) -> dict[int, Floats]:
        """∂L/∂A[l], for the hidden layers."""
        ends = zip(self.tape, self.tape[1:], strict=False)
        after = [r for r, following in ends if isinstance(following.layer, Dense)]
        hidden = after[len(after) - len(self._dense) + 1 :]
        return {i: record.d_output for i, record in enumerate(hidden, start=1)}

    @property
    def dW(self) -> dict[int, Floats]:
        return {i: record.gradients["W"] for i, record in self._dense.items()}

    @property
    def db(self) -> dict[int, Floats]:
        return {i: record.gradients["b"] for i, record in self._dense.items()}


def rms(values: Floats) -> Floats:
    """The root mean square of a layer's values, one for each run. It cannot underflow."""
    largest = np.abs(values).max(axis=(-2, -1), keepdims=True)
    unit = values / np.where(largest > 0, largest, 1)
    return largest[..., 0, 0] * np.sqrt(np.mean(unit**2, axis=(-2, -1)), dtype=float)
