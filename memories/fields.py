"""A memory's fields as people type them, in a comment, front matter, settings or a command."""

import hashlib
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sized
from datetime import UTC, date, datetime
from typing import Any, cast, get_args

from ..codebase.errors import MemvetError
from .globs import covers
from .model import Fields, Lifespan, Memory, MemoryType, Scope, Severity, Status, Trust

CHOICES: dict[str, tuple[str, ...]] = {
    "type": get_args(MemoryType),
    "lifespan": get_args(Lifespan),
    "trust": get_args(Trust),
    "severity": get_args(Severity),
    "status": get_args(Status),
}
# What describes a memory without being part of what it claims.
TRAITS = (*CHOICES, "weight", "review_by")

MAX_ENTRIES = 1000

_SPELLED_DAYS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")


def read_fields(written: Mapping[str, Any]) -> Fields:
    """Traits and scope, checked and in their one spelling. Blank traits are left out."""
    fields: dict[str, Any] = {}
    for key, value in written.items():
        name = field_name(key)
        if name in Scope._fields:
            fields[name] = _scope_entries(name, value)
        elif name not in TRAITS:
            raise unknown("field", key, [n.replace("_", "-") for n in TRAITS + Scope._fields])
        elif value is not None and str(value).strip():
            fields[name] = _trait(name, value)
    return cast(Fields, fields)


def field_name(key: str) -> str:
    name = re.sub(r"[-\s]", "_", key.strip().lower())
    return name + "s" if name + "s" in Scope._fields else name


def with_fields(memory: Memory, fields: Fields) -> Memory:
    values: dict[str, Any] = dict(fields)
    scope = {name: values.pop(name) for name in Scope._fields if name in values}
    return memory._replace(scope=memory.scope._replace(**scope), **values)


def fields_of(memory: Memory) -> Fields:
    values = memory._asdict() | memory.scope._asdict()
    return cast(Fields, {name: values[name] for name in Fields.__annotations__})


def choice(name: str, value: object, choices: Iterable[str]) -> Any:
    word = str(value).strip().lower()
    if word not in choices:
        raise MemvetError(f"{name} is {value!r}, and must be one of {', '.join(choices)}")
    return word


def read_day(name: str, value: object) -> date:
    text = str(value).strip()
    if found := re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", text):
        text = "{}-{:0>2}-{:0>2}".format(*found.groups())
    for spelling in (None, *_SPELLED_DAYS):
        try:
            if spelling:
                return datetime.strptime(text.replace(",", ""), spelling).date()
            moment = datetime.fromisoformat(text)
            return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
        except (ValueError, OverflowError):
            continue
    raise MemvetError(f"{name} is {str(value)!r}; write the date year first, like 2027-01-31")


def from_root(written: str, folder: str = "") -> str:
    """A path or glob that was written in `folder`, where a leading `/` is the repository's root."""
    path = posixpath.join(folder, written.strip().replace("\\", "/"))
    return posixpath.normpath(path.lstrip("/"))


def as_list(value: object) -> list[str]:
    """A list, or one string with commas outside braces."""
    if isinstance(value, list | tuple):
        entries = [entry for entry in cast(list[object], value) if isinstance(entry, str | int)]
    else:
        entries = _split_commas("" if value is None else str(value))
    check_length(entries)
    return [text for entry in entries if (text := str(entry).strip())]


def check_length(entries: Sized) -> None:
    if len(entries) > MAX_ENTRIES:
        raise MemvetError(f"a list is longer than the limit of {MAX_ENTRIES:,} entries")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:16]


def wording_of(prose: str, scope: Scope) -> str:
    """Tags are left out: they file a memory, and change nothing that it claims."""
    return digest(unicodedata.normalize("NFC", prose).split(), *map(sorted, scope[:3]))


def unknown(what: str, name: str, known: Iterable[str]) -> MemvetError:
    from difflib import get_close_matches

    names = list(known)
    near = get_close_matches(name.lower(), names, 1)
    advice = f"did you mean {near[0]!r}?" if near else f"there are {', '.join(names)}"
    return MemvetError(f"unknown {what} {name!r}; {advice}")


def _trait(name: str, value: object) -> object:
    if name in CHOICES:
        return choice(name, value, CHOICES[name])
    if name == "review_by":
        return read_day("review-by", value)
    if not re.fullmatch(r"[-+]?\d{1,9}", str(value).strip()):
        raise MemvetError(f"weight is {value!r}, and must be a whole number")
    return int(str(value))


def _scope_entries(name: str, value: object) -> tuple[str, ...]:
    entries = as_list(value)
    if name == "tags":
        entries = [entry.lower() for entry in entries]
    elif name == "commands":
        entries = [" ".join(entry.split()) for entry in entries]
    else:
        entries = [from_root(entry) for entry in entries]
    return tuple(dict.fromkeys(entries))


def _split_commas(text: str) -> list[str]:
    entries: list[str] = []
    depth = start = 0
    for mark in re.finditer(r"[{},]", text):
        depth = max(depth + {"{": 1, "}": -1, ",": 0}[mark[0]], 0)
        if mark[0] == "," and not depth:
            entries.append(text[start : mark.start()])
            start = mark.end()
    return [entry.strip().strip("\"'") for entry in (*entries, text[start:])]


def typed_path(root: str, written: str, folder: str = "") -> str:
    """Like `from_root`, for a command or a tool call: it may also be a path of this machine."""
    if "\0" in written:
        raise MemvetError("a path cannot hold a NUL character")
    if os.path.isabs(written) and covers(root, real := os.path.realpath(written)):
        return os.path.relpath(written if covers(root, written) else real, root)
    if covers("..", path := from_root(written, folder)):
        raise MemvetError(f"{written} is outside the repository; give a path from its root")
    return path
