"""memvet's own store: one Markdown file with YAML front matter for each memory."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, Literal, cast

from ...codebase.errors import MemvetError
from ..fields import (
    TRAITS,
    as_list,
    check_length,
    choice,
    digest,
    from_root,
    read_day,
    read_fields,
    unknown,
    with_fields,
    wording_of,
)
from ..model import NATIVE_STORE, Declaration, Fields, Memory, Passage, Relation, Scope
from .front_matter import FrontMatter, line_of, read_front_matter, with_entries

FORMAT = 1

# Unknown keys stay, but a slip in one of these would quietly disarm the gate.
_DECISIVE = ("severity", "lifespan", "review_by")
_DECLARED: dict[str, Literal["path", "glob", "command"]] = {
    "paths": "path",
    "globs": "glob",
    "commands": "command",
}


def read_native(file: str, text: str, defaults: Fields) -> Memory:
    if not text.strip():
        raise MemvetError("it is empty")
    lines = text.split("\n")
    front = read_front_matter(lines)
    key = file.removeprefix(NATIVE_STORE).removesuffix(".md")
    start = _body_start(lines, front)
    fields = document_fields(text)
    body = fields.get("body", "")
    heading = re.match(r"#+ +(.+)", body)
    memory = Memory(
        id=key,
        source="memvet",
        title=heading[1].strip() if heading else key,
        body=body,
        text=text,
        file=file,
        line=1,
        version=digest(text),
        passages=(*_passages(file, lines, front, body), Passage(file, start + 1, body)),
        declarations=tuple(_declarations(file, lines, front)),
        key=key,
        author=front.word("author") or None,
        editor=front.word("editor") or front.word("author") or None,
        origin=choice("origin", front.word("origin") or "person", ("person", "assistant")),
        created=read_day("created", front.word("created")) if front.word("created") else None,
        anchor=front.word("anchor") or None,
    )
    memory = with_fields(memory, defaults | fields)
    prose = f"{memory.title} {memory.summary} {body}"
    return memory._replace(wording=wording_of(prose, memory.scope))


def document_fields(text: str) -> Fields:
    """What a document states. Keys that memvet does not know are someone else's, and stay."""
    lines = text.split("\n")
    front = read_front_matter(lines)
    _check(lines, front)
    fields = read_fields({n: front.get(n) for n in TRAITS + Scope._fields if n in front.entries})
    for name in ("title", "summary"):
        if front.get(name):
            fields[name] = _line_of_text(lines, front, name)
    if relations := tuple(_relations(front.get("relations"))):
        check_length(relations)
        fields["relations"] = relations
    fields["body"] = as_body("\n".join(lines[_body_start(lines, front) :]))
    return fields


def with_document_fields(text: str, fields: Fields, **records: object) -> str:
    """`text` with these fields changed, and `records` such as its editor."""
    given = dict(fields)
    entries = {
        n: _stored(n, given[n]) for n in Fields.__annotations__ if n in given and n != "body"
    }
    text = with_entries(text, entries | records)
    if "body" not in fields:
        return text
    lines = text.split("\n")
    front = read_front_matter(lines)
    start = _body_start(lines, front)
    above = lines[:start] if start < len(lines) else [*lines[: front.length], ""]
    return "\n".join([*above, as_body(fields["body"])])


def as_body(text: str) -> str:
    lines = text.replace("\r\n", "\n").rstrip().split("\n")
    first = next((n for n, line in enumerate(lines) if line.strip()), len(lines))
    return "".join(f"{line}\n" for line in lines[first:])


def _check(lines: list[str], front: FrontMatter) -> None:
    if any(line.startswith("<<<<<<< ") for line in lines[: front.length]):
        raise MemvetError("its front matter has merge conflict markers")
    if front.repeated:
        raise MemvetError(f"its front matter has {front.repeated[0]} twice")
    if front.word("format") not in ("", str(FORMAT)):
        raise MemvetError(f"it has format {front.word('format')}; upgrade memvet to read it")
    for name in (*Scope._fields, "relations"):
        if front.word(name).startswith("[") and "]" not in front.word(name):
            raise MemvetError(f"the list on line {front.entries[name].start + 1} has no closing ]")
    for name in front.entries.keys() - set(_DECISIVE):
        if get_close_matches(name, _DECISIVE, cutoff=0.85):
            raise unknown("field", name, _DECISIVE)
    if isinstance(front.get("scope"), dict):
        raise MemvetError("write paths, globs, commands and tags at the top, not under scope")


def _body_start(lines: list[str], front: FrontMatter) -> int:
    return next((n for n in range(front.length, len(lines)) if lines[n].strip()), len(lines))


def _line_of_text(lines: list[str], front: FrontMatter, name: str) -> str:
    # To YAML, `title: [draft]` is a list.
    text = front.word(name) or lines[front.entries[name].start].partition(":")[2]
    return " ".join(text.split())


def _relations(value: Any) -> Iterator[Relation]:
    entries: list[Any] = [value] if isinstance(value, dict) else as_list(value)
    for entry in cast(list[Any], value) if isinstance(value, list) else entries:
        pairs = cast(dict[str, Any], entry) if isinstance(entry, dict) else {"related": entry}
        for label, targets in pairs.items():
            yield from (Relation(label, target) for target in as_list(targets))


def _passages(file: str, lines: list[str], front: FrontMatter, body: str) -> Iterator[Passage]:
    for name in ("title", "summary"):
        if front.word(name) not in body:
            entry = front.entries[name]
            yield Passage(file, entry.start + 1, "\n".join(lines[entry.start : entry.end]) + "\n")


def _declarations(file: str, lines: list[str], front: FrontMatter) -> Iterator[Declaration]:
    for name, kind in _DECLARED.items():
        for written in as_list(front.get(name)):
            if line := line_of(lines, front.entries[name], written):
                value = written if kind == "command" else from_root(written)
                yield Declaration(kind, value, written, file, line)
    for _, target in _relations(front.get("relations")):
        if line := line_of(lines, front.entries["relations"], target):
            yield Declaration("relation", target, target, file, line)


def _stored(name: str, value: Any) -> object:
    if name == "relations":
        return [{label: target} for label, target in value]
    return list(value) if name in Scope._fields else value
