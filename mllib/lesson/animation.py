"""Watch long studies as they run, and spend little of their time on drawing."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from mllib.lesson.runner import FRAME_SECONDS, NEVER
from mllib.studies.sharing import abreast, paced
from mllib.viz.frames import Frame

TURN_SECONDS = 0.01  # of work, before other figures get a chance


def animated(frame: Callable[..., Frame], *studies: Iterator[Any]) -> Iterator[Frame | None]:
    """Advance the studies side by side, and call `frame` with the newest record of each.

    It is called only as often as frames are shown, and at the end. Its progress is filled in.
    """
    shown_at = NEVER
    for progress, newest in paced(abreast(*studies), TURN_SECONDS):
        if progress < 1 and time.monotonic() - shown_at < FRAME_SECONDS:
            yield None
            continue
        drawn = frame(*newest)
        drawn.progress = progress
        yield drawn
        shown_at = time.monotonic()
