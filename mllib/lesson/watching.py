"""Drawing a figure from a background job."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from mllib.viz import Frame

T = TypeVar("T")


def drawn(records: Iterable[T | None], draw: Callable[[T], Frame | None]) -> Iterator[Frame | None]:
    """A frame for each record. A job repeats its newest record, which is drawn only once."""
    last: tuple[T, Frame | None] | None = None
    for record in records:
        if record is not None and (last is None or not _same(record, last[0])):
            last = record, draw(record)
        yield last[1] if last else None


def _same(a: object, b: object) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return all(x is y for x, y in zip(a, b, strict=True))
    return a is b
