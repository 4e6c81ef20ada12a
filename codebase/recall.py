"""Results of an earlier run, kept for as long as nothing that they looked at has changed."""

import hashlib
from array import array
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from .cache import freeze, thaw
from .errors import Unreadable
from .ledger import Amendments, Entry, Ledger, Packed, as_cause
from .runs import Edit, Run, Runs
from .snapshot import Snapshot
from .touches import PATTERN_KINDS, change_keys, checksums, patterns_touched

T = TypeVar("T")

# Beyond this many changes, starting again is as quick as working out what they touched.
_MAX_CHANGES = 2000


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
        self.version = version + snapshot.repository.boundary
        self._runs = Runs(snapshot)
        earlier = self._runs.nearest(self.version)
        same_commit = earlier.edits if earlier and earlier.commit == snapshot.commit else {}
        self._edits = {path: self._edit(path, same_commit) for path in snapshot.uncommitted}
        self._changed = not earlier or earlier[1:4] != (snapshot.commit, self._edits, inputs)
        self._patterns = earlier.patterns if earlier else set[str]()
        self._ledger = Ledger(Packed({}), Amendments({}, {}))
        # Results that a change has put out of date, and those that rest on one of them.
        self._outdated: dict[int, Entry] = {}
        self._doubtful: set[int] = set()
        # Those that were worked out again and came out otherwise.
        self._altered: set[int] = set()
        self._values: dict[Hashable, tuple[int, Any]] = {}
        self._under_way: list[tuple[set[str], dict[int, None]]] = [(set(), {})]
        touched = self._touched_since(earlier) if earlier else None
        if touched is not None and (ledger := self._runs.results()):
            self._ledger = ledger
            self._set_aside(checksums(touched | patterns_touched(touched, self._patterns)))
        self.is_first_run = not (self._ledger.entries or self._outdated)

    def note(self, *keys: str) -> None:
        self._under_way[-1][0].update(keys)

    def result(self, name: Hashable, compute: Callable[[], T]) -> T:
        """The result called `name`. Whatever is being computed around it depends on it."""
        if name not in self._values:
            result = int.from_bytes(hashlib.sha1(ascii(name).encode()).digest()[:8])
            sound = self._is_sound(result, may_redo=True)
            value = thaw(self._ledger[result].value) if sound else self._work(result, name, compute)
            self._values[name] = (result, value)
        result, value = self._values[name]
        self._under_way[-1][1][result] = None
        return value

    def exported(self) -> tuple[dict[int, bytes], set[str]]:
        return self._ledger.entries, self._patterns

    def adopt(self, entries: dict[int, bytes], patterns: set[str]) -> None:
        """Take in what another process `exported`. Both must have started with no results."""
        self._ledger.adopt(entries)
        self._changed = True
        self._patterns |= patterns

    def save(self, drop_unused: bool) -> None:
        """With `drop_unused`, only the results that this run rests on need be kept."""
        if not self._changed:
            return
        for result in list(self._doubtful):
            self._is_sound(result, may_redo=False)
        ledger, wanted = self._ledger, self._under_way[0][1] if drop_unused else None
        run = Run(self.version, self._snapshot.commit, self._edits, self._inputs, self._patterns)
        self._runs.save(run, ledger.pack(wanted) if ledger.needs_packing else ledger.amendments)

    def _work(self, result: int, name: Hashable, compute: Callable[[], T]) -> T:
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
        earlier = self._outdated.pop(result, None)
        if not earlier or thaw(earlier.value) != value:
            self._altered.add(result)
        entry = Entry(freeze(name), freeze(value), array("I", checksums(keys)), array("Q", sources))
        self._ledger.put(result, entry, earlier)
        self._patterns.update(key for key in keys if key.startswith(PATTERN_KINDS))
        self._changed = True
        return value

    def _set_aside(self, touched: set[int]) -> None:
        for result in self._ledger.reached_by(touched):
            if not touched.isdisjoint(self._ledger[result].keys):
                self._outdated[result] = self._ledger.pop(result)
        reached = set(self._outdated)
        while reached := self._ledger.reached_by(map(as_cause, reached)) - self._doubtful:
            self._doubtful |= reached

    def _is_sound(self, result: int, may_redo: bool) -> bool:
        if result in self._doubtful:
            for source in self._ledger[result].sources:
                if not self._is_sound(source, may_redo) and may_redo:
                    self._redo_aside(source)
                if source not in self._ledger or source in self._altered:
                    self._outdated[result] = self._ledger.pop(result)
                    break
            self._doubtful.discard(result)
        return result in self._ledger

    def _redo_aside(self, result: int) -> None:
        """Without making it a source of whatever is under way."""
        self._under_way.append((set(), {}))
        try:
            self._redo(thaw(self._outdated[result].name))
        except Unreadable:
            pass
        finally:
            self._under_way.pop()

    def _touched_since(self, run: Run) -> set[str] | None:
        if not self._changed:
            return set()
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

    def _edit(self, path: str, known: dict[str, Edit]) -> Edit:
        old, new = self._snapshot.uncommitted[path], self._snapshot.files.get(path)
        if path in known and known[path].blob == new:
            return known[path]
        keys = change_keys(self._snapshot, path, old, new, committed=False)
        return Edit(new, frozenset(keys))
