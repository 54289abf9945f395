"""Slow work that a page can watch without waiting for it. Each visitor has jobs of their own."""

import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from typing import Any, Generic, TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 0.012


class Job(Generic[T]):
    """A generator whose every step runs in a thread, and only while somebody is watching.

    One fit cannot be interrupted, and may take minutes. So a watcher never runs it, but polls.
    When the last watcher leaves, the job ends its step and waits there for the next.
    """

    def __init__(self, steps: Iterator[T], slots: threading.Semaphore, delay: float) -> None:
        self._newest: T | None = None
        self._done = False
        self._steps, self._slots, self._starts_at = steps, slots, time.monotonic() + delay
        self._error: Exception | None = None
        self._idle, self._lock = threading.Event(), threading.Lock()
        self._idle.set()

    @property
    def newest(self) -> T | None:
        return self._newest

    @property
    def done(self) -> bool:
        return self._done

    def __iter__(self) -> Iterator[T | None]:
        """The newest record, or None before the first, every few milliseconds until the end."""
        while True:
            self._poll()
            done = self.done  # read first: once it is true, `newest` is the last record
            if self._error:
                raise self._error
            yield self.newest
            if done:
                return

    def result(self) -> Generator[None, None, T]:
        """For `record = yield from job.result()`, which gives way until the last record."""
        for _ in self:
            if not self.done:
                yield None
        return self.wait()

    def wait(self) -> T:
        """The last record, for a caller that has nothing else to do."""
        *_, last = self
        assert last is not None
        return last

    def _poll(self) -> None:
        """Wait a moment for a step. If it was quick, there is time for another."""
        if time.monotonic() < self._starts_at:
            return time.sleep(0.001)
        end = time.monotonic() + PATIENCE_SECONDS
        while not self.done and (left := end - time.monotonic()) > PATIENCE_SECONDS / 2:
            self._start_step()
            self._idle.wait(left)

    def _start_step(self) -> None:
        with self._lock:
            if self._idle.is_set() and self._slots.acquire(timeout=PATIENCE_SECONDS / 2):
                self._idle.clear()
                threading.Thread(target=self._step, name="mllib-job", daemon=True).start()

    def _step(self) -> None:
        try:
            self._newest = next(self._steps)
        except StopIteration:
            self._done = True
        except Exception as error:
            self._error, self._done = error, True
        finally:
            self._slots.release()
            self._idle.set()


class View(Job[T]):
    """A job's records, each passed through a quick function. It starts no work of its own."""

    def __init__(self, job: Job[Any], change: Callable[[Any], T]) -> None:
        self._job, self._change = job, change
        self._last: tuple[object, T | None] = (None, None)

    @property
    def newest(self) -> T | None:
        if (record := self._job.newest) is not None and record is not self._last[0]:
            self._last = record, self._change(record)
        return self._last[1]

    @property
    def done(self) -> bool:
        return self._job.done

    def __iter__(self) -> Iterator[T | None]:
        return (self.newest for _ in self._job)


class Jobs:
    """The `most` jobs that were last asked for, of which two can take a step at once.

    A new job takes no step for `delay` seconds.
    """

    def __init__(self, most: int, delay: float = 0) -> None:
        self._most, self._delay, self._jobs = most, delay, dict[Hashable, Job[Any]]()
        self._slots, self._lock = threading.Semaphore(2), threading.Lock()

    def get(self, key: Hashable, start: Callable[[], Iterator[T]]) -> Job[T]:
        return self.keep(key, self._jobs.get(key) or Job(start(), self._slots, self._delay))

    def keep(self, key: Hashable, new: Job[T]) -> Job[T]:
        """The job under this key, which is `new` unless there is one already."""
        with self._lock:
            job = self._jobs[key] = self._jobs.pop(key, new)
            if len(self._jobs) > self._most:
                del self._jobs[next(iter(self._jobs))]
            return job
