"""A snapshot's memories, looked up as people name them."""

import unicodedata
from collections.abc import Sequence

from ..codebase.errors import MemvetError, Refused
from ..codebase.snapshot import Snapshot
from .discovery import load_memories
from .identity import find_again
from .model import Memory, Plan, merged
from .settings import load_settings

# doctrine's own shortest: `mem_` and eight digits.
_SHORTEST_PREFIX = 12


class NoSuchMemory(MemvetError):
    """No memory has that id, key or title."""


class VersionConflict(Refused):
    """The memory changed after the version that an edit was made against."""

    def __init__(self, current: Memory, expected: str) -> None:
        super().__init__(
            f"{current.id} is now at version {current.version}, not {expected}; "
            "read it again and redo the change"
        )
        self.current = current


class Catalog:
    """With `outside`, it also has this machine's Pathrule store and auto memory."""

    def __init__(self, snapshot: Snapshot, outside: bool = False) -> None:
        self.snapshot = snapshot
        self.settings = load_settings(snapshot)
        self.collection = load_memories(snapshot, self.settings)
        if outside:
            from .outside import load_outside

            self.collection = merged([self.collection, load_outside(snapshot.repository)])
        self.memories = self.collection.memories

    def find(self, name: str) -> Memory:
        """By id, key, title or the start of a uid. A live memory hides its retired namesakes."""
        named = self._named(name.strip())
        named = [memory for memory in named if not memory.retired] or named
        if len(named) == 1:
            return named[0]
        if named:
            ids = ", ".join(memory.id for memory in named[:5]) + (", ..." if named[5:] else "")
            raise MemvetError(f"{name!r} names {len(named)} memories; use an id: {ids}")
        for problem in self.collection.problems:
            if name and name in problem.file:
                raise NoSuchMemory(f"{problem.file} cannot be read: {problem.message}")
        raise NoSuchMemory(f"no memory has the id, key or title {name!r}; try searching for it")

    def after(self, plan: Plan) -> "Catalog":
        return Catalog(self.snapshot.with_files(plan))

    def revised(self, memory: Memory) -> Memory | None:
        """What an edit made of `memory`, in the catalog from `after` it."""
        if memory.is_section:
            # Heading and body may both be new, but the edit began on the same line.
            here = [m for m in self.memories if m.file == memory.file and m.line >= memory.line]
            return here[0] if here else find_again(memory, self.memories)
        return next((other for other in self.memories if other.id == memory.id), None)

    def _named(self, name: str) -> Sequence[Memory]:
        title = folded(name)
        is_prefix = name.startswith("mem_") and len(name) >= _SHORTEST_PREFIX
        return (
            [m for m in self.memories if m.id == name]
            or [m for m in self.memories if m.key in (name, f"mem.{name}")]
            or [m for m in self.memories if m.title == name]
            or [m for m in self.memories if title and folded(m.title) == title]
            or [m for m in self.memories if m.file == name or (is_prefix and m.id.startswith(name))]
        )


def expect(memory: Memory, version: str | None) -> None:
    if version is not None and version != memory.version:
        raise VersionConflict(memory, version)


def folded(title: str) -> str:
    """Equal for titles that differ in letter case, width or spacing, in any script."""
    # Turkish has two more forms of "i", which case folding keeps apart.
    text = unicodedata.normalize("NFKC", title).casefold().replace("i\u0307", "i").replace("ı", "i")
    return " ".join(text.split())
