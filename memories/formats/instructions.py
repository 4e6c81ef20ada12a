"""Instruction and rule files: one memory for each section."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...codebase.errors import MemvetError
from ..fields import digest, read_fields, with_fields, wording_of
from ..model import Collection, Declaration, Fields, Memory, Passage, Problem, Scope
from .decisions import is_decision, record_status
from .front_matter import read_front_matter
from .locations import Location
from .rule_scopes import imports, rule_scope
from .sections import Section, slug, split_sections
from .working_notes import is_archived, is_working_note

_ASSIGNMENT = re.compile(
    r"""([\w-]+)\s*[=:]\s*("[^"]*"|'[^']*'|(?:,\s(?![\w-]+\s*=)|[^\s;])+)[\s;]*"""
)
_GENERATED = re.compile(
    r"<!--\s*(?:Pathrule managed|managed by Pathrule)"
    r"|\A\s*<!--[^>]{0,80}generated (?:by|from)\b"
    r"|\A.{0,200}(?:this file|auto|<!--)[\w -]{0,24}generated\b.{0,160}\bdo not (?:edit|modify)",
    re.IGNORECASE | re.DOTALL,
)
_NAMES_CODE = re.compile(r"`|\w[/.]\w|\w/")


class _Placed(NamedTuple):
    section: Section
    headings: tuple[str, ...]
    # What its own comments and those of the sections above it say.
    fields: Fields


def read_instructions(file: str, text: str, location: Location) -> Collection:
    return _Reader(file, text, location).read()


def comment_fields(comment: str) -> Fields:
    """The fields that the inside of a `memvet:` comment sets. An ignore comment sets none."""
    if comment.lower().startswith("ignore"):
        return {}
    written: dict[str, str] = {}
    position = 0
    while position < len(comment):
        if not (found := _ASSIGNMENT.match(comment, position)):
            rest = comment[position : position + 40]
            raise MemvetError(f"cannot read {rest!r}; write it like severity=critical")
        written[found[1]], position = found[2].rstrip(",").strip("\"'"), found.end()
    return read_fields(written)


class _Reader:
    def __init__(self, file: str, text: str, location: Location) -> None:
        self._file, self._location = file, location
        self._lines = text.split("\n")
        self._problems: list[Problem] = []
        self._front = read_front_matter(self._lines)
        self._fields, self._declared = rule_scope(file, self._lines, self._front, location)
        self._generated = bool(_GENERATED.search(self._join(self._front.length, None)))
        if location.kind == "decision":
            self._fields["status"] = record_status(text, self._front)
        self._fields["lifespan"] = "episodic" if location.kind == "plans" else "semantic"
        self._tentative = self._fields.get("status") == "draft" or self._is_about_work()

    def read(self) -> Collection:
        everything = list(self._placed(split_sections(self._lines, self._front.length)))
        kept = [placed for placed in everything if self._says_something(placed)]
        kept = kept or everything[: bool(self._declared)]
        memories = [
            self._memory(placed, name, is_first=placed is kept[0])
            for placed, name in zip(kept, _names(self._file, kept), strict=True)
        ]
        return Collection(tuple(memories), tuple(self._problems))

    def _is_about_work(self) -> bool:
        kind, name = self._location.kind, self._file.removeprefix(self._location.folder)
        lines = self._lines[self._front.length :]
        free_form = kind in ("serena", "notes", "imported")
        if kind == "plans" or is_archived(self._file):
            return True
        return free_form and is_working_note(name, lines)

    def _placed(self, sections: list[Section]) -> Iterator[_Placed]:
        above: list[_Placed] = []
        for section in sections:
            above = [placed for placed in above if placed.section.level < section.level]
            fields: Fields = above[-1].fields.copy() if above else {}
            for line, comment in section.comments:
                try:
                    fields |= comment_fields(comment)
                except MemvetError as error:
                    self._problems.append(Problem(self._file, f"line {line + 1}: {error}"))
            headings = (*above[-1].headings, section.heading) if above else ()
            above.append(_Placed(section, headings, fields))
            yield above[-1]

    def _says_something(self, placed: _Placed) -> bool:
        if self._location.kind == "decision" and not is_decision(placed.headings):
            return False
        section = placed.section
        return bool(section.body(self._lines) or _NAMES_CODE.search(section.heading))

    def _memory(self, placed: _Placed, name: str, is_first: bool) -> Memory:
        section, location = placed.section, self._location
        start = next((n for n in range(section.start, section.end) if self._lines[n].strip()), 0)
        body = self._join(start, section.end) if section.end > section.start else ""
        # An edit to the first section can then mend a dead glob.
        has_front = is_first and self._front.length and location.kind != "decision"
        text = self._join(0, section.end) if has_front else body
        declared: list[Declaration] = self._declared if is_first else []
        memory = Memory(
            id=name,
            source="decision" if location.kind == "decision" else "instructions",
            title=self._title(placed),
            body=body,
            text=text,
            file=self._file,
            line=1 if has_front else start + 1,
            version=digest(text),
            wording=wording_of(
                section.body(self._lines) or section.heading, self._own_scope(placed)
            ),
            passages=(Passage(self._file, start + 1, body),) if body else (),
            declarations=(*declared, *imports(self._file, section, location)),
            headings=placed.headings,
            folder=location.folder,
            key=location.key if is_first else None,
            summary=self._front.word("description") if is_first else "",
            origin="assistant" if location.kind == "serena" else "person",
            tentative=self._tentative,
            writable=location.writable and not self._generated,
        )
        for fields in (self._fields, location.fields, placed.fields):
            if "paths" in fields or "globs" in fields:
                memory = with_fields(memory, {"paths": (), "globs": ()})
            memory = with_fields(memory, fields)
        return memory

    def _own_scope(self, placed: _Placed) -> Scope:
        """Without the part that comes from the file's place, which a move changes."""
        globs = (
            *(declared.written for declared in self._declared),
            *placed.fields.get("globs", ()),
        )
        return Scope(placed.fields.get("paths", ()), globs, placed.fields.get("commands", ()))

    def _title(self, placed: _Placed) -> str:
        if self._location.kind == "decision" and len(placed.headings) > 1:
            return f"{placed.headings[0]}: {placed.section.heading}"
        return placed.section.heading or self._location.key or posixpath.basename(self._file)

    def _join(self, start: int, end: int | None) -> str:
        return "".join(f"{line}\n" for line in self._lines[start:end])


def _names(file: str, sections: list[_Placed]) -> Iterator[str]:
    """`file#heading`, with the heading above it and then a number where that is not enough."""
    slugs = [[slug(heading)[:80] or "section" for heading in p.headings[-2:]] for p in sections]
    uses = Counter(tuple(names[-1:]) for names in slugs)
    seen: Counter[str] = Counter()
    for names in slugs:
        anchor = "/".join(names if uses[tuple(names[-1:])] > 1 else names[-1:])
        seen[anchor] += 1
        number = f"~{seen[anchor]}" if seen[anchor] > 1 else ""
        yield f"{file}#{anchor}{number}" if anchor else file
