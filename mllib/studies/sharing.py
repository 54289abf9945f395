"""Bounded caches for studies. Every visitor shares them, so results are made read-only."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import lru_cache, wraps
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")


def cached(maxsize: int = 32) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`lru_cache`, with the result's arrays frozen."""

    def decorate(study: Callable[P, T]) -> Callable[P, T]:
        @wraps(study)
        def frozen(*args: P.args, **kwargs: P.kwargs) -> T:
            return _freeze(study(*args, **kwargs))

        return cast(Callable[P, T], lru_cache(maxsize)(frozen))

    return decorate


def resumable(maxsize: int = 32) -> Callable[[Callable[P, Iterator[T]]], Callable[P, Iterator[T]]]:
    """Cache a generator whose every record holds all the results so far.

    A second call with the same arguments starts at the newest record and carries on from there,
    so work that was superseded half way is not lost, and finished work takes a single step.
    """

    def decorate(study: Callable[P, Iterator[T]]) -> Callable[P, Iterator[T]]:
        @cached(maxsize)
        def shared(*args: P.args, **kwargs: P.kwargs) -> _Run[T]:
            return _Run(lambda: study(*args, **kwargs))

        @wraps(study)
        def resume(*args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
            return iter(shared(*args, **kwargs))

        vars(resume)["cache_clear"] = cast(Any, shared).cache_clear
        return resume

    return decorate


def paced(items: Iterable[T], seconds: float = 0.02) -> Iterator[T]:
    """Run through many quick steps, passing on one every so often, and always the last."""
    due, held = time.perf_counter() + seconds, []
    for item in items:
        held = [item]
        if time.perf_counter() >= due:
            yield held.pop()
            due = time.perf_counter() + seconds
    yield from held


def abreast(*studies: Iterator[Any]) -> Iterator[tuple[float, list[Any]]]:
    """Several studies in turn: their mean progress, and the newest record of each."""
    newest = [next(study) for study in studies]
    while True:
        progress = [record.progress for record in newest]
        yield sum(progress) / len(progress), list(newest)
        if min(progress) == 1:
            return
        behind = progress.index(min(progress))
        newest[behind] = next(studies[behind])


def final(records: Iterable[T]) -> T:
    """The last record of a study."""
    for record in records:
        last = record
    return last


class _Run(Generic[T]):
    """One generator that several readers advance in turn."""

    def __init__(self, start: Callable[[], Iterator[T]]) -> None:
        self._start, self._steps = start, start()
        self._newest: T | None = None
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[T]:
        seen = None
        while (record := self._after(seen)) is not None:
            seen = record
            yield record

    def _after(self, seen: T | None) -> T | None:
        with self._lock:
            if self._newest is seen:
                try:
                    self._newest = _freeze(next(self._steps))
                except StopIteration:
                    return None
                except BaseException:  # a dead generator would pass for a finished one
                    self._steps, self._newest = self._start(), None
                    raise
            return self._newest


def _freeze(value: T) -> T:
    """Freeze the arrays of a record. To go on filling an array, put a view of it in the record."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _freeze(item)
    elif is_dataclass(value):
        for field in fields(value):
            _freeze(getattr(value, field.name))
    return value
