"""Cuts a passage of Markdown into statements."""

import re
from bisect import bisect_left, bisect_right
from typing import Any, cast

import pyromark

from ...memories.model import Passage
from .statement import CODE_MASK, Form, Kind, Statement

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_INLINE_TAGS = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_SENTENCE_END = re.compile(
    r"(?<!\b[Ee]\.g)(?<!\b[Ii]\.e)(?<!\bvs)(?<!\bcf)(?<!\betc)"
    r"(?<!\bf\.eks)(?<!\b[pt]\.e[xj])(?<!\bz\.B)[.!?][)\"'*]{0,3}\s+(?![a-z0-9])"
    r"|[。！？]\s*|\n(?=[ >]{0,12}\*\*[^*\n]{1,60}(?::\*\*|\*\*:))"
)
_DESTINATION = re.compile(r"\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)")
_REFERENCE = re.compile(r"^ {0,3}\[[^\]^\n]+\]: *<?([^\s>]+)", re.MULTILINE)
# Longer statements are data, such as a pasted log, and are cut into pieces.
_MAX_STATEMENT = 2000


def read_statements(passage: Passage) -> list[Statement]:
    return _Reader(passage).read()


class _Reader:
    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._text = passage.text
        self._prose = list(passage.text)
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", passage.text))]
        self._statements: list[Statement] = []
        self._marks: list[tuple[int, int, Form]] = []
        self._run: tuple[int, int] | None = None
        self._heading: Statement | None = None
        # For each open list or table, what introduces its items.
        self._introductions: list[Statement | None] = []
        self._last: Statement | None = None
        self._in_row = False
        self._language: str | None = None
        self._code_line: Statement | None = None

    def read(self) -> list[Statement]:
        # One byte for each character, so that pyromark's byte ranges are offsets in the text.
        narrow = self._text.encode("ascii", "replace").decode()
        events = cast("Any", pyromark.events_with_range(narrow, options=_OPTIONS))
        for event, where in events:
            name, detail = _unpack(event)
            if name in ("Start", "End"):
                self._tag(name == "Start", *_unpack(detail), where["start"], where["end"])
            else:
                self._leaf(name, where["start"], where["end"])
        self._add_reference_links()
        return self._statements

    def _tag(self, opening: bool, tag: str, detail: Any, start: int, end: int) -> None:
        if tag in _INLINE_TAGS:
            if opening:
                self._inline(tag, start, end)
        elif tag in ("TableHead", "TableRow"):
            self._in_row = opening
            if not opening:
                self._end_run("row")
                if tag == "TableHead":
                    self._introductions[-1] = self._last
        elif not self._in_row:
            self._end_run("heading" if tag == "Heading" and not opening else "prose")
            self._block(opening, tag, detail)

    def _block(self, opening: bool, tag: str, detail: Any) -> None:
        if tag in ("List", "Table"):
            if opening:
                self._introductions.append(self._last or self._parent())
            else:
                self._introductions.pop()
                self._last = None
        elif tag == "Item":
            self._last = None
        elif tag == "CodeBlock":
            info = _unpack(detail)[1] if opening else None
            self._language = re.split(r"[\s,{:]", info or "")[0].lower() if opening else None
            self._code_line = None
        elif tag == "Heading" and not opening:
            self._heading, self._last = self._last, None

    def _inline(self, tag: str, start: int, end: int) -> None:
        self._extend_run(start, end)
        if tag == "Strong":
            self._marks.append((start + 2, end - 2, "bold"))
        elif tag == "Strikethrough":
            self._blank(start, end)
        elif tag in ("Link", "Image"):
            opening = self._text.rfind("](", start, end)
            if opening >= 0 and (match := _DESTINATION.match(self._text, opening, end)):
                self._marks.append((*match.span(1), "link"))
                self._blank(opening + 1, end)

    def _leaf(self, name: str, start: int, end: int) -> None:
        if self._language is not None:
            self._add_code_lines(start, end)
        elif name == "Code":
            self._extend_run(start, end)
            if self._prose[start] == "`":
                raw = self._text[start:end]
                inner = raw.strip("`").strip()
                offset = start + raw.index(inner)
                self._marks.append((offset, offset + len(inner), "span"))
                self._blank(start, end)
                self._prose[offset : offset + len(inner)] = CODE_MASK * len(inner)
        elif name == "Text":
            self._extend_run(start, end)
        elif name == "InlineHtml" and self._text.startswith("<!--", start):
            self._blank(start, end)
        elif name == "Html" and not self._in_comment(start):
            self._add_html_line(start, end)

    def _in_comment(self, offset: int) -> bool:
        opening = self._text.rfind("<!--", max(offset - _MAX_STATEMENT * 4, 0), offset + 8)
        return opening >= 0 and self._text.find("-->", opening, offset) < 0

    def _add_html_line(self, start: int, end: int) -> None:
        """Rule files often wrap Markdown in tags of their own, which makes it an HTML block."""
        for match in re.finditer(r"`[^`\n]+`", self._text[start:end]):
            self._leaf("Code", start + match.start(), start + match.end())
        self._extend_run(start, end)
        self._end_run("prose")

    def _blank(self, start: int, end: int) -> None:
        self._prose[start:end] = " " * (end - start)

    def _extend_run(self, start: int, end: int) -> None:
        self._run = (self._run[0], max(self._run[1], end)) if self._run else (start, end)

    def _parent(self) -> Statement | None:
        return self._introductions[-1] if self._introductions else self._heading

    def _end_run(self, kind: Kind) -> None:
        if not self._run:
            return
        (start, end), self._run = self._run, None
        marks, self._marks = sorted(self._marks), []
        prose = "".join(self._prose[start:end])
        cuts = [m.end() for m in _SENTENCE_END.finditer(prose)] if kind == "prose" else []
        previous = None
        for left, right in zip([0, *cuts], [*cuts, len(prose)], strict=True):
            for piece in range(left, right, _MAX_STATEMENT):
                first, last = start + piece, start + min(piece + _MAX_STATEMENT, right)
                statement = self._add(kind, first, last)
                statement.prose = re.sub(r"[*\n]", " ", prose[piece : last - start])
                statement.previous, previous = previous, statement
                statement.parent = None if kind == "heading" else self._parent()
                statement.mentions = [
                    statement.span(a - first, b - first, form)
                    for a, b, form in marks[
                        bisect_left(marks, (first,)) : bisect_left(marks, (last,))
                    ]
                    if b <= last
                ]
        self._last = previous

    def _add_code_lines(self, start: int, end: int) -> None:
        for match in re.finditer(r".+", self._text[start:end]):
            if match[0].strip() and len(match[0]) <= _MAX_STATEMENT:
                statement = self._add("code", start + match.start(), start + match.end())
                statement.language = self._language or ""
                statement.parent = self._last or self._parent()
                statement.previous, self._code_line = self._code_line, statement

    def _add_reference_links(self) -> None:
        """pyromark reports no event for `[label]: destination`."""
        taken = {statement.line for statement in self._statements}
        for match in _REFERENCE.finditer(self._text):
            if self._locate(match.start())[0] not in taken and not self._in_comment(match.start()):
                statement = self._add("prose", *match.span(1))
                statement.prose = " " * len(statement.text)
                statement.mentions = [statement.span(0, len(statement.text), "link")]

    def _add(self, kind: Kind, start: int, end: int) -> Statement:
        statement = Statement(kind, self._passage.file, *self._locate(start), self._text[start:end])
        self._statements.append(statement)
        return statement

    def _locate(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._line_starts, offset) - 1
        return self._passage.line + index, offset - self._line_starts[index]


def _unpack(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
