"""Time mllib beside a reference library, on one thread and through the public estimators.

    python -m tests.benchmarks.library [WORD ...]

Words select cases by name. Every module in `cases/` lists its rows in `CASES`.
"""

import importlib
import math
import pkgutil
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits

SECONDS_PER_CASE = 3


@dataclass(frozen=True)
class Race:
    """The same job twice. `quality` turns either result into a score, outside the timing."""

    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    quality: Callable[[Any], float] = lambda result: math.nan


@dataclass(frozen=True)
class Case:
    name: str
    prepare: Callable[[], Race]
    target: float | None = None  # as a multiple of the reference's speed
    memory: bool = False  # whether to measure peak memory too


def all_cases() -> dict[str, Case]:
    modules = pkgutil.iter_modules([str(Path(__file__).parent / "cases")])
    return {
        case.name: case
        for module in modules
        for case in importlib.import_module(f"tests.benchmarks.cases.{module.name}").CASES
    }


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    """Processor time, which other programs on the machine disturb far less than the clock."""
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def peak_megabytes(prepare: Callable[[], Race], side: str) -> float:
    """How far a job raises resident memory. It sees allocations in C too, but needs Linux."""

    def status(key: str) -> float:
        return float(Path("/proc/self/status").read_text().split(key)[1].split()[0]) / 1024

    job = getattr(prepare(), side)
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before = status("VmRSS:")
    with threadpool_limits(1):
        job()
    return status("VmHWM:") - before


def peaks(prepare: Callable[[], Race]) -> str:
    """Our peak and theirs, each from a fresh process, which has no freed memory to use again."""
    if sys.platform != "linux":
        return ""
    context = get_context("forkserver")
    context.set_forkserver_preload(["mllib", "sklearn.ensemble", "sklearn.cluster"])
    with context.Pool(1, warnings.simplefilter, ("ignore",), maxtasksperchild=1) as fresh:
        sides = [fresh.apply(peak_megabytes, (prepare, side)) for side in ("ours", "theirs")]
    return "{:.0f} / {:.0f}".format(*sides)


def run(race: Race, seconds: float, at_least: int) -> tuple[float, float, Any, Any]:
    """Let the two take turns for about so long. Our median time and theirs, then both results."""
    ours: list[float] = []
    theirs: list[float] = []
    while len(ours) < at_least or (sum(ours + theirs) < seconds and len(ours) < 200):
        our_time, our_result = timed(race.ours)
        their_time, their_result = timed(race.theirs)
        ours.append(our_time)
        theirs.append(their_time)
    return median(ours), median(theirs), our_result, their_result


def measure(case: Case) -> str:
    race = case.prepare()
    ours, theirs, our_result, their_result = run(race, SECONDS_PER_CASE, at_least=2)
    ratio = theirs / ours
    target = "" if case.target is None else f"{case.target:g}" + " missed" * (ratio < case.target)
    memory = peaks(case.prepare) if case.memory else ""
    return (
        f"| {case.name} | {ours * 1e3:,.2f} / {theirs * 1e3:,.2f} | {ratio:.2f} "
        f"| {target} | {race.quality(our_result):.4g} / {race.quality(their_result):.4g} "
        f"| {memory} |"
    )


def main(words: list[str]) -> None:
    warnings.simplefilter("ignore")
    cases = [case for name, case in all_cases().items() if all(word in name for word in words)]
    print("| Work | ms, ours / theirs | Times as fast | Target | Quality | Peak MB |")
    print("|---|--:|--:|---|--:|--:|")
    with threadpool_limits(1):
        for case in cases:
            print(measure(case), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
