"""Forms of a few numpy calls that are quick in a browser too, where a live site runs the lessons.

There numpy has no vector instructions, and some of its usual ways are many times slower.
"""

import sys
from typing import Final

import numpy as np
from numpy.typing import DTypeLike

from mllib.arrays import Bools, Floats

IN_BROWSER = sys.platform == "emscripten"
SORT: Final = "stable" if IN_BROWSER else "quicksort"  # for `kind`; each wins by 5 times or more


def zero_or_one(mask: Bools, dtype: DTypeLike) -> Floats:
    """`mask.astype(dtype)`. Bytes are converted without the test that each boolean gets."""
    return mask.view(np.uint8).astype(dtype)


def tanh_in_place(Z: Floats) -> Floats:
    """In a browser it is 1 − 2/(1 + e²ᶻ): twice as quick, but a tiny z is rounded to 0."""
    if not IN_BROWSER:
        return np.tanh(Z, out=Z)
    with np.errstate(over="ignore"):  # 2 / ∞ = 0 is right
        np.exp(np.add(Z, Z, out=Z), out=Z)
    Z += 1
    return np.subtract(1, np.divide(2, Z, out=Z), out=Z)
