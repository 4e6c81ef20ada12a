"""Knowing a memory again after its heading is reworded or its file renamed."""

import zlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from .fields import digest
from .model import Memory

K = TypeVar("K")

_SKETCH_SIZE = 16
_SMALLEST_SKETCH = 6


class Identity(NamedTuple):
    """Plain strings, so that it can be stored: `Identity(*json.loads(json.dumps(identity)))`."""

    # Blank for a store's memory, which has an id of its own.
    file: str
    # That id, or a digest of a section's heading path.
    place: str
    wording: str
    # A sample of its phrases, to recognise a body that was also edited.
    sketch: str


def identity_of(memory: Memory) -> Identity:
    return _outline(memory)._replace(sketch=" ".join(_sketch(memory)))


def reidentify(known: Mapping[K, Identity], memories: Sequence[Memory]) -> dict[K, Memory]:
    """The memory that each identity is now: by heading path, then by body.

    Those that are gone, or could be either of two memories, are left out.
    """
    if not known:
        return {}
    lost = set(known.values())
    homes = {identity.file or identity.place for identity in lost}
    outlines = [(_outline(m), m) for m in memories if m.file in homes or m.id in homes]
    found = _pair(lost, outlines, lambda i: (i.file, i.place, i.wording), take_first=True)
    found |= _pair(lost - found.keys(), outlines, lambda i: (i.file, i.place))
    if len(found) < len(lost):
        found = _with_moved(lost, found, memories)
    return {key: found[identity] for key, identity in known.items() if identity in found}


def _with_moved(
    lost: set[Identity], found: dict[Identity, Memory], memories: Sequence[Memory]
) -> dict[Identity, Memory]:
    # A memory that is still in its own place is not another's new form.
    taken = {memory.id for memory in found.values()}
    free = [(_outline(memory), memory) for memory in memories if memory.id not in taken]
    found |= _pair(lost - found.keys(), free, lambda i: (i.file, i.wording))
    found |= _pair(lost - found.keys(), free, lambda i: (bool(i.file), i.wording))
    if edited := {i for i in lost - found.keys() if len(i.sketch.split()) >= _SMALLEST_SKETCH}:
        files = {memory.file for memory in memories}
        found |= _pair_by_sketch(edited, [memory for _, memory in free], files)
    return found


def find_again(memory: Memory, memories: Sequence[Memory]) -> Memory | None:
    return reidentify({0: identity_of(memory)}, memories).get(0)


def _outline(memory: Memory) -> Identity:
    if not memory.is_section:
        return Identity("", memory.id, memory.wording, "")
    headings = [heading.casefold() for heading in memory.headings]
    return Identity(memory.file, digest(headings), memory.wording, "")


def _pair(
    lost: set[Identity],
    memories: list[tuple[Identity, Memory]],
    test: Callable[[Identity], Hashable],
    take_first: bool = False,
) -> dict[Identity, Memory]:
    alike: dict[Hashable, list[Memory]] = {}
    for outline, memory in memories if lost else ():
        alike.setdefault(test(outline), []).append(memory)
    fits = {identity: alike.get(test(identity), []) for identity in lost}
    return {i: same[0] for i, same in fits.items() if len(same) == 1 or (same and take_first)}


def _pair_by_sketch(
    lost: set[Identity], memories: list[Memory], files: set[str]
) -> dict[Identity, Memory]:
    # While its file is there, a section that changed this much is looked for only in it.
    nearby = {identity.file for identity in lost}
    holders: dict[str, list[Memory]] = {}
    for memory in memories:
        if memory.is_section and (memory.file in nearby or nearby - files):
            for phrase in _sketch(memory):
                holders.setdefault(phrase, []).append(memory)
    found: dict[Identity, Memory] = {}
    for identity in lost:
        phrases = identity.sketch.split()
        votes: dict[str, list[Memory]] = {}
        for memory in (memory for phrase in phrases for memory in holders.get(phrase, ())):
            if memory.file == identity.file or identity.file not in files:
                votes.setdefault(memory.id, []).append(memory)
        likely = [same[0] for same in votes.values() if 2 * len(same) > len(phrases)]
        if len(likely) == 1:
            found[identity] = likely[0]
    return found


def _sketch(memory: Memory) -> list[str]:
    if not memory.is_section:
        return []
    words = (memory.body.partition("\n")[2] if memory.headings else memory.body).split()
    pairs = {f"{a} {b}".encode(errors="replace") for a, b in pairwise(words)}
    return [f"{checksum:08x}" for checksum in sorted(map(zlib.crc32, pairs))[:_SKETCH_SIZE]]
