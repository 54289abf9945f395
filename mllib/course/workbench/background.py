"""Slow work whose result a later cell needs. It runs in a thread, so that the page answers."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import marimo as mo

T = TypeVar("T")


class Background:
    """One piece of work at a time, of which only the newest is wanted."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._newest: asyncio.Task[None] | None = None

    def run(self, make: Callable[[], T], then: Callable[[T], None]) -> None:
        """`then` is called between cells, unless other work has been asked for by then."""

        async def work() -> None:
            async with self._turn:
                if self._newest is asyncio.current_task():
                    result = await asyncio.to_thread(make)
                    if self._newest is asyncio.current_task():
                        then(result)

        self._newest = asyncio.get_running_loop().create_task(work())

    def state(self, make: Callable[[], T], is_slow: bool) -> Callable[[], T | None]:
        """A marimo state that holds the result. If that is slow, it holds None until then."""
        self._newest = None
        get, set_result = mo.state(None if is_slow else make())
        if is_slow:
            self.run(make, set_result)
        return get
