"""The new text of an instruction file, when one section changes."""

import re

from ...codebase.errors import MemvetError, Refused
from ..model import Fields, Memory
from .front_matter import read_front_matter
from .native import as_body
from .sections import MEMVET_COMMENT, Section, split_sections


def with_section(whole: str, memory: Memory, text: str) -> str:
    lines, start, end = _span(whole, memory)
    text = as_body(text)
    if not text or (_has_prose(memory.text) and not _has_prose(text)):
        raise Refused(f"the new text of {memory.id} says nothing; archive it instead")
    if memory.headings and not _opens_with_heading(text):
        heading = memory.body.partition("\n")[0]
        raise Refused(f"the new text must begin with the section's heading, such as {heading!r}")
    if _front_length(memory.text) and not _front_length(text):
        raise Refused(f"the new text must begin with the front matter of {memory.file}")
    new = [*lines[:start], *text.removesuffix("\n").split("\n"), *lines[end:]]
    if _headings_in_last(len(lines) - end, new) != _headings_in_last(len(lines) - end, lines):
        raise Refused(
            "the new text swallows the sections after it; close its code fence or comment"
        )
    return "\n".join(new)


def without_section(whole: str, memory: Memory) -> str:
    """Front matter stays, and so do a heading and comments that other sections stand under."""
    lines, _, end = _span(whole, memory)
    sections = _sections(lines)
    index = max(n for n, section in enumerate(sections) if section.start < end)
    own, following = sections[index], sections[index + 1 :]
    kept: list[str] = []
    if following and following[0].level > own.level:
        marks = [f"<!-- memvet: {c} -->" for _, c in own.comments if not c.startswith("ignore")]
        kept = [*lines[own.start : own.below_heading], *marks]
    if not following:
        above = "\n".join(lines[: own.start]).rstrip("\n")
        return above and above + "\n"
    return "\n".join([*lines[: own.start], *kept, *lines[end if kept else following[0].start :]])


def section_text(memory: Memory, fields: Fields) -> str:
    """`memory.text` with another title, or another body, given with its heading or without."""
    if other := sorted(fields.keys() - {"title", "body"}):
        name = other[0].replace("_", "-")
        raise Refused(
            f"{memory.id} is a section of {memory.file}, which has no field for {name}; "
            f"put <!-- memvet: {name}=... --> under its heading"
        )
    body = as_body(fields.get("body", memory.body))
    if memory.headings and not _opens_with_heading(body):
        lines = memory.body.split("\n")
        heading = lines[: _sections(lines)[1].below_heading]
        marks = [line for line in lines[len(heading) :] if MEMVET_COMMENT.fullmatch(line)]
        body = "\n".join([*heading, *(mark for mark in marks if mark not in body), "", body])
    if fields.get("title", memory.title) != memory.title:
        if not memory.headings:
            raise Refused(f"{memory.id} has no heading to retitle")
        first, _, rest = body.partition("\n")
        body = f"{re.split(r'[^# ]', first)[0]}{fields.get('title')}\n{rest}"
    return memory.text.removesuffix(memory.body) + body


def inheritance(text: str) -> list[tuple[int, list[str]]]:
    """The level of each heading, with the comments under it: all that decides who inherits what."""
    sections = _sections(text.split("\n"))
    return [(s.level, [" ".join(c.split()) for _, c in s.comments]) for s in sections]


def _span(whole: str, memory: Memory) -> tuple[list[str], int, int]:
    lines, own = whole.split("\n"), memory.text.removesuffix("\n").split("\n")
    start = memory.line - 1
    if lines[start : start + len(own)] != own:
        raise Refused(f"{memory.file} changed after {memory.id} was read from it")
    return lines, start, start + len(own)


def _sections(lines: list[str]) -> list[Section]:
    return split_sections(lines, _front_length("\n".join(lines)))


def _front_length(text: str) -> int:
    try:
        return read_front_matter(text.split("\n")).length
    except MemvetError as error:
        raise Refused(f"the new text cannot be read: {error}") from error


def _has_prose(text: str) -> bool:
    lines = text.split("\n")
    return any(section.body(lines) for section in _sections(lines))


def _opens_with_heading(text: str) -> bool:
    lines = text.split("\n")
    preamble, *headed = _sections(lines)
    above = "\n".join(lines[preamble.start : preamble.end])
    return bool(headed) and not MEMVET_COMMENT.sub("", above).strip()


def _headings_in_last(count: int, lines: list[str]) -> list[str]:
    return [s.heading for s in _sections(lines)[1:] if s.start >= len(lines) - count]
