"""Where in the cache the last few runs are kept.

Each is a small record that amends some packed results. Runs share those, and seldom write them.
"""

import os
from typing import NamedTuple

from .ledger import Amendments, Ledger, Packed
from .snapshot import Snapshot

# A daemon, a working tree and a merge base each keep a run of their own.
_SLOTS = 4


class Edit(NamedTuple):
    blob: str | None
    keys: frozenset[str]


class Run(NamedTuple):
    version: str
    commit: str
    edits: dict[str, Edit]
    inputs: dict[str, str]
    patterns: set[str]


class _Packing(NamedTuple):
    slot: int
    # Random. Two runs at once may choose the same slot.
    mark: bytes


# What this process read or wrote last, so that a server need not thaw it for each request.
_LATEST: dict[_Packing, Packed] = {}


class Runs:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cache = snapshot.repository.cache
        self._commits: list[str] = self._cache.get("runs") or [""] * _SLOTS
        self._packing, self._amendments = _Packing(0, b""), Amendments({}, {})

    def nearest(self, version: str) -> Run | None:
        """The run at this commit, else the one at its nearest first-parent ancestor."""
        commit: str | None = self._snapshot.commit
        if commit not in self._commits:
            places = ((self._snapshot.history.position_of(c), c) for c in self._commits if c)
            commit = max(((at, c) for at, c in places if at is not None), default=(0, None))[1]
        stored = self._cache.get(f"run {self._commits.index(commit)}") if commit else None
        if not stored or stored[0][:2] != (version, commit):
            return None
        run, self._packing, self._amendments = stored
        return run

    def results(self) -> Ledger | None:
        """Of the `nearest` run, unless they have been written over."""
        packing = self._packing
        if not (packed := _LATEST.get(packing)):
            found, packed = self._cache.get(f"results {packing.slot}") or (None, None)
            if found != packing or not packed:
                return None
            _keep(packing, packed)
        return Ledger(packed, self._amendments)

    def save(self, run: Run, results: Packed | Amendments) -> None:
        """Amendments must be to what `results` gave."""
        if run.commit not in self._commits:
            turn: int = self._cache.get("next run") or 0
            self._commits[turn] = run.commit
            self._cache.put("runs", self._commits)
            self._cache.put("next run", (turn + 1) % _SLOTS)
        slot, packing = self._commits.index(run.commit), self._packing
        if isinstance(results, Packed):
            taken = {self._cache.get(f"packing {n}") for n in range(_SLOTS) if n != slot}
            packing = _Packing(min(set(range(_SLOTS)) - taken), os.urandom(8))
            self._cache.put(f"results {packing.slot}", (packing, results))
            _keep(packing, results)
            results = Amendments({}, {})
        self._cache.put(f"packing {slot}", packing.slot)
        self._cache.put(f"run {slot}", (run, packing, results))


def _keep(packing: _Packing, packed: Packed) -> None:
    _LATEST.clear()
    _LATEST[packing] = packed
