"""Kept results, and which of them looked at a given thing.

Both stay packed, so that a run pays for the results that a change reaches and not for all.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .cache import freeze, thaw

# The index is built again once this share of it has been added since the last time.
_UNORDERED_SHARE = 1 / 16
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
    # Pairs of a cause and the id of a result that has or once had it.
    causes: bytes = b""
    effects: bytes = b""
    # So many of the first pairs are in order.
    ordered: int = 0


def as_cause(result: int) -> int:
    return result & _CHECKSUM_BITS


class Ledger:
    """Results go by 64-bit ids."""

    def __init__(self, packed: Packed) -> None:
        self.entries, self._ordered = packed.entries, packed.ordered
        self._causes, self._effects = array("I", packed.causes), array("Q", packed.effects)
        self._later: defaultdict[int, list[int]] = defaultdict(list)
        for index in range(self._ordered, len(self._causes)):
            self._later[self._causes[index]].append(self._effects[index])

    def __contains__(self, result: int) -> bool:
        return result in self.entries

    def __getitem__(self, result: int) -> Entry:
        name, value, keys, sources = thaw(self.entries[result])
        return Entry(name, value, array("I", keys), array("Q", sources))

    def put(self, result: int, entry: Entry, earlier: Entry | None) -> None:
        plain = (entry.name, entry.value, entry.keys.tobytes(), entry.sources.tobytes())
        self.entries[result] = freeze(plain)
        self._index(result, entry.causes - earlier.causes if earlier else entry.causes)

    def pop(self, result: int) -> Entry:
        entry = self[result]
        del self.entries[result]
        return entry

    def adopt(self, entries: dict[int, bytes]) -> None:
        for result in entries.keys() - self.entries.keys():
            self.entries[result] = entries[result]
            self._index(result, self[result].causes)

    def reached_by(self, causes: Iterable[int]) -> set[int]:
        """At least the results that had one of these causes when the ledger was opened."""
        found: set[int] = set()
        for cause in causes:
            start = bisect_left(self._causes, cause, hi=self._ordered)
            end = bisect_right(self._causes, cause, start, self._ordered)
            found.update(self._effects[start:end], self._later.get(cause, ()))
        return found & self.entries.keys()

    def pack(self, wanted: Iterable[int] | None) -> Packed:
        """Now and then, the results that `wanted` does not rest on are dropped."""
        if len(self._causes) - self._ordered > len(self._causes) * _UNORDERED_SHARE:
            self._rebuild(list(self.entries if wanted is None else wanted))
        return Packed(self.entries, self._causes.tobytes(), self._effects.tobytes(), self._ordered)

    def _index(self, result: int, causes: set[int]) -> None:
        self._causes.extend(causes)
        self._effects.extend([result] * len(causes))

    def _rebuild(self, wanted: list[int]) -> None:
        kept: dict[int, bytes] = {}
        del self._causes[:], self._effects[:]
        while wanted:
            if (result := wanted.pop()) not in kept:
                kept[result], entry = self.entries[result], self[result]
                self._index(result, entry.causes)
                wanted += entry.sources
        order = sorted(range(len(self._causes)), key=self._causes.__getitem__)
        self._causes = array("I", map(self._causes.__getitem__, order))
        self._effects = array("Q", map(self._effects.__getitem__, order))
        self.entries, self._ordered = kept, len(order)
