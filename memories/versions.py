"""A memory's earlier versions: those in git, and those saved here between commits."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from ..codebase.history import Commit
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot
from .catalog import Catalog
from .documents import as_document
from .fields import digest
from .model import Memory
from .past import past_forms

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
    placed = [*_committed(catalog, memory), *_drafts(catalog.snapshot, memory)]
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


def _committed(catalog: Catalog, memory: Memory) -> Iterator[tuple[float, Version]]:
    defaults = catalog.settings.fields_for(memory.file)
    for position, then in past_forms(catalog.snapshot, memory, defaults):
        if commit := catalog.snapshot.history.commit(position):
            version = Version(then.version, commit, as_document(then), commit.author, commit.day)
            yield position, version
