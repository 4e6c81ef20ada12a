"""A memory's earlier versions: those in git, and those saved here between commits."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from ..codebase.errors import MemvetError
from ..codebase.history import Commit
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot
from .catalog import Catalog
from .documents import as_document
from .fields import digest
from .formats.doctrine import read_doctrine
from .formats.doctrine_edits import toml_file
from .formats.instructions import read_instructions
from .formats.locations import Location
from .formats.native import read_native
from .identity import find_again
from .model import Memory
from .parsing import checked_text

FORMAT = 1


class Version(NamedTuple):
    version: str
    # None for a version that is not committed, or never was.
    commit: Commit | None
    text: str
    editor: str | None
    day: date | None


def versions(catalog: Catalog, memory: Memory) -> list[Version]:
    """Newest first."""
    present = Version(memory.version, None, as_document(memory), memory.editor, None)
    if memory.is_outside:
        return [present]
    placed = [*_in_history(catalog, memory), *_drafts(catalog.snapshot, memory)]
    found: list[Version] = []
    for version in [*(v for _, v in sorted(placed, key=lambda pair: pair[0])), present]:
        if not found or found[-1].version != version.version:
            found.append(version)
        elif version.commit and not found[-1].commit:
            found[-1] = version
    return found[::-1]


def credited(catalog: Catalog, memory: Memory) -> Memory:
    """With the author and last editor from history, where its files name none."""
    names = [] if memory.author else [v.editor for v in versions(catalog, memory) if v.editor]
    return memory._replace(author=names[-1], editor=names[0]) if names else memory


def keep_draft(snapshot: Snapshot, memory: Memory, editor: str | None, day: date | None) -> None:
    """git knows only what is committed, and an edit over an edit would leave no trace."""
    record = {
        "format": FORMAT,
        "after": snapshot.commit,
        "version": memory.version,
        "text": as_document(memory),
        "editor": editor,
        "day": day and day.isoformat(),
    }
    path = _journal(snapshot.repository, memory)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a", encoding="ascii") as file:
        file.write("\n" + json.dumps(record))


def forget_drafts(repository: Repository, memory: Memory) -> None:
    with suppress(FileNotFoundError):
        os.remove(_journal(repository, memory))


def _journal(repository: Repository, memory: Memory) -> str:
    return os.path.join(repository.state_dir, "versions", f"{digest(memory.id)}.jsonl")


def _drafts(snapshot: Snapshot, memory: Memory) -> Iterator[tuple[float, Version]]:
    with suppress(FileNotFoundError), open(_journal(snapshot.repository, memory), "rb") as file:
        for line in file:
            # A line that a kill cut short is passed over.
            with suppress(ValueError, LookupError, TypeError):
                record = json.loads(line)
                position = snapshot.history.position_of(record["after"])
                day = record["day"] and date.fromisoformat(record["day"])
                if position is not None and record["format"] == FORMAT:
                    version = Version(
                        record["version"], None, record["text"], record["editor"], day
                    )
                    yield position + 0.5, version


def _in_history(catalog: Catalog, memory: Memory) -> Iterator[tuple[float, Version]]:
    history = catalog.snapshot.history
    files = [memory.file, *([toml_file(memory)] if memory.source == "doctrine" else [])]
    changes = [history.versions(file) for file in files]
    positions = sorted({change.position for listed in changes for change in listed}, reverse=True)
    then = memory
    for position in positions:
        blobs = [
            next((c.new for c in listed[::-1] if c.position <= position), None)
            for listed in changes
        ]
        try:
            texts = [checked_text(catalog.snapshot.blob(blob)) if blob else "" for blob in blobs]
            earlier = _read(catalog, then, texts)
        except MemvetError:
            continue
        if earlier is None:
            return
        then = earlier
        if commit := history.commit(position):
            yield (
                position,
                Version(then.version, commit, as_document(then), commit.author, commit.day),
            )


def _read(catalog: Catalog, memory: Memory, texts: list[str]) -> Memory | None:
    defaults = catalog.settings.fields_for(memory.file)
    if memory.source == "doctrine":
        return read_doctrine(toml_file(memory), texts[1], texts[0], defaults).memories[0]
    if memory.source == "memvet":
        return read_native(memory.file, texts[0], defaults)
    location = Location("decision" if memory.source == "decision" else "notes", memory.folder, {})
    return find_again(memory, read_instructions(memory.file, texts[0], location).memories)
