"""A memory as git's history has had it."""

from collections.abc import Iterator

from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from .formats.doctrine import read_doctrine
from .formats.doctrine_edits import toml_file
from .formats.instructions import read_instructions
from .formats.locations import Location
from .formats.native import read_native
from .identity import find_again
from .model import Fields, Memory
from .parsing import checked_text


def past_forms(
    snapshot: Snapshot, memory: Memory, defaults: Fields
) -> Iterator[tuple[int, Memory]]:
    """Newest first, each with its position in history. Unreadable ones are passed over."""
    files = [memory.file, *([toml_file(memory)] if memory.source == "doctrine" else [])]
    changes = [snapshot.history.versions(file) for file in files]
    positions = sorted({change.position for listed in changes for change in listed}, reverse=True)
    then = memory
    for position in positions:
        blobs = [
            next((c.new for c in listed[::-1] if c.position <= position), None)
            for listed in changes
        ]
        try:
            texts = [checked_text(snapshot.blob(blob)) if blob else "" for blob in blobs]
            earlier = _read(then, texts, defaults)
        except MemvetError:
            continue
        if earlier is None:
            return
        then = earlier
        yield position, then


def edited_since_review(snapshot: Snapshot, memory: Memory) -> bool:
    """Whether a doctrine memory was worded otherwise when its present review first appeared."""
    wordings: list[str] = []
    for _, then in past_forms(snapshot, memory, {}):
        if _review(then) != _review(memory):
            break
        wordings.append(then.wording)
    return wordings[:1] != wordings[-1:]


def _review(memory: Memory) -> object:
    return memory.stamp and (memory.stamp.day, memory.stamp.commit, memory.verified)


def _read(memory: Memory, texts: list[str], defaults: Fields) -> Memory | None:
    if memory.source == "doctrine":
        return read_doctrine(toml_file(memory), texts[1], texts[0], defaults).memories[0]
    if memory.source == "memvet":
        return read_native(memory.file, texts[0], defaults)
    location = Location("decision" if memory.source == "decision" else "notes", memory.folder, {})
    return find_again(memory, read_instructions(memory.file, texts[0], location).memories)
