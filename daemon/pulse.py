"""Whether the work in this process moves, which is what the watchdog and /healthz are told."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager

from ..tasks.clones import FETCH_SECONDS

# Longer than any one git command may take, so that a slow remote is never taken for a hang.
STALLED_SECONDS = FETCH_SECONDS + 300


class Stopping(BaseException):
    """Unwinds a job at shutdown. It is no failure, so no handler of failures may catch it."""


class Pulse:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.stop = threading.Event()
        self._clock = clock
        self._parts: dict[str, Callable[[], bool]] = {}
        self._jobs: dict[int, tuple[str, float]] = {}

    def watch(self, part: str, alive: Callable[[], bool]) -> None:
        self._parts[part] = alive

    @contextmanager
    def job(self, name: str) -> Generator[None]:
        self._jobs[threading.get_ident()] = (name, self._clock())
        try:
            yield
        finally:
            del self._jobs[threading.get_ident()]

    def beat(self, *_: object) -> None:
        """This thread's job, if it has one, got a step further. Here it can be interrupted."""
        if job := self._jobs.get(threading.get_ident()):
            if self.stop.is_set():
                raise Stopping
            self._jobs[threading.get_ident()] = (job[0], self._clock())

    def stalled(self) -> list[str]:
        limit = self._clock() - STALLED_SECONDS
        parts = [part for part, alive in self._parts.copy().items() if not alive()]
        return parts + [name for name, last in self._jobs.copy().values() if last < limit]
