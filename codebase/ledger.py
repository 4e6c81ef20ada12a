"""Kept results, and which of them looked at a given thing.

Both stay packed, so that a run pays for the results that a change reaches and not for all.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .cache import freeze, thaw

_AMENDED_SHARE = 1 / 4
_CHECKSUM_BITS = 0xFFFFFFFF


class Entry(NamedTuple):
    # Both frozen, so that neither loads any module until it is wanted.
    name: bytes
    value: bytes
    # The checksums of the keys that it looked at.
    keys: "array[int]"
    # The ids of the results that it used, in the order of use.
    sources: "array[int]"

    @property
    def causes(self) -> set[int]:
        return {*self.keys, *map(as_cause, self.sources)}


class Packed(NamedTuple):
    entries: dict[int, bytes]
    # Pairs of a cause and the id of a result that has or once had it, in order.
    causes: bytes = b""
    effects: bytes = b""


class Amendments(NamedTuple):
    """What has changed since the packing, which is all that most runs have to write."""

    # Empty for a result that was dropped.
    entries: dict[int, bytes]
    effects: dict[int, list[int]]


def as_cause(result: int) -> int:
    return result & _CHECKSUM_BITS


class Ledger:
    """Results go by 64-bit ids."""

    def __init__(self, packed: Packed, amendments: Amendments) -> None:
        self.entries, self.amendments = dict(packed.entries), amendments
        self._causes, self._effects = (
            memoryview(packed.causes).cast("I"),
            memoryview(packed.effects).cast("Q"),
        )
        for result, entry in amendments.entries.items():
            self.entries[result] = entry
            if not entry:
                del self.entries[result]

    def __contains__(self, result: int) -> bool:
        return result in self.entries

    def __getitem__(self, result: int) -> Entry:
        name, value, keys, sources = thaw(self.entries[result])
        return Entry(name, value, array("I", keys), array("Q", sources))

    def put(self, result: int, entry: Entry, earlier: Entry | None) -> None:
        plain = (entry.name, entry.value, entry.keys.tobytes(), entry.sources.tobytes())
        self.entries[result] = self.amendments.entries[result] = freeze(plain)
        # With nothing packed, a packing is due, and indexes them all.
        if self._causes:
            for cause in entry.causes - earlier.causes if earlier else entry.causes:
                self.amendments.effects.setdefault(cause, []).append(result)

    def pop(self, result: int) -> Entry:
        entry = self[result]
        del self.entries[result]
        self.amendments.entries[result] = b""
        return entry

    def adopt(self, entries: dict[int, bytes]) -> None:
        """Only while nothing is packed."""
        self.entries = entries | self.entries

    def reached_by(self, causes: Iterable[int]) -> set[int]:
        """At least the results that had one of these causes when the ledger was opened."""
        found: set[int] = set()
        for cause in causes:
            start = bisect_left(self._causes, cause)
            end = bisect_right(self._causes, cause, start)
            found.update(self._effects[start:end], self.amendments.effects.get(cause, ()))
        return {result for result in found if result in self.entries}

    @property
    def needs_packing(self) -> bool:
        entries, effects = self.amendments
        return (
            not self._causes
            or len(entries) > len(self.entries) * _AMENDED_SHARE
            or sum(map(len, effects.values())) > len(self._causes) * _AMENDED_SHARE
        )

    def pack(self, wanted: Iterable[int] | None) -> Packed:
        """The results that `wanted` does not rest on are dropped."""
        pending = list(self.entries if wanted is None else wanted)
        kept: dict[int, bytes] = {}
        effects: defaultdict[int, list[int]] = defaultdict(list)
        while pending:
            if (result := pending.pop()) not in kept:
                kept[result], entry = self.entries[result], self[result]
                for cause in entry.causes:
                    effects[cause].append(result)
                pending += entry.sources
        causes, results = array("I"), array("Q")
        for cause in sorted(effects):
            causes.extend([cause] * len(effects[cause]))
            results.extend(effects[cause])
        return Packed(kept, causes.tobytes(), results.tobytes())
