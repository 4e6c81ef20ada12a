"""Work that the editor waits for only so long, and that is finished all the same.

A first run on a long history outlasts any hook's time-out. Killed there, it would start again at
every tool call. So it runs in a child, which goes on alone and leaves the cache warm.
"""

import fcntl
import os
import select
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager

from ...memories.locks import try_lock

# Hands the answer over; False if nobody waits for it any more.
Deliver = Callable[[str], bool]


def within(seconds: float, work: Callable[[Deliver], None]) -> str:
    """What `work` has delivered by then. However it fails, this process does not."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reading)
            _detach()
            work(lambda answer: _send(writing, answer))
        finally:
            os._exit(0)
    os.close(writing)
    received, deadline = b"", time.monotonic() + seconds
    while select.select([reading], [], [], max(0, deadline - time.monotonic()))[0]:
        if not (chunk := os.read(reading, 1 << 16)):
            os.waitpid(child, 0)
            break
        received += chunk
    os.close(reading)
    return received[:-1].decode() if received.endswith(b"\0") else ""


@contextmanager
def turn(lock_path: str, patience: float) -> Generator[bool]:
    """One hook at a time. False, at once, if the present one has already outlasted `patience`."""
    with open(lock_path, "a") as lock:
        if not try_lock(lock.fileno()):
            if time.time() - os.path.getmtime(lock_path) > patience:
                yield False
                return
            fcntl.flock(lock, fcntl.LOCK_EX)
        os.utime(lock_path)
        yield True


def _detach() -> None:
    """The editor waits until everything that holds the hook's output has closed it."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _send(pipe: int, answer: str) -> bool:
    unsent = answer.encode() + b"\0"
    try:
        while unsent:
            unsent = unsent[os.write(pipe, unsent) :]
    except BrokenPipeError:
        return False
    return True
