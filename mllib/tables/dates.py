"""Models see a date as a year with a fraction. People are shown the date again."""

import numpy as np
import polars as pl

from mllib.arrays import Array, Data, Floats

YEAR_DAYS = 365.2425
YEAR_MS = YEAR_DAYS * 86_400_000

# The steps between an axis's ticks, from seconds to millennia, in numpy's units.
TICK_STEPS = {
    "s": (1, 5, 15, 30),
    "m": (1, 5, 15, 30),
    "h": (1, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000),
}


def as_years(dates: pl.Series) -> pl.Series:
    return 1970 + dates.dt.epoch("ms") / YEAR_MS


def as_dates(years: Data, unit: str) -> Array:
    """The day ("D"), second ("s") or other unit in which each falls, up to the year 9999."""
    ms = np.rint((np.clip(years, 1.01, 9999.999) - 1970) * YEAR_MS)
    return np.asarray(ms.astype("datetime64[ms]").astype(f"datetime64[{unit}]"))


def calendar_ticks(low: float, high: float, most: int) -> tuple[Floats, str]:
    """Round dates between two, such as the first of each month, and the unit of their step."""
    for unit, steps in TICK_STEPS.items():
        first, last = as_dates([low, high], unit).astype(np.int64).tolist()
        zero = 1970 * (unit == "Y")  # numpy counts from 1970, and round years count from 0
        for step in steps:
            if last - first <= most * step:
                counts = np.arange(first + 1, last + 1)
                ticks = counts[(counts + zero) % step == 0].astype(f"datetime64[{unit}]")
                return 1970 + ticks.astype("datetime64[ms]").astype(np.int64) / YEAR_MS, unit
    raise ValueError(f"An axis of dates takes more than {most} ticks.")
