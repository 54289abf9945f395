"""Schedules: each maps t, the number of steps already taken, to a factor on the step size."""

import math
from collections.abc import Callable
from typing import TypeAlias

from mllib.validation import check_int, check_number

Schedule: TypeAlias = Callable[[int], float]


def warmup(steps: int, then: Schedule | None = None) -> Schedule:
    """Rise in a line to 1 over `steps`, then follow another schedule from its start."""
    check_int("steps", steps, 0)

    def factor(t: int) -> float:
        if t < steps:
            return (t + 1) / steps
        return then(t - steps) if then else 1.0

    return factor


def cosine_decay(steps: int, floor: float = 0.0) -> Schedule:
    """floor + (1 − floor)(1 + cos(π t/steps))/2, and `floor` from then on."""
    check_int("steps", steps)
    check_number("floor", floor, 0, 1, "[]")
    return lambda t: floor + (1 - floor) * (1 + math.cos(math.pi * min(t / steps, 1))) / 2


def linear_decay(steps: int, floor: float = 0.0) -> Schedule:
    """Fall in a line from 1 to `floor` over `steps`, and stay there."""
    check_int("steps", steps)
    check_number("floor", floor, 0, 1, "[]")
    return lambda t: floor + (1 - floor) * max(1 - t / steps, 0)


def step_decay(every: int, factor: float = 0.1) -> Schedule:
    """factor^⌊t/every⌋"""
    check_int("every", every)
    check_number("factor", factor, 0, 1, "(]")
    return lambda t: factor ** (t // every)


def inverse_decay(scale: float = 1.0, power: float = 1.0) -> Schedule:
    """(1 + t/scale)^−power"""
    check_number("scale", scale, ends="()")
    check_number("power", power)
    return lambda t: math.pow(1 + t / scale, -power)
