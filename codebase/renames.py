"""Pairing a deleted file with an added one, for commits and uncommitted changes alike."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .errors import Unreadable
from .filetypes import suffix_of

if TYPE_CHECKING:
    from .snapshot import Snapshot

# git's own threshold for a rename.
_ENOUGH = 0.5
_MAX_COMPARED = 40


def best_match(snapshot: "Snapshot", path: str, blob: str, others: Mapping[str, str]) -> str | None:
    """The one of `others` (path to blob) that is the same file as `path`, if any clearly is."""
    name = path.rpartition("/")[2]
    parts = set(path.split("/"))

    def nearness(other: str) -> tuple[bool, bool, int]:
        same_name = other.rpartition("/")[2] == name
        return others[other] == blob, same_name, len(parts.intersection(other.split("/")))

    related = [o for o in others if others[o] == blob or suffix_of(o) == suffix_of(path)]
    ranked = sorted(related, key=nearness, reverse=True)[:_MAX_COMPARED]
    if not ranked:
        return None
    own = _lines(snapshot, blob)
    if not own:
        # Empty files are all alike, so only the name can pair them.
        return ranked[0] if all(nearness(ranked[0])[:2]) else None
    if others[ranked[0]] == blob:
        return ranked[0]
    scores = {other: _shared(own, _lines(snapshot, others[other])) for other in ranked}
    best = max(ranked, key=scores.__getitem__)
    return best if scores[best] >= _ENOUGH else None


def _lines(snapshot: "Snapshot", blob: str) -> Counter[bytes]:
    try:
        return Counter(filter(None, map(bytes.strip, snapshot.blob(blob).splitlines())))
    except Unreadable:
        return Counter()


def _shared(left: Counter[bytes], right: Counter[bytes]) -> float:
    def size(lines: Counter[bytes]) -> int:
        return sum(len(line) * count for line, count in lines.items())

    return size(left & right) / max(size(left), size(right))
