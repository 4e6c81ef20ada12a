"""Changes to a memory, planned as new bytes and never written here.

One plan then serves a working tree, a commit in a bare clone and a trial audit.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any

from ..codebase.errors import MemvetError, Refused
from ..codebase.snapshot import Snapshot
from .changes import NO_FIELDS, changed_fields
from .formats import doctrine_edits as doctrine
from .formats.front_matter import read_front_matter
from .formats.locations import is_named_by_assistants
from .formats.native import as_body, read_native, with_document_fields
from .formats.section_edits import section_text, with_section, without_section
from .model import Author, Fields, Memory, Plan, Stamp
from .rewriting import clean, rewrite
from .stamps import stamp_days, stamp_file
from .writer import content_of

_CLAIMED = {"title", "summary", "body", "paths", "globs", "commands"}


def plan_edit(
    snapshot: Snapshot,
    memory: Memory,
    text: str | None = None,
    fields: Mapping[str, Any] = NO_FIELDS,
    *,
    by: Author,
    today: date,
) -> Plan:
    """`text` replaces `memory.text`, then `fields` are set. Empty if nothing would change."""
    check_writable(memory)
    changes = changed_fields(memory, fields)
    if text is not None and as_body(clean(text)) == as_body(memory.text):
        text = None
    if text is None and not changes:
        return {}
    if memory.source == "doctrine":
        body: Fields = {} if text is None else {"body": as_body(clean(text))}
        return _plan_doctrine(snapshot, memory, body | changes, by, today)
    if memory.source == "memvet":
        new = _native_text(memory, memory.text if text is None else clean(text), changes, by)
    else:
        new = section_text(memory, changes) if text is None else clean(text)
        if text is not None and changes:
            raise Refused(f"{memory.id} is a section: give its new text, or a title and body")
        new = with_section(snapshot.text(memory.file), memory, new)
    return plan_texts(snapshot, {memory.file: new})


def plan_archive(snapshot: Snapshot, memory: Memory, *, by: Author, today: date) -> Plan:
    """A section is removed, because assistants would go on reading one that was only marked."""
    if not memory.is_section:
        return plan_edit(snapshot, memory, fields={"status": "archived"}, by=by, today=today)
    return plan_removal(snapshot, memory)


def plan_removal(snapshot: Snapshot, memory: Memory) -> Plan:
    check_writable(memory)
    if memory.source == "memvet":
        return {memory.file: None}
    if memory.source == "doctrine":
        folder = memory.file.rpartition("/")[0]
        store = folder.rpartition("/")[0]
        link = f"{store}/{memory.key}"
        own = [path for path in snapshot.files if path.startswith(folder + "/")]
        return dict.fromkeys([*own, link] if snapshot.follow(link) == folder else own)
    rest = without_section(snapshot.text(memory.file), memory)
    lines = rest.split("\n")
    is_empty = not "".join(lines[read_front_matter(lines).length :]).strip()
    # Other files link to those names, and import them.
    if is_empty and not is_named_by_assistants(memory.file):
        return {memory.file: None}
    return plan_texts(snapshot, {memory.file: rest})


def plan_stamp(snapshot: Snapshot, memory: Memory, stamp: Stamp) -> Plan:
    if memory.is_outside:
        check_writable(memory)
    plan = stamp_file(snapshot, memory, stamp)
    if memory.source == "doctrine":
        file, day = doctrine.toml_file(memory), stamp.day.isoformat()
        values = dict(zip(doctrine.UNVERIFIED, ("verified", day, stamp.commit or ""), strict=True))
        toml = doctrine.with_values(snapshot.text(file), values | {"updated": day})
        plan |= plan_texts(snapshot, {file: toml})
    return plan


def plan_texts(snapshot: Snapshot, texts: Mapping[str, str]) -> Plan:
    old = {path: content_of(snapshot, path) or b"" for path in texts}
    new = {path: rewrite(old[path], clean(text)) for path, text in texts.items()}
    return {path: content for path, content in new.items() if content != old[path]}


def check_writable(memory: Memory) -> None:
    if not memory.writable:
        raise Refused(f"{memory.file} is generated or owned by another tool; change it there")


def _native_text(memory: Memory, text: str, changes: Fields, by: Author) -> str:
    try:
        had, has = (read_front_matter(t.split("\n")).length for t in (memory.text, text))
        if had and not has:
            raise MemvetError("it lacks the front matter, between two lines of ---")
        new = with_document_fields(text, changes, **_editor(memory, by))
        read_native(memory.file, new, {})
    except MemvetError as error:
        raise Refused(f"the new text of {memory.id} cannot be used: {error}") from error
    return new


def _editor(memory: Memory, by: Author) -> dict[str, str]:
    name = by.name if by.origin == "person" else f"{by.name} (assistant)"
    # Where the files name nobody, git will name the person.
    known = memory.editor == name or (memory.editor is None and by.origin == "person")
    return {} if known else {"editor": name}


def _plan_doctrine(
    snapshot: Snapshot, memory: Memory, changes: Fields, by: Author, today: date
) -> Plan:
    changes = doctrine.with_echoes(memory, changes)
    file = doctrine.toml_file(memory)
    values = doctrine.toml_values(changes) | {"updated": today.isoformat(), **_editor(memory, by)}
    plan: Plan = {}
    if changes.keys() & _CLAIMED and memory.stamp:
        values |= doctrine.UNVERIFIED
        # doctrine's date of review is blanked, and the clock must run on from it.
        if memory.stamp.day not in stamp_days(snapshot, memory).values():
            plan = stamp_file(snapshot, memory, memory.stamp._replace(wording=None))
    toml = doctrine.with_values(snapshot.text(file), values)
    if "relations" in changes:
        toml = doctrine.with_relations(toml, changes["relations"])
    body = {memory.file: changes["body"]} if "body" in changes else {}
    return plan | plan_texts(snapshot, body | {file: toml})
