"""Taking turns between processes. The system frees a file's lock when its holder dies."""

import fcntl
import time
from collections.abc import Callable

_PAUSE_SECONDS = 0.01


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def taken_within(seconds: float, take: Callable[[], object]) -> bool:
    """Whether `take` succeeded in time. It is tried at least once."""
    deadline = time.monotonic() + seconds
    while not take():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_PAUSE_SECONDS)
    return True
