"""What the daemon and the MCP server keep in memory from one request to the next.

Nothing here expires: each request takes its own snapshot, and finds only what was worked out from
equal inputs. Threads share the values, so a caller must not alter what it is given.
"""

import os
import threading
from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import Concatenate, Generic, ParamSpec, TypeVar

from ..codebase.snapshot import Snapshot
from .model import Memory

P = ParamSpec("P")
T = TypeVar("T")

# A proposal reads the tracked branch, the working tree, and that with the change made.
_COLLECTIONS = 4


class Recent(Generic[T]):
    """The values that were used last."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key in self._values:
                self._values[key] = self._values.pop(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                del self._values[next(iter(self._values))]
        return value

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.get(key)
        return self.put(key, compute()) if value is None else value


class SameMemories:
    """A key for a whole collection. Comparing is quick, as unchanged memories are one object."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self._memories = tuple(memories)

    def __hash__(self) -> int:
        return len(self._memories)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SameMemories) and self._memories == other._memories


def per_collection(
    function: Callable[Concatenate[Sequence[Memory], P], T],
) -> Callable[Concatenate[Sequence[Memory], P], T]:
    """Marks a function whose result depends on its first argument alone."""
    kept = Recent[T](_COLLECTIONS)

    @wraps(function)
    def ask(memories: Sequence[Memory], /, *args: P.args, **options: P.kwargs) -> T:
        return kept.remember(SameMemories(memories), lambda: function(memories, *args, **options))

    return ask


def same_cache(snapshot: Snapshot) -> Hashable:
    """A key that lasts until the cache on disk is emptied, as when a fetch brings absent files."""
    repository = snapshot.repository
    return repository.root, repository.cache.remember("filling", lambda: os.urandom(8))


def same_history(snapshot: Snapshot) -> Hashable:
    """A key for its commit and all before it."""
    return same_cache(snapshot), snapshot.repository.boundary, snapshot.commit


def same_files(snapshot: Snapshot) -> Hashable:
    """A key for its history and its uncommitted changes."""
    edits = ((p, snapshot.files.get(p), p in snapshot.links) for p in snapshot.uncommitted)
    return same_history(snapshot), frozenset(edits)
