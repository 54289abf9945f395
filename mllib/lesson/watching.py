"""Drawing a figure from a job, on a page whose figures come and go with the visitor's table."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import CodeType
from typing import Any, TypeVar

from mllib.lesson.experiment import Experiment
from mllib.viz import Frame
from mllib.viz.figure import FigureWidget

T = TypeVar("T")

Frames = Callable[[], Iterable[Frame | None]]


def live(figure: Experiment) -> Callable[[Frames], None]:
    """As `figure.live`, but the drawing may wait for its first frame, and outlive its figure."""
    widget = figure.widget
    widget.send_state = partial(_send_while_on_page, widget)

    def decorate(draw: Frames) -> None:
        scope = draw.__globals__
        read = {name: scope[name] for name in _names(draw.__code__) if name in scope}

        def outdated() -> bool:
            """When a new table or target is on its way, marimo deletes what `draw` reads."""
            return any(scope.get(name) is not value for name, value in read.items())

        def watched() -> Iterator[Frame | None]:
            widget.show_waiting()
            try:
                for frame in draw():
                    if outdated():
                        break
                    yield frame
            except Exception:
                if not outdated():
                    raise
            if outdated():
                yield Frame()

        figure.live(watched)

    return decorate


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


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _send_while_on_page(widget: FigureWidget, key: Any = None) -> None:
    """marimo closes a widget's channel when its cell reruns, but would go on sending down it."""
    if not getattr(widget.comm, "_closed", False):
        FigureWidget.send_state(widget, key)
