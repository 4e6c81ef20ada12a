"""One process for a state folder, and a note there of where it can be reached."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..codebase.errors import MemvetError
from ..memories.locks import try_lock

_LOCK = "daemon.lock"


@contextmanager
def own(state: Path) -> Generator[None]:
    """The system frees the lock when its holder dies, however that happens."""
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(state / _LOCK, "ab") as file:
        if not try_lock(file.fileno()):
            pid, url = _note(state)
            raise MemvetError(
                f"another memvet (process {pid}{url and f', at {url}'}) already owns {state}; "
                "use that one, or stop it first; a second worker needs its own --state"
            )
        try:
            announce(state, "")
            yield
        finally:
            file.truncate(0)


def announce(state: Path, url: str) -> None:
    (state / _LOCK).write_text(f"{os.getpid()} {url}")


def announced_url(state: Path) -> str | None:
    return _note(state)[1] or None


def _note(state: Path) -> tuple[str, str]:
    try:
        pid, _, url = (state / _LOCK).read_text().partition(" ")
    except FileNotFoundError:
        return "", ""
    return pid, url
