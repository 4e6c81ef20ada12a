"""Named locks that the system frees when their holder dies, so that a kill needs no clean-up."""

import hashlib
import os
from collections.abc import Callable, Generator
from contextlib import contextmanager

from sqlalchemy import BigInteger, Engine, func, literal, select

from ..memories.locks import taken_within, try_lock
from .errors import Busy


@contextmanager
def file_lock(folder: str, name: str, seconds: float) -> Generator[None]:
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, _digest(name).hex()), "ab") as file:
        _wait_for(lambda: try_lock(file.fileno()), name, seconds)
        yield


@contextmanager
def advisory_lock(engine: Engine, name: str, seconds: float) -> Generator[None]:
    key = literal(int.from_bytes(_digest(name), signed=True), BigInteger)
    # A transaction's lock ends with it, also when the connection goes back to a pool.
    with engine.connect() as db:
        _wait_for(lambda: db.scalar(select(func.pg_try_advisory_xact_lock(key))), name, seconds)
        yield


def _digest(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()[:8]


def _wait_for(take: Callable[[], object], name: str, seconds: float) -> None:
    if not taken_within(seconds, take):
        raise Busy(f"another {name} is under way; try again when it has finished")
