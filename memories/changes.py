"""What an edit would change, and whether an assistant may ask for that."""

from collections.abc import Mapping
from typing import Any, cast

from ..codebase.errors import MemvetError, Refused
from .fields import field_name, fields_of, read_fields
from .formats.front_matter import read_front_matter
from .formats.native import as_body, document_fields, with_document_fields
from .formats.section_edits import inheritance, section_text
from .formats.sections import MEMVET_COMMENT
from .model import Fields, Memory, Relation
from .rewriting import clean

NO_FIELDS: Mapping[str, Any] = {}

# These decide whether a memory is audited, when it is due, and whether it fails the gate.
_PROTECTED = ("severity", "status", "review_by", "lifespan")
_RECORDS = ("format", "created", "author", "origin", "anchor")
_MOVED = "it moves the section or its comments; keep its heading first, and at the same level"


def checked_fields(written: Mapping[str, Any]) -> Fields:
    """Fields from a command, a form or JSON."""
    values = {field_name(name): value for name, value in written.items()}
    own = ("title", "summary", "body", "relations")
    fields = read_fields({name: value for name, value in values.items() if name not in own})
    for name in ("title", "summary"):
        if name in values:
            fields[name] = " ".join(clean(str(values[name])).split())
    if "body" in values:
        fields["body"] = as_body(clean(str(values["body"])))
    if "relations" in values:
        fields["relations"] = tuple(Relation(*map(str, pair)) for pair in values["relations"])
    if "review_by" in values:
        fields.setdefault("review_by", None)
    if fields.get("title") == "":
        raise MemvetError("a memory needs a title")
    for path in (*fields.get("paths", ()), *fields.get("globs", ())):
        if path.partition("/")[0] == "..":
            raise MemvetError(f"the scope {path} is outside the repository")
    return fields


def changed_fields(memory: Memory, written: Mapping[str, Any]) -> Fields:
    present = dict(fields_of(memory), body=as_body(memory.body))
    given = checked_fields(written).items()
    return cast(Fields, {name: value for name, value in given if value != present[name]})


def text_with(memory: Memory, fields: Mapping[str, Any]) -> str:
    """`memory.text` as it would be. A doctrine memory's text is its body alone."""
    changes = changed_fields(memory, fields)
    if memory.is_section:
        return section_text(memory, changes)
    if memory.source == "memvet":
        return with_document_fields(memory.text, changes)
    return changes.get("body", memory.text)


def protected_change(
    memory: Memory, text: str | None = None, fields: Mapping[str, Any] = NO_FIELDS
) -> str | None:
    """Why only a person may make this edit, if that is so."""
    changes = changed_fields(memory, fields)
    texts = [text_with(memory, fields), *([] if text is None else [clean(text)])]
    if any(_comments(new) != _comments(memory.text) for new in texts):
        return "it changes a `memvet:` comment; keep those exactly as they are"
    if memory.is_section:
        return _MOVED if _moves_section(memory, texts[-1]) else None
    changed = set(changes)
    if memory.source == "memvet":
        before, after = _stated(memory.text), _stated(texts[-1])
        changed |= {name for name in before | after if before.get(name) != after.get(name)}
    # Promoting a thread gives it a lasting type, and a lifespan to match.
    fixed = [n for n in (*_PROTECTED, *_RECORDS) if n != "lifespan" or memory.type != "thread"]
    name = next((name for name in fixed if name in changed), None)
    return name and f"it changes {name.replace('_', '-')}, which only a person sets"


def _comments(text: str) -> list[list[str]]:
    return [comment.split() for comment in MEMVET_COMMENT.findall(text)]


def _moves_section(memory: Memory, text: str) -> bool:
    """Whether it would inherit from another section, or leave its comments behind."""
    before = inheritance(memory.text)
    own_level = before[-1][0]
    return before != [(n, marks) for n, marks in inheritance(text) if n <= own_level or marks]


def _stated(text: str) -> dict[str, object]:
    try:
        front = read_front_matter(text.split("\n"))
        return dict(document_fields(text)) | {name: front.get(name) for name in _RECORDS}
    except MemvetError as error:
        raise Refused(f"the new text cannot be used: {error}") from error
