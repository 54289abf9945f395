"""The one runner for a page's drawing work.

A figure is drawn at once, or follows studies: generators of ever more complete results. The runner
alone decides how long they run and when a frame is drawn. With a visitor, a figure on screen gets
its first frame at once, and the rest in the background: newest request first, figures on screen
before those further down, and never once it is superseded or the visitor has gone. In an export, a
script or a test, the work runs to its end before the cell returns.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import is_not
from typing import Any, Protocol

from mllib.errors import DivergenceError
from mllib.numerics.quick import IN_BROWSER
from mllib.viz.frames import Frame

BAD_SETTINGS = (ValueError, DivergenceError)  # any other exception is a bug

NEVER = float("-inf")
TURN_SECONDS = 0.02 if IN_BROWSER else 0.01  # of work, before other figures get a chance
REST_SECONDS = 0.0025 if IN_BROWSER else 0.0005  # after a turn. In less, Pyodide hears no message.
GLANCE_SECONDS = 0.002  # of work, before its pace is judged
PAINT_SECONDS = 0.05  # left free after a first frame, for it to reach the screen
FRAME_SECONDS = 0.12  # between partial frames
IDLE_SECONDS = 1.5  # with no control moved, before figures off screen get their turn
ABSENT_SECONDS = 5.0  # with no word from the browser, before work stops
HIDDEN_SECONDS = 150.0  # the same for a hidden tab, whose timers may run only once a minute


class Follow:
    """What a figure returns for long work: studies to run side by side, and how to draw them.

    Each result has a `progress`, which ends at 1. `frame` is called with the newest result of each
    study, as often as frames are shown and once at the end. A study that is waiting yields None.
    """

    def __init__(self, frame: Callable[..., Frame | None], *studies: Iterable[Any]) -> None:
        self.frame, self.studies = frame, studies


Draw = Callable[[], Frame | Follow]


class Screen(Protocol):
    def show(self, frame: Frame) -> None: ...
    def show_problem(self, message: str) -> None: ...
    def show_waiting(self) -> None: ...


@dataclass
class _Job:
    name: str
    screen: Screen
    abandoned: Callable[[], bool]
    frames: Iterator[Frame | None] = field(init=False)
    shown_at: float = NEVER


class Runner:
    def __init__(self, visitor: bool) -> None:
        self.visitor = visitor
        self.on_screen: set[str] = set()
        self.only_on_screen: set[str] = set()  # figures that nobody is waiting for
        self._jobs: dict[str, _Job] = {}  # oldest first
        self._lock = threading.RLock()
        self._working = False
        self._heard_at = self._asked_at = time.monotonic()
        self._hidden = False

    def run(
        self, name: str, screen: Screen, draw: Draw, abandoned: Callable[[], bool] = bool
    ) -> None:
        """Start drawing a figure, in place of whatever it was drawing, and until `abandoned()`."""
        job = _Job(name, screen, abandoned)
        job.frames = frames_of(
            draw, lambda: self.visitor and time.monotonic() - job.shown_at >= FRAME_SECONDS
        )
        with self._lock:
            self.cancel(name)
            self._jobs[name] = job
            self._heard_at, self._asked_at = time.monotonic(), float("inf")
        try:
            if not self.visitor:
                while self._is_current(job):
                    self._step(job)
            elif name in self.on_screen:
                self._step(job)
            with self._lock:
                if self._is_current(job) and job.shown_at == NEVER:
                    screen.show_waiting()
        finally:
            self._asked_at = time.monotonic()
        self._wake()

    def cancel(self, name: str) -> None:
        with self._lock:
            self._jobs.pop(name, None)

    def hear(self, on_screen: Iterable[str], hidden: bool = False) -> None:
        """The visitor is still there, and their tab has these figures in view."""
        self.on_screen, self._hidden = set(on_screen), hidden
        self._heard_at = time.monotonic()
        self._wake()

    def _is_current(self, job: _Job) -> bool:
        """Whether the job is still wanted. One that has been abandoned is dropped here."""
        with self._lock:
            if self._jobs.get(job.name) is job and job.abandoned():
                del self._jobs[job.name]
            return self._jobs.get(job.name) is job

    def _step(self, job: _Job) -> None:
        if not self._is_current(job):
            return
        try:
            frame = next(job.frames)
            with self._lock:
                if frame and self._is_current(job):
                    job.screen.show(frame)
                    job.shown_at = time.monotonic()
                    if frame.progress >= 1:
                        del self._jobs[job.name]
        except Exception as error:
            with self._lock:
                if self._is_current(job):
                    del self._jobs[job.name]
                    job.screen.show_problem(self._explain(error))

    def _explain(self, error: Exception) -> str:
        """Bad settings get the library's own message. Anything else is a bug, and is not hidden."""
        if isinstance(error, BAD_SETTINGS):
            return str(error)
        if not self.visitor:
            raise error
        logging.getLogger("mllib").error("A figure failed", exc_info=error)
        return f"This figure failed, through a bug in the lesson: {error!r}"

    def _wake(self) -> None:
        with self._lock:
            if self._working or not self._jobs:
                return
            self._working = True
        if IN_BROWSER:  # a browser has no threads, only an event loop
            self._task = asyncio.ensure_future(self._work())
        else:
            threading.Thread(
                target=lambda: asyncio.run(self._work()), name="mllib-runner", daemon=True
            ).start()

    async def _work(self) -> None:
        while True:
            with self._lock:
                patience = HIDDEN_SECONDS if self._hidden else ABSENT_SECONDS
                if not self._jobs or time.monotonic() - self._heard_at > patience:
                    self._working = False
                    return
                job = self._next_job()
            if job:
                self._step(job)
            await asyncio.sleep(REST_SECONDS if job else 0.01)

    def _next_job(self) -> _Job | None:
        quiet = time.monotonic() - self._asked_at
        seen = [job for job in self._jobs.values() if job.name in self.on_screen]
        if undrawn := [job for job in seen if job.shown_at == NEVER and quiet >= 0]:
            return undrawn[-1]
        if seen and quiet >= PAINT_SECONDS:
            return seen[-1]
        unseen = (job for job in self._jobs.values() if job.name not in self.only_on_screen)
        return next(unseen, None) if quiet >= IDLE_SECONDS else None


def frames_of(draw: Draw, is_due: Callable[[], bool]) -> Iterator[Frame | None]:
    """Each step is one turn of work. It gives a frame if one is due and there is news to show."""
    turn_began, drawing = time.monotonic(), draw()
    if isinstance(drawing, Frame):
        yield drawing
        return
    if not isinstance(drawing, Follow):
        raise TypeError("A figure's live function must return a Frame or a Follow.")
    drawn = [None] * len(drawing.studies)
    for progress, newest in _side_by_side(drawing.studies):
        worked = time.monotonic() - turn_began
        # A first frame waits for the end of the turn only if the work may be finished by then.
        is_long = drawn[0] is None and 0 < progress < worked / (2 * TURN_SECONDS)
        if progress < 1 and worked < (GLANCE_SECONDS if is_long else TURN_SECONDS):
            continue
        frame = None
        is_news = all(r is not None for r in newest) and any(map(is_not, newest, drawn))
        if progress >= 1 or (is_news and is_due()):
            frame, drawn = drawing.frame(*newest), list(newest)
        if frame:  # results that do not know their progress leave it to the frame
            frame.progress = progress or min(frame.progress, 0.99)
        yield frame
        if drawn[0] is not None:  # or the first frame is overdue, and each step may bring it
            turn_began = time.monotonic()
    raise RuntimeError("The studies ended without a frame.")


def _side_by_side(studies: Sequence[Iterable[Any]]) -> Iterator[tuple[float, list[Any]]]:
    """Advance whichever study is furthest behind. Yield their mean progress and newest results."""
    steps = [iter(study) for study in studies]
    newest: list[Any] = [None] * len(steps)
    progress, turns = [0.0] * len(steps), [0] * len(steps)
    while min(progress) < 1:
        k = min(range(len(steps)), key=lambda k: (progress[k], turns[k]))
        turns[k] += 1
        try:
            if (result := next(steps[k])) is not None:
                newest[k], progress[k] = result, getattr(result, "progress", 0)
        except StopIteration:
            progress[k] = 1
        yield sum(progress) / len(progress), newest
