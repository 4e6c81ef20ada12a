"""Results of an earlier run, kept for as long as nothing that they looked at has changed."""

import os
from array import array
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from .cache import freeze, thaw
from .errors import Unreadable
from .snapshot import Snapshot
from .touches import PATTERN_KINDS, change_keys, checksums, patterns_touched

T = TypeVar("T")

# A daemon, a working tree and a merge base each keep a run of their own.
_SLOTS = 4
# Beyond this many changes, starting again is as quick as working out what they touched.
_MAX_CHANGES = 2000


class _Edit(NamedTuple):
    blob: str | None
    keys: frozenset[str]


# The frozen value; its revision, which stays when the value is worked out again and comes out
# equal; the checksums of the keys that it looked at; the revisions of the results that it used.
_Result = tuple[bytes, int, bytes, bytes]


class _Run(NamedTuple):
    version: str
    commit: str
    edits: dict[str, _Edit]
    inputs: dict[str, str]
    results: dict[Hashable, _Result]
    patterns: set[str]


class Recall:
    """`inputs` are keys of the caller's own, touched when their values differ.

    `redo(name)` may work out a result again from its name alone. If that gives the same value,
    the results that used it stand, and their code is never loaded.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        version: str,
        inputs: dict[str, str],
        redo: Callable[[Any], object] = lambda name: None,
    ) -> None:
        self._snapshot = snapshot
        self._inputs = inputs
        self._redo = redo
        self._cache = snapshot.repository.cache
        self.version = version + snapshot.repository.boundary
        self._commits: list[str] = self._cache.get("runs") or [""] * _SLOTS
        earlier = self._earlier_run()
        same_commit = earlier.edits if earlier and earlier.commit == snapshot.commit else {}
        self._edits = {path: self._edit(path, same_commit) for path in snapshot.uncommitted}
        self._changed = not earlier or earlier[1:4] != (snapshot.commit, self._edits, inputs)
        self._earlier = earlier.results if earlier else {}
        self._patterns = earlier.patterns if earlier else set[str]()
        self._results = self._untouched(earlier) if earlier else {}
        self._names = {result[1]: name for name, result in self._earlier.items()}
        self._sound = set[Hashable]() if self._changed else set(self._results)
        self._values: dict[Hashable, Any] = {}
        self._under_way: list[tuple[set[str], dict[int, None]]] = [(set(), {})]

    def note(self, *keys: str) -> None:
        self._under_way[-1][0].update(keys)

    def result(self, name: Hashable, compute: Callable[[], T]) -> T:
        """The result called `name`. Whatever is being computed around it depends on it."""
        if name not in self._values:
            sound = self._is_sound(name, self._redo)
            self._values[name] = (
                thaw(self._results[name][0]) if sound else self._work(name, compute)
            )
        self._under_way[-1][1][self._results[name][1]] = None
        return self._values[name]

    def save(self, drop_unused: bool) -> None:
        """With `drop_unused`, keep only the results that those asked for in this run rest on."""
        if not self._changed:
            return
        wanted = (
            [self._names[r] for r in self._under_way[0][1]] if drop_unused else [*self._results]
        )
        results: dict[Hashable, _Result] = {}
        while wanted:
            if (name := wanted.pop()) not in results and self._is_sound(name, None):
                results[name] = self._results[name]
                wanted += map(self._names.__getitem__, array("Q", results[name][3]))
        commit, commits = self._snapshot.commit, self._commits
        if commit not in commits:
            turn: int = self._cache.get("next run") or 0
            commits[turn] = commit
            self._cache.put("runs", commits)
            self._cache.put("next run", (turn + 1) % _SLOTS)
        run = _Run(self.version, commit, self._edits, self._inputs, results, self._patterns)
        self._cache.put(f"run {commits.index(commit)}", run)

    def _work(self, name: Hashable, compute: Callable[[], T]) -> T:
        self._under_way.append((set(), {}))
        try:
            value = compute()
        except Unreadable:
            # The result around this one now depends on all that led to the failure.
            (outer_keys, outer_sources), (keys, sources) = self._under_way[-2:]
            outer_keys |= keys
            outer_sources |= sources
            raise
        finally:
            keys, sources = self._under_way.pop()
        earlier = self._earlier.get(name)
        same = earlier and thaw(earlier[0]) == value
        revision = earlier[1] if earlier and same else int.from_bytes(os.urandom(8))
        looked_at = array("I", checksums(keys)).tobytes()
        self._results[name] = (freeze(value), revision, looked_at, array("Q", sources).tobytes())
        self._patterns.update(key for key in keys if key.startswith(PATTERN_KINDS))
        self._names[revision] = name
        self._sound.add(name)
        self._changed = True
        return value

    def _is_sound(self, name: Hashable, redo: Callable[[Any], object] | None) -> bool:
        if name in self._sound:
            return True
        if name not in self._results:
            return False
        for revision in array("Q", self._results[name][3]):
            source = self._names[revision]
            if redo and not self._is_sound(source, redo):
                self._redo_aside(source, redo)
            if not self._is_sound(source, None) or self._results[source][1] != revision:
                del self._results[name]
                return False
        self._sound.add(name)
        return True

    def _redo_aside(self, name: Hashable, redo: Callable[[Any], object]) -> None:
        """Without making it a source of whatever is under way."""
        self._under_way.append((set(), {}))
        try:
            redo(name)
        except Unreadable:
            pass
        finally:
            self._under_way.pop()

    def _earlier_run(self) -> _Run | None:
        """The run at this commit, else the one at its nearest first-parent ancestor."""
        commit: str | None = self._snapshot.commit
        if commit not in self._commits:
            places = ((self._snapshot.history.position_of(c), c) for c in self._commits if c)
            commit = max(((at, c) for at, c in places if at is not None), default=(0, None))[1]
        run: _Run | None = self._cache.get(f"run {self._commits.index(commit)}") if commit else None
        return run if run and run[:2] == (self.version, commit) else None

    def _untouched(self, run: _Run) -> dict[Hashable, _Result]:
        if not self._changed:
            return run.results
        if (keys := self._touched_since(run)) is None:
            return {}
        touched = checksums(keys | patterns_touched(keys, run.patterns))
        return {n: r for n, r in run.results.items() if touched.isdisjoint(array("I", r[2]))}

    def _touched_since(self, run: _Run) -> set[str] | None:
        touched = {key for key, _ in run.inputs.items() ^ self._inputs.items()}
        moved_on = run.commit != self._snapshot.commit
        for path in run.edits.keys() | self._edits.keys():
            pair = (run.edits.get(path), self._edits.get(path))
            if moved_on or pair[0] != pair[1]:
                touched.update(*(edit.keys for edit in pair if edit), ["uncommitted"])
        if moved_on:
            history, count = self._snapshot.history, 0
            for position in range((history.position_of(run.commit) or 0) + 1, history.tip + 1):
                for _, path, old, new in history.changes_at(position):
                    if (count := count + 1) > _MAX_CHANGES:
                        return None
                    touched |= change_keys(self._snapshot, path, old, new, committed=True)
        return touched

    def _edit(self, path: str, known: dict[str, _Edit]) -> _Edit:
        old, new = self._snapshot.uncommitted[path], self._snapshot.files.get(path)
        if path in known and known[path].blob == new:
            return known[path]
        keys = change_keys(self._snapshot, path, old, new, committed=False)
        return _Edit(new, frozenset(keys))
