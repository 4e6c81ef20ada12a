"""A disposable store of computed results. Losing it costs time and never changes an answer."""

import io
import os
import pickle
import sqlite3
import zlib
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_MAX_BYTES = 2 << 30
_MAX_UNSAVED = 2000
_SOURCE_ROOT = os.path.dirname(os.path.dirname(__file__))
_PLAIN_TYPES = {("datetime", "date"), ("builtins", "frozenset"), ("builtins", "set")}


@cache
def code_version(*sources: str) -> str:
    """Changes whenever one of these files or folders of memvet's own source does."""
    return f"{zlib.crc32(b''.join(map(_source_checksum, sources))):08x}"


@cache
def _source_checksum(source: str) -> bytes:
    path = os.path.join(_SOURCE_ROOT, source)
    if not os.path.isdir(path):
        with open(path.removesuffix(".py") + ".py", "rb") as file:
            return zlib.crc32(file.read()).to_bytes(4)
    names = sorted(
        name
        for name in os.listdir(path)
        if name.endswith(".py") or (name[0] != "_" and "." not in name)
    )
    return b"".join(_source_checksum(f"{source}/{name}") for name in names)


class _DataUnpickler(pickle.Unpickler):
    """Builds memvet's named tuples and plain data, so a planted cache can run nothing."""

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        if (module_name, global_name) in _PLAIN_TYPES:
            return super().find_class(module_name, global_name)
        if module_name.startswith("memvet.") and "." not in global_name:
            found = super().find_class(module_name, global_name)
            if isinstance(found, type) and issubclass(found, tuple):
                return super().find_class(module_name, global_name)
        raise pickle.UnpicklingError(global_name)


def freeze(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def thaw(frozen: bytes) -> Any:
    return _DataUnpickler(io.BytesIO(frozen)).load()


class Cache:
    """Values are plain data, dates and named tuples. A key says all that its value depends on."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._unsaved: dict[bytes, bytes] = {}
        self.generation = 0
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if os.path.getsize(path) > _MAX_BYTES:
                self._delete()
        self.db = self._open()

    def remember(self, key: str, compute: Callable[[], T]) -> T:
        stored: tuple[T] | None = self.get(key)
        if stored is None:
            stored = (compute(),)
            self.put(key, stored)
        return stored[0]

    def get(self, key: str) -> Any:
        """The stored value, or None."""
        name = os.fsencode(key)
        query = "SELECT value FROM memo WHERE key = ?"
        value = self._unsaved.get(name) or self.recovering(
            lambda: (self.db.execute(query, (name,)).fetchone() or (b"",))[0]
        )
        if not isinstance(value, bytes) or value[-4:] != _checksum(name, memoryview(value)[:-4]):
            return None
        try:
            # Unpickling stops short of the checksum.
            return thaw(value)
        except (pickle.UnpicklingError, AttributeError, ImportError, TypeError):
            # Written by a release whose types had another shape.
            return None

    def put(self, key: str, value: object) -> None:
        name, data = os.fsencode(key), freeze(value)
        self._unsaved[name] = data + _checksum(name, data)
        if len(self._unsaved) >= _MAX_UNSAVED:
            self.save()

    def save(self) -> None:
        rows, self._unsaved = self._unsaved, {}
        if rows:
            with suppress(sqlite3.DatabaseError), self.transaction() as db:
                db.executemany("INSERT OR REPLACE INTO memo VALUES (?, ?)", rows.items())

    @contextmanager
    def transaction(self) -> Generator[sqlite3.Connection]:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield self.db

    def recovering(self, work: Callable[[], T]) -> T:
        """Do `work`; if the file is damaged, full or locked, do it again on an empty cache."""
        try:
            return work()
        except sqlite3.DatabaseError as error:
            if "locked" not in str(error):
                self._delete()
            self.db.close()
            self.db = self._connect(":memory:")
            self.generation += 1
            return work()

    def clear(self) -> None:
        self.db.close()
        self._delete()
        self.db = self._open()

    def reopen(self) -> None:
        """After `close`. A cache that could not be kept on disk comes back empty."""
        self.db = self._open()
        self.generation += 1

    def close(self) -> None:
        self.save()
        self.db.close()

    def _open(self) -> sqlite3.Connection:
        try:
            return self._connect(self._path)
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):
                self._delete()
            return self._connect(":memory:")

    def _connect(self, path: str) -> sqlite3.Connection:
        db = sqlite3.connect(path, timeout=20, isolation_level=None, check_same_thread=False)
        db.executescript(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value BLOB);"
        )
        return db

    def _delete(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                os.remove(self._path + suffix)


def _checksum(key: bytes, data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(key)).to_bytes(4)
