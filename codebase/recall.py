"""Results of an earlier run, kept for as long as nothing that they looked at has changed.

A result lists what it looked at as keys:

    file:PATH     that file, now or in the past
    under:FOLDER  any file below that folder, now or in the past
    name:NAME     whether a file or folder of that name exists, anywhere
    in:FOLDER     which files exist below that folder
    match:REGEX   which paths match
    word:WORD     which code has that word, or once lost it
    piece:TEXT    which words of the code have that text in them
    uncommitted   the set of uncommitted changes

Any other key is one of the caller's `inputs`.
"""

import os
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from .errors import Unreadable
from .filetypes import is_code
from .snapshot import Snapshot, ancestors
from .words import words_in

T = TypeVar("T")

# A daemon, a working tree and a merge base each keep a run of their own.
_SLOTS = 4
# Beyond this many changes, starting again is as quick as working out what they touched.
_MAX_CHANGES = 2000


class _Edit(NamedTuple):
    blob: str | None
    keys: frozenset[str]


class _Result(NamedTuple):
    value: Any
    # Stays the same when the value is worked out again and comes out equal.
    revision: bytes
    keys: frozenset[str]
    # The other results that it was made from, each with its revision then.
    sources: dict[str, bytes]


class _Run(NamedTuple):
    version: str
    commit: str
    edits: dict[str, _Edit]
    inputs: dict[str, str]
    results: dict[str, _Result]


class Recall:
    def __init__(self, snapshot: Snapshot, version: str, inputs: dict[str, str]) -> None:
        self._snapshot = snapshot
        self._inputs = inputs
        self._cache = snapshot.repository.cache
        self._version = version + snapshot.repository.boundary
        self._under_way: list[tuple[set[str], dict[str, bytes]]] = [(set(), {})]
        self._commits: list[str] = self._cache.get("runs") or [""] * _SLOTS
        earlier = self._earlier_run()
        same_commit = earlier.edits if earlier and earlier.commit == snapshot.commit else {}
        self._edits = {path: self._edit(path, same_commit) for path in snapshot.uncommitted}
        self._earlier = earlier.results if earlier else {}
        self._results = self._untouched(earlier) if earlier else {}
        self._changed = not earlier or earlier[1:4] != (snapshot.commit, self._edits, inputs)
        self._used: set[str] = set()
        self._sound: set[str] = set() if self._changed else set(self._results)

    def note(self, *keys: str) -> None:
        self._under_way[-1][0].update(keys)

    def result(self, name: str, compute: Callable[[], T]) -> T:
        """The result called `name`. Whatever is being computed around it depends on it."""
        if not self._is_sound(name):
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
            revision = earlier.revision if earlier and earlier.value == value else os.urandom(8)
            self._results[name] = _Result(value, revision, frozenset(keys), sources)
            self._sound.add(name)
            self._changed = True
        self._used.add(name)
        self._under_way[-1][1][name] = self._results[name].revision
        return self._results[name].value

    def save(self, drop_unused: str | None) -> None:
        """Keep the results, but for the unused ones whose names start with `drop_unused`."""
        if not self._changed:
            return
        results = {
            name: result
            for name, result in self._results.items()
            if self._is_sound(name)
            if name in self._used or not (drop_unused and name.startswith(drop_unused))
        }
        commit, commits = self._snapshot.commit, self._commits
        if commit not in commits:
            turn: int = self._cache.get("next run") or 0
            commits[turn] = commit
            self._cache.put("runs", commits)
            self._cache.put("next run", (turn + 1) % _SLOTS)
        run = _Run(self._version, commit, self._edits, self._inputs, results)
        self._cache.put(f"run {commits.index(commit)}", run)

    def _is_sound(self, name: str) -> bool:
        """A touched source counts again once it has been worked out anew, to the same value."""
        if name not in self._sound and name in self._results:
            sources = self._results[name].sources.items()
            if all(self._is_sound(n) and self._results[n].revision == was for n, was in sources):
                self._sound.add(name)
        return name in self._sound

    def _earlier_run(self) -> _Run | None:
        """The run at this commit, else the one at its nearest first-parent ancestor."""
        commit: str | None = self._snapshot.commit
        if commit not in self._commits:
            places = ((self._snapshot.history.position_of(c), c) for c in self._commits if c)
            commit = max(((at, c) for at, c in places if at is not None), default=(0, None))[1]
        run: _Run | None = self._cache.get(f"run {self._commits.index(commit)}") if commit else None
        return run if run and run[:2] == (self._version, commit) else None

    def _untouched(self, run: _Run) -> dict[str, _Result]:
        touched = {key for key, _ in run.inputs.items() ^ self._inputs.items()}
        moved_on = run.commit != self._snapshot.commit
        for path in run.edits.keys() | self._edits.keys():
            pair = (run.edits.get(path), self._edits.get(path))
            if moved_on or pair[0] != pair[1]:
                touched.update(*(edit.keys for edit in pair if edit), ["uncommitted"])
        if moved_on:
            history = self._snapshot.history
            first = (history.position_of(run.commit) or 0) + 1
            count = 0
            for position in range(first, history.tip + 1):
                for _, path, old, new in history.changes_at(position):
                    count += 1
                    if count > _MAX_CHANGES:
                        return {}
                    touched |= self._keys(path, old, new, set[bytes].union)
        touched |= _patterns_touched(touched, (kept.keys for kept in run.results.values()))
        return {name: kept for name, kept in run.results.items() if touched.isdisjoint(kept.keys)}

    def _edit(self, path: str, known: dict[str, _Edit]) -> _Edit:
        old, new = self._snapshot.uncommitted[path], self._snapshot.files.get(path)
        if path in known and known[path].blob == new:
            return known[path]
        return _Edit(new, frozenset(self._keys(path, old, new, set[bytes].symmetric_difference)))

    def _keys(
        self,
        path: str,
        old: str | None,
        new: str | None,
        lines_that_count: Callable[[set[bytes], set[bytes]], set[bytes]],
    ) -> set[str]:
        folders = ["", *ancestors(path)]
        keys = {f"file:{path}", *(f"under:{folder}" for folder in folders)}
        if not (old and new):
            keys |= {f"name:{name}" for name in path.split("/")} | {f"path:{path}"}
            keys |= {f"in:{folder}" for folder in folders}
        if is_code(path):
            lines = lines_that_count(*map(self._snapshot.distinct_lines, (old, new)))
            keys |= word_keys(b" ".join(lines))
        return keys


def word_keys(content: bytes) -> set[str]:
    return {"word:" + word.decode("latin-1") for word in words_in(content)}


def _patterns_touched(touched: set[str], looked_at: Iterable[frozenset[str]]) -> set[str]:
    if not touched:
        return set()
    paths = [key.removeprefix("path:") for key in touched if key.startswith("path:")]
    words = " ".join(key for key in touched if key.startswith("word:"))

    def is_touched(key: str) -> bool:
        kind, _, pattern = key.partition(":")
        if kind == "match":
            return bool(paths) and any(map(re.compile(pattern).search, paths))
        return kind == "piece" and pattern in words

    return set(filter(is_touched, set[str]().union(*looked_at)))
