"""Drawing a figure from a background job."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from mllib.viz import Frame

T = TypeVar("T")


def drawn(records: Iterable[T | None], draw: Callable[[T], Frame | None]) -> Iterator[Frame | None]:
    """A frame for each record. A job repeats its newest record, which is drawn only once."""
    last, frame = None, None
    for record in records:
        if record is not None and record is not last:
            last, frame = record, draw(record)
        yield frame
