"""A doctrine store: a folder for each memory, with memory.toml and memory.md."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any, cast

from ...codebase.errors import MemvetError
from ..fields import (
    CHOICES,
    as_list,
    check_length,
    digest,
    fields_of,
    from_root,
    read_day,
    read_fields,
    with_fields,
    wording_of,
)
from ..model import (
    Collection,
    Declaration,
    Fields,
    Memory,
    Passage,
    Problem,
    Relation,
    Scope,
    Stamp,
)

Table = dict[str, Any]

# doctrine takes any word for these two, and real stores have such words.
_OTHER_SEVERITIES = {"minor": "low", "major": "high", "blocker": "critical"}
_ASSIGNED = re.compile(r"\s*([\w-]+)\s*=")


def read_doctrine(toml_file: str, toml: str, body: str, defaults: Fields) -> Collection:
    table = _load(toml)
    file = toml_file.removesuffix("toml") + "md"
    lines = _Lines(toml)
    scope = _part(table, "scope")
    memory = Memory(
        id=toml_file.split("/")[-2],
        source="doctrine",
        title=" ".join(_word(table, "title").split()) or _word(table, "memory_key"),
        body=body,
        text=body,
        file=file,
        line=1,
        version="",
        passages=(Passage(file, 1, body), *_passages(toml_file, table, lines, body)),
        declarations=tuple(_declarations(toml_file, table, lines)),
        key=_word(table, "memory_key") or None,
        summary=_word(table, "summary"),
        relations=_relations(table),
        author=_word(table, "author") or None,
        editor=_word(table, "editor") or _word(table, "author") or None,
        origin="assistant" if _word(table, "origin") == "assistant" else "person",
        created=_day(table, "created"),
        anchor=_word(_part(table, "git"), "base_commit") or None,
    )
    stated = _traits(table) | read_fields({n: scope[n] for n in Scope._fields if scope.get(n)})
    memory = with_fields(memory, defaults | stated)
    wording = wording_of(f"{memory.title} {memory.summary} {body}", memory.scope)
    version = digest(fields_of(memory))
    memory = memory._replace(version=version, wording=wording, stamp=_stamp(table, wording))
    return Collection((memory,), tuple(_bad_dates(toml_file, table)))


class _Lines:
    """Where things stand in the text of a TOML file, which its parser does not say."""

    def __init__(self, toml: str) -> None:
        self._by_key: dict[str, list[tuple[int, str]]] = {}
        key = ""
        for number, line in enumerate(toml.split("\n"), 1):
            if assigned := _ASSIGNED.match(line):
                key = assigned[1]
            elif line.startswith("["):
                key = ""
            if line.strip()[:1] not in ("", "#"):
                self._by_key.setdefault(key, []).append((number, line))

    def of(self, key: str) -> list[tuple[int, str]]:
        return self._by_key.get(key, [])

    def quoting(self, key: str, value: str) -> int | None:
        quoted = (f'"{value}"', f"'{value}'")
        return next((n for n, line in self.of(key) if any(q in line for q in quoted)), None)


def _load(toml: str) -> Table:
    try:
        table = tomllib.loads(toml)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MemvetError(f"not valid TOML: {error}") from error
    if table.get("schema_version") != 1:
        raise MemvetError(f"schema_version is {table.get('schema_version')!r}; memvet reads 1")
    return table


def _traits(table: Table) -> Fields:
    ranking = _part(table, "ranking")
    severity = _word(ranking, "severity").lower()
    severity = _OTHER_SEVERITIES.get(severity, severity)
    trust = _word(_part(table, "trust"), "trust_level").lower() or "medium"
    return read_fields(
        {
            "type": table.get("memory_type"),
            "status": table.get("status"),
            "lifespan": table.get("lifespan"),
            "trust": trust if trust in CHOICES["trust"] else "low",
            # doctrine writes "none" unasked, so it does not overrule the settings.
            "severity": severity if severity in CHOICES["severity"][1:] else None,
            "weight": ranking.get("weight") or None,
            "review_by": _day(_part(table, "review"), "review_by"),
        }
    )


def _stamp(table: Table, wording: str) -> Stamp | None:
    review = _part(table, "review")
    if not (day := _day(review, "reviewed")):
        return None
    verified = _word(review, "verification_state").lower() == "verified"
    commit = _word(_part(table, "git"), "verified_sha")
    is_id = re.fullmatch(r"[0-9a-f]{40,64}", commit)
    return Stamp(day, commit if is_id else None, wording if verified else None, hashed=False)


def _relations(table: Table) -> tuple[Relation, ...]:
    rows = table.get("relation")
    rows = cast(list[object], rows) if isinstance(rows, list) else []
    check_length(rows)
    tables = [cast(Table, row) for row in rows if isinstance(row, dict)]
    return tuple(Relation(_word(row, "label"), _word(row, "target")) for row in tables)


def _passages(file: str, table: Table, lines: _Lines, body: str) -> Iterator[Passage]:
    for key in ("title", "summary"):
        if _word(table, key) not in body:
            yield from (Passage(file, number, line + "\n") for number, line in lines.of(key))


def _declarations(file: str, table: Table, lines: _Lines) -> Iterator[Declaration]:
    for key in ("paths", "globs", "commands"):
        for written in as_list(_part(table, "scope").get(key)):
            if not (line := lines.quoting(key, written)):
                continue
            if key == "commands":
                yield Declaration("command", written, written, file, line)
            else:
                kind = "glob" if key == "globs" or "*" in written else "path"
                yield Declaration(kind, from_root(written), written, file, line)
    for _, target in _relations(table):
        if target and (line := lines.quoting("target", target)):
            yield Declaration("relation", target, target, file, line)


def _part(table: Table, key: str) -> Table:
    part = table.get(key, {})
    if not isinstance(part, dict):
        raise MemvetError(f"{key} must be a table")
    return cast(Table, part)


def _word(table: Table, key: str) -> str:
    return str(table.get(key, "")).strip()


def _bad_dates(file: str, table: Table) -> Iterator[Problem]:
    review = _part(table, "review")
    for part, key in ((table, "created"), (review, "reviewed"), (review, "review_by")):
        try:
            read_day(key, part.get(key) or date.min)
        except MemvetError as error:
            yield Problem(file, str(error))


def _day(table: Table, key: str) -> date | None:
    # doctrine takes a malformed date for none, and still uses the memory.
    with suppress(MemvetError):
        return read_day(key, table[key]) if table.get(key) else None
