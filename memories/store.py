"""Changes to the working tree's memories. Each reads, plans and writes under one lock."""

import os
import re
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any

from ..codebase.errors import MemvetError, Refused
from ..codebase.repository import Repository
from .catalog import Catalog, expect
from .changes import NO_FIELDS
from .creation import StoreName, plan_add, refuse_duplicate
from .edits import plan_edit, plan_removal
from .model import Author, Memory, Plan, Relation
from .stamps import stamp_days
from .versions import forget_drafts, keep_draft
from .writer import apply_plan, refuse_ignored, write_lock

_LABEL = re.compile(r"[a-z][a-z0-9_-]{0,39}")


@contextmanager
def locked_catalog(repository: Repository) -> Generator[Catalog]:
    """The working tree, which no other memvet changes until the block ends."""
    with write_lock(repository):
        yield Catalog(repository.working_tree())


def git_author(repository: Repository) -> Author:
    name = os.environ.get("GIT_AUTHOR_NAME")
    name = name or repository.git.line("config", "--get", "user.name", ok=(0, 1))
    return Author(" ".join(name.split()) or os.environ.get("USER") or "unknown")


def add_memory(
    repository: Repository,
    fields: Mapping[str, Any],
    *,
    by: Author,
    today: date,
    key: str | None = None,
    store: StoreName | None = None,
    allow_duplicate: bool = False,
) -> Memory:
    with locked_catalog(repository) as catalog:
        name, plan = plan_add(
            catalog,
            fields,
            by=by,
            today=today,
            key=key,
            store=store,
            allow_duplicate=allow_duplicate,
        )
        added = next((m for m in catalog.after(plan).memories if m.id == name), None)
        if added is None:
            raise Refused(f"the settings exclude {min(plan)}, so it would never be read")
        save(catalog, plan)
        keep_draft(catalog.snapshot, added, by.name, today)
        return added


def edit_memory(
    repository: Repository,
    name: str,
    fields: Mapping[str, Any] = NO_FIELDS,
    *,
    by: Author,
    today: date,
    text: str | None = None,
    expect_version: str | None = None,
    allow_duplicate: bool = False,
) -> Memory:
    with locked_catalog(repository) as catalog:
        memory = catalog.find(name)
        expect(memory, expect_version)
        plan = plan_edit(catalog.snapshot, memory, text, fields, by=by, today=today)
        if not plan:
            return memory
        edited = catalog.after(plan).revised(memory)
        if edited is None:
            raise Refused(f"nothing would be left of {memory.id}; to remove it, purge it")
        if not allow_duplicate and _may_collide(memory, edited):
            refuse_duplicate(catalog, edited)
        keep_draft(catalog.snapshot, memory, memory.editor, None)
        save(catalog, plan)
        keep_draft(catalog.snapshot, edited, by.name, today)
        return edited


def link_memories(
    repository: Repository,
    name: str,
    target: str,
    label: str = "related",
    *,
    by: Author,
    today: date,
    remove: bool = False,
) -> Memory:
    if not _LABEL.fullmatch(label):
        raise MemvetError(f"{label!r} cannot be a label; use one word, like related or depends_on")
    with locked_catalog(repository) as catalog:
        memory = catalog.find(name)
        # A relation to a memory that is gone can still be removed.
        known = remove and Relation(label, target) in memory.relations
        other = None if known else catalog.find(target)
        if other and other.id == memory.id:
            raise Refused("a memory cannot be linked to itself")
        names = (other.id, other.key) if other else (target,)
        rest = tuple(r for r in memory.relations if r.label != label or r.target not in names)
        if remove == (rest == memory.relations):
            return memory
        relations = (*rest, Relation(label, other.id)) if other and not remove else rest
        return edit_memory(repository, memory.id, {"relations": relations}, by=by, today=today)


def delete_memory(
    repository: Repository, name: str, *, by: Author, today: date, expect_version: str | None = None
) -> Memory:
    with locked_catalog(repository) as catalog:
        memory = catalog.find(name)
        if memory.is_section:
            raise Refused(
                f"{memory.id} is a section of {memory.file}, which assistants read whole, so it "
                "cannot be put aside; `purge` removes its text"
            )
        fields = {"status": "archived"}
        return edit_memory(
            repository, memory.id, fields, by=by, today=today, expect_version=expect_version
        )


def restore_memory(
    repository: Repository, name: str, *, by: Author, today: date, allow_duplicate: bool = False
) -> Memory:
    fields = {"status": "active"}
    return edit_memory(
        repository, name, fields, by=by, today=today, allow_duplicate=allow_duplicate
    )


def purge_memory(repository: Repository, name: str, expect_version: str | None = None) -> Memory:
    """Remove its files, stamps and local versions. What was committed stays in git's history."""
    with locked_catalog(repository) as catalog:
        memory = catalog.find(name)
        expect(memory, expect_version)
        stamps = dict.fromkeys(stamp_days(catalog.snapshot, memory))
        apply_plan(catalog.snapshot, plan_removal(catalog.snapshot, memory) | stamps)
        forget_drafts(repository, memory)
        return memory


def save(catalog: Catalog, plan: Plan) -> None:
    refuse_ignored(catalog.snapshot, plan)
    apply_plan(catalog.snapshot, plan)


def _may_collide(before: Memory, after: Memory) -> bool:
    moved = (before.title, before.scope[:2]) != (after.title, after.scope[:2])
    return not after.retired and not after.is_section and (moved or before.retired)
