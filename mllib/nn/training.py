"""Training: the loss on one batch after another, and the loop that descends it.

The loop is an iterator of steps, so that its caller can pause, draw, store and resume it.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from mllib.arrays import Bools, Data, Floats, Ints
from mllib.errors import DivergenceError
from mllib.nn.layers import BatchNorm, Mode
from mllib.nn.network import Network, as_floats
from mllib.nn.optimizers import Optimizer, Setting, State, per_run
from mllib.nn.schedules import Schedule
from mllib.validation import as_weights, check_choice, check_int

OnDivergence: TypeAlias = Literal["raise", "mark"]

# A run has diverged once its loss is RUNAWAY times the starting loss, or if it ends at
# BAD_ENDING times. A smaller spike that recovers is ordinary training.
RUNAWAY, BAD_ENDING = 1e12, 100.0
STATISTICS_RATE = 0.1  # the newest batch's share in BatchNorm's running mean and variance


@dataclass(slots=True, eq=False)
class Step:
    """Where descent stands after t updates. Nothing changes its arrays, so it is a snapshot.

    `loss`, `penalty` and `diverged` hold one value for each run.
    """

    t: int
    theta: Floats = field(repr=False)
    loss: Floats  # at θ, on the batch that the next update will use; ∞ once diverged
    penalty: Floats | float
    gradient: Floats = field(repr=False)  # of loss + penalty
    state: State = field(repr=False)  # the optimiser's memory
    age: int  # how many updates that memory has seen
    diverged: Bools


def train(
    network: Network,
    start: Floats | Step,
    X: Data,
    y: Data,
    optimizer: Optimizer,
    steps: int | None = None,
    *,
    batch_size: int | None = None,
    shuffle: bool = True,
    l2: Setting = 0.0,
    schedule: Schedule | None = None,
    frozen: Iterable[int] = (),
    sample_weight: Data = None,
    seed: int = 0,
    on_divergence: OnDivergence = "raise",
) -> Iterator[Step]:
    """Yield the start, then a `Step` after each of `steps` updates; with None, without end.

    `start` is a θ, or a `Step` to resume from. The batches, dropout and noise of step t depend
    only on `seed` and t, so resuming with the same settings repeats the run exactly.
    """
    theta = network.check_theta(start.theta if isinstance(start, Step) else start)
    X = network.check_inputs(X, theta)
    n = X.shape[-2]
    size = n if batch_size is None else min(n, check_int("batch_size", batch_size))
    if size == 1 and any(isinstance(layer, BatchNorm) for layer in network.layers):
        raise ValueError("BatchNorm needs batches of at least 2 rows to measure a variance.")
    batches = Batches(n, size, shuffle, check_int("seed", seed, 0))
    loss = TrainingLoss(network, X, network.check_targets(y, X), batches, l2, sample_weight, frozen)
    return iterate(loss, start, optimizer, steps, schedule, on_divergence)


def descend(
    value: Callable[[Floats], Data],
    gradient: Callable[[Floats], Data],
    start: Data | Step,
    optimizer: Optimizer,
    steps: int | None = None,
    *,
    schedule: Schedule | None = None,
    on_divergence: OnDivergence = "raise",
) -> Iterator[Step]:
    """Minimise any function: `value` maps points (..., P) to (...), `gradient` to (..., P)."""
    return iterate(Objective(value, gradient), start, optimizer, steps, schedule, on_divergence)


def finish(steps: Iterable[Step]) -> Step:
    """Run to the end, and return the last step."""
    return deque(steps, maxlen=1)[0]


class Objective:
    """What the loop minimises: here a plain function, with its gradient."""

    decays: Setting = 1.0  # 1 for each entry of θ that weight decay may shrink
    runs: tuple[int, ...] = ()  # the shape of the grid, if the objective differs between runs
    ordinary_loss: Floats | float = 1.0  # no sign of divergence, however low the run began

    def __init__(self, value: Callable[[Floats], Data], gradient: Callable[[Floats], Data]) -> None:
        self.value, self.gradient = value, gradient

    def evaluate(self, theta: Floats, t: int) -> tuple[Floats, Floats | float, Floats]:
        """The loss, the penalty and the gradient of their sum, for step t."""
        loss = np.asarray(self.value(theta))[()]  # for one run a scalar, which is quicker
        return loss, 0.0, np.asarray(self.gradient(theta))

    def after_update(self, before: Floats, after: Floats, t: int) -> Floats:
        return after

    def ends_badly(self, theta: Floats, loss: Floats, first_loss: Floats) -> Bools:
        """Whether each run's last loss is far above its first."""
        return ~(loss / BAD_ENDING <= np.maximum(abs(first_loss), self.ordinary_loss))


@dataclass
class Batches:
    """Each epoch goes through all n rows, `size` at a time. Its last batch may be short."""

    n: int
    size: int
    shuffle: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        self.per_epoch = math.ceil(self.n / self.size)
        self._block, self._orders = -1, np.arange(self.n)[None]

    def rows(self, t: int) -> Ints:
        """The rows of step t."""
        epoch, batch = divmod(t, self.per_epoch)
        together = math.ceil(4096 / self.n)  # seeding costs more than one small shuffle
        block, turn = divmod(epoch, together) if self.shuffle else (-1, 0)
        if block != self._block:
            rng = np.random.default_rng((self.seed, block, 1))
            self._block = block
            self._orders = rng.permuted(np.tile(np.arange(self.n), (together, 1)), axis=1)
        return self._orders[turn, batch * self.size : (batch + 1) * self.size]


class TrainingLoss(Objective):
    """A network's loss on one batch after another, plus the penalty (λ/2) Σ W²."""

    def __init__(
        self,
        network: Network,
        X: Floats,
        Y: Floats,
        batches: Batches,
        l2: Setting = 0.0,
        sample_weight: Data = None,
        frozen: Iterable[int] = (),
    ) -> None:
        self.network, self.batches = network, batches
        # `take` would copy the whole of an array that is not contiguous, for every batch.
        self.X, self.Y = np.ascontiguousarray(X), np.ascontiguousarray(Y.mT).mT
        self.w: Floats | None = None
        if sample_weight is not None:
            weights = as_weights(sample_weight, batches.n)
            self.w = (weights / weights.mean()).astype(X.dtype)[:, None]
        self.frozen = np.flatnonzero(network.mask(layers=frozen))
        self.decays = network.mask({"W"}).astype(X.dtype)
        strength = np.asarray(per_run("l2", l2) * self.decays, X.dtype)
        self.strength = strength if strength.any() else None  # λ for a weight, and 0 for a bias
        self.runs = np.broadcast_shapes(X.shape[:-2], Y.shape[:-2], strength.shape[:-1])
        with np.errstate(all="ignore"):
            self.ordinary_loss = np.maximum(network.head.loss(np.zeros_like(Y), Y, self.w), 1)

    def evaluate(self, theta: Floats, t: int) -> tuple[Floats, Floats | float, Floats]:
        X, Y, w = self.X, self.Y, self.w
        if self.batches.per_epoch > 1:
            rows = self.batches.rows(t)
            X, Y = X.take(rows, axis=-2), Y.mT.take(rows, axis=-1).mT
            w = None if w is None else w[rows]
        mode = Mode(training=True, seed=(self.batches.seed, t))
        loss, gradient, self.tape = self.network.differentiate(theta, X, Y, w, mode)
        penalty: Floats | float = 0.0
        if self.strength is not None:
            pull = self.strength * theta
            penalty = np.vecdot(pull, theta) / 2
            gradient += pull
        if len(self.frozen):
            gradient[..., self.frozen] = 0
        return loss, penalty, gradient

    def after_update(self, before: Floats, after: Floats, t: int) -> Floats:
        """Hold frozen layers still, and move BatchNorm's statistics towards the last batch's."""
        if len(self.frozen):  # momentum and weight decay move θ without any gradient
            after[..., self.frozen] = before[..., self.frozen]
        if self.network.size > self.network.n_parameters:
            fullness = self.tape[0].input.shape[-2] / self.batches.size
            rate = max(STATISTICS_RATE, 1 / t) * fullness
            for record, p in zip(self.tape, self.network.unpack(after), strict=True):
                for name in p.keys() & {"mean", "variance"}:
                    p[name][...] = (1 - rate) * record.p[name] + rate * getattr(record.kept, name)
        return after

    def ends_badly(self, theta: Floats, loss: Floats, first_loss: Floats) -> Bools:
        """A very high loss may come from one unusual batch, so it is checked on all the rows."""
        if self.batches.per_epoch > 1 and super().ends_badly(theta, loss, first_loss).any():
            with np.errstate(all="ignore"):
                Z = self.network.scores(np.nan_to_num(theta), self.X)
                loss = np.minimum(loss, self.network.head.loss(Z, self.Y, self.w))
        return super().ends_badly(theta, loss, first_loss)


def iterate(
    objective: Objective,
    start: Data | Step,
    optimizer: Optimizer,
    steps: int | None = None,
    schedule: Schedule | None = None,
    on_divergence: OnDivergence = "raise",
) -> Iterator[Step]:
    """The loop: measure the gradient, update θ, and repeat. With steps=None it never ends."""
    check_choice("on_divergence", on_divergence, ["raise", "mark"])
    if not isinstance(optimizer, Optimizer):
        raise ValueError(f"optimizer must be an object such as Adam(0.01); got {optimizer!r}.")
    theta = as_floats(start.theta if isinstance(start, Step) else start, "theta")
    runs = np.broadcast_shapes(theta.shape[:-1], optimizer.runs, objective.runs)
    theta = np.broadcast_to(theta, (*runs, theta.shape[-1])).copy()
    settings = optimizer.settings(theta.dtype, objective.decays)
    t, state, age = 0, {name: np.zeros_like(theta) for name in optimizer.memory}, 0
    if isinstance(start, Step):
        t = start.t
        if start.state.keys() == state.keys():  # otherwise the optimiser is of another kind
            state, age = {name: state[name] + start.state[name] for name in state}, start.age
    end = None if steps is None else t + check_int("steps", steps, 0)

    def loop(theta: Floats, t: int, state: State, age: int) -> Iterator[Step]:
        with np.errstate(all="ignore"):  # overflow is caught below, as divergence
            loss, penalty, g = objective.evaluate(theta, t)
            first_loss = np.maximum(abs(loss + penalty), objective.ordinary_loss, dtype=float)
            limit = np.minimum(RUNAWAY * first_loss, np.finfo(theta.dtype).max)
        before, diverged, marked = theta, np.zeros(runs, dtype=bool), False
        while True:
            sound = abs(loss) + penalty <= limit  # false for NaN too
            if t == end:
                sound = sound & ~objective.ends_badly(theta, loss, first_loss)
            if marked or not (sound.all() if runs else sound):
                if on_divergence == "raise":
                    raise divergence(t, float(np.asarray(loss)[~sound][0]))
                diverged, marked = np.asarray(diverged | ~sound), True
                theta[diverged], loss = before[diverged], np.where(diverged, np.inf, loss)
                g = np.where(diverged[..., None], 0, g)
                for memory in state.values():
                    memory[diverged] = 0
            yield Step(t, theta, loss, penalty, g, state, age, diverged)
            if t == end or (marked and diverged.all()):
                return
            alpha = settings["learning_rate"] * (1.0 if schedule is None else float(schedule(t)))
            before, t, age = theta, t + 1, age + 1
            with np.errstate(all="ignore"):
                theta, state = optimizer.update(theta, g, state, age, alpha, settings)
                theta = objective.after_update(before, theta, t)
                loss, penalty, g = objective.evaluate(theta, t)

    return loop(theta, t, state, age)


def divergence(t: int, loss: float) -> DivergenceError:
    cure = "lower the learning rate" if t else "start from smaller weights"
    return DivergenceError(
        f"Training diverged: the loss is {loss:.3g} at step {t}. "
        f"Standardise the inputs and targets, or {cure}."
    )
