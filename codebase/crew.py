"""Shares the tasks of a first run among forked processes.

The others only save this one time: whatever they fail to hand back, it works out afterwards.
"""

import mmap
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import BinaryIO

from .cache import freeze, thaw
from .recall import Recall
from .repository import Repository, no_progress


class Crew:
    def __init__(
        self, repository: Repository, recall: Recall, tasks: Sequence[Callable[[], object]]
    ) -> None:
        self._repository, self._recall, self._tasks = repository, recall, tasks
        # Shared between the processes. If two take one task at once, it is only done twice.
        self._taken = mmap.mmap(-1, len(tasks))

    def run(self, count: int, step: str) -> None:
        """Leaves the tasks' results in `recall`. `count` includes this process."""
        repository = self._repository
        with ExitStack() as stack:
            stack.enter_context(self._taken)
            # Neither a pipe to git nor a connection to SQLite may cross a fork.
            repository.git.close()
            repository.cache.close()
            try:
                starts = [len(self._tasks) * number // count for number in range(1, count)]
                pipes = [pipe for start in starts if (pipe := self._fork(start, stack))]
            finally:
                repository.cache.reopen()
            self._work(0, step)
            for pipe in pipes:
                self._collect(pipe.read())

    def _fork(self, start: int, stack: ExitStack) -> BinaryIO | None:
        reading, writing = os.pipe()
        pipe = stack.enter_context(os.fdopen(reading, "rb"))
        with open(writing, "wb") as way_back:
            try:
                child = os.fork()
            except OSError:
                return None
            if not child:
                try:
                    pipe.close()
                    self._help(start, way_back)
                finally:
                    os._exit(0)
        stack.callback(os.waitpid, child, 0)
        stack.callback(os.kill, child, signal.SIGKILL)
        return pipe

    def _help(self, start: int, way_back: BinaryIO) -> None:
        repository = self._repository
        repository.progress = no_progress
        repository.cache.reopen()
        self._work(start, "")
        found = freeze((self._recall.exported(), repository.git.lacking))
        repository.close()
        way_back.write(len(found).to_bytes(8) + found)
        way_back.flush()

    def _work(self, start: int, step: str) -> None:
        total = len(self._tasks)
        for index in (*range(start, total), *range(start)):
            if not self._taken[index]:
                self._repository.progress(step, self._taken[:].count(1), total)
                self._taken[index] = 1
                self._tasks[index]()
                # What was parsed is of use to the others too.
                self._repository.cache.save()

    def _collect(self, sent: bytes) -> None:
        if sent and int.from_bytes(sent[:8]) == len(sent) - 8:
            results, lacking = thaw(sent[8:])
            self._recall.adopt(*results)
            self._repository.git.lacking |= lacking
