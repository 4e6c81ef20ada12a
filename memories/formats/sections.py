"""Markdown cut at its headings, with the comments and prose of each part."""

import re
import unicodedata
from bisect import bisect_right
from typing import Any, NamedTuple

# Reaches to the end of the text if never closed, so that a search stays linear.
MEMVET_COMMENT = re.compile(r"<!--\s*memvet\b:?(.*?)(?:-->|\Z)", re.DOTALL | re.IGNORECASE)

_HEADING_LENGTH = 500


class Section(NamedTuple):
    """Lines count from 0, and `end` is past the last one that is not blank."""

    # 0 for the text before the first heading.
    level: int
    heading: str
    start: int
    below_heading: int
    end: int
    # The inside of each `memvet:` comment that is not in code, and its line.
    comments: list[tuple[int, str]]
    # Each line that has text outside code, as the pieces of that text.
    prose: dict[int, list[str]]

    def body(self, lines: list[str]) -> str:
        """What stands under its heading, without `memvet:` comments. Empty if that has no word."""
        text = MEMVET_COMMENT.sub("", "\n".join(lines[self.below_heading : self.end])).strip()
        return text if re.search(r"\w", text) else ""


def split_sections(lines: list[str], first: int = 0) -> list[Section]:
    """The sections of `lines[first:]`, starting with the one that has no heading."""
    sections = _Splitter(lines, first).split()
    ends = [*(section.start for section in sections[1:]), len(lines)]
    for index, (section, end) in enumerate(zip(sections, ends, strict=True)):
        while end > section.below_heading and not lines[end - 1].strip():
            end -= 1
        sections[index] = section._replace(end=end)
    return sections


def slug(text: str) -> str:
    """Lower-case words of any script, joined by hyphens."""
    folded = unicodedata.normalize("NFKC", text).lower()
    # `\w` would drop the vowel signs of Indic scripts and Thai.
    return "-".join(
        "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in folded).split()
    )


class _Splitter:
    def __init__(self, lines: list[str], first: int) -> None:
        self._first = first
        self._source = "\n".join(lines[first:]).replace("\r", " ").encode(errors="replace")
        self._breaks = [found.end() for found in re.finditer(b"\n", self._source)]
        self._sections = [Section(0, "", first, first, first, [], {})]
        self._prose_end = 0

    def split(self) -> list[Section]:
        import pyromark

        depth, in_code = 0, False
        events: Any = pyromark.events_with_range(self._source.decode())
        for event, span in events:
            match event:
                case {"Start": {"Heading": {"level": level}}} if not depth:
                    self._open(int(level[1]), span["start"], span["end"])
                case {"Start": {"CodeBlock": _}} | {"End": "CodeBlock"}:
                    in_code = "Start" in event
                case {"Start": "HtmlBlock"} | {"InlineHtml": _}:
                    self._note_comments(span["start"], span["end"])
                case {"Text": _} if not in_code:
                    self._note_prose(span["start"], span["end"])
                case _:
                    pass
            if not isinstance(event, str):
                depth += ("Start" in event) - ("End" in event)
        return self._sections

    def _line(self, offset: int) -> int:
        return self._first + bisect_right(self._breaks, offset)

    def _open(self, level: int, start: int, end: int) -> None:
        written = self._source[start:end].decode().strip()
        if "\n" in written:
            written = written.rpartition("\n")[0]
        words = MEMVET_COMMENT.sub("", written).split()
        words = words[bool(words and not words[0].strip("#")) :]
        heading = " ".join(words[:-1] if words and not words[-1].strip("#") else words)[
            :_HEADING_LENGTH
        ]
        below = self._line(end - 1) + 1
        self._sections.append(Section(level, heading, self._line(start), below, below, [], {}))

    def _note_comments(self, start: int, end: int) -> None:
        html = self._source[start:end].decode()
        line, seen = self._line(start), 0
        for comment in MEMVET_COMMENT.finditer(html):
            line, seen = line + html.count("\n", seen, comment.start()), comment.start()
            self._sections[-1].comments.append((line, comment[1].strip()))

    def _note_prose(self, start: int, end: int) -> None:
        prose, line = self._sections[-1].prose, self._line(start)
        # The parser cuts text at brackets and underscores, which paths have.
        gap = "" if start == self._prose_end else " "
        prose.setdefault(line, []).append(gap + self._source[start:end].decode())
        self._prose_end = end
