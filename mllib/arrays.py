"""Names for the kinds of array that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

Data: TypeAlias = Any
"""What a user passes in: an array, nested lists, or a polars or pandas frame or series."""

Seed: TypeAlias = int | np.random.Generator | None
