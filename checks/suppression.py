"""Ignore comments: `<!-- memvet: ignore RULE: reason -->`.

Beside text, a comment covers its line. On a line of its own, it covers the paragraph, list item,
table or code block that follows.
"""

import re
import zlib
from bisect import bisect_right
from typing import Any, NamedTuple

from ..codebase.cache import Cache, code_version
from ..memories.model import Memory, Passage
from .findings import Finding
from .rules import RULES

_MENTION = re.compile(r"memvet[\s:]*ignore")
# \xc2\xa0 is a no-break space.
_COMMENT = re.compile(rb"(?is)<!--[\s\xc2\xa0]*memvet[\s\xc2\xa0:]*ignore(.*?)(?:-->|\Z)")
# People also write `ignore=RULE reason="..."`, `ignore[RULE] ...` and `ignore RULE -- ...`.
_PARTS = re.compile(
    r"[\s=:\[(]*(?P<rules>\w+(?:-\w+)*(?:\s*,\s*\w+(?:-\w+)*)*)?"
    r"[\s\]):;,—–-]*(?:reason\s*[=:])?(?P<reason>.*)",
    re.IGNORECASE | re.DOTALL,
)
_FORM = "<!-- memvet: ignore RULE: reason -->"


class Ignore(NamedTuple):
    file: str
    line: int
    rules: tuple[str, ...]
    reason: str
    # The first and last line that it covers.
    first: int
    last: int

    @property
    def fault(self) -> str | None:
        """Why this comment silences nothing, if it is not well formed."""
        if not self.rules:
            return f"this ignore comment names no rule; write {_FORM}"
        if unknown := [rule for rule in self.rules if rule not in RULES]:
            return f"`{unknown[0]}` is not a rule (`memvet rule` lists them); write {_FORM}"
        if not any(character.isalnum() for character in self.reason):
            return f"this ignore comment gives no reason; write {_FORM}"
        return None

    def covers(self, finding: Finding) -> bool:
        return (
            finding.file == self.file
            and self.first <= finding.line <= self.last
            and finding.rule in self.rules
            and self.fault is None
        )


def ignores_in(memory: Memory, cache: Cache) -> list[Ignore]:
    def remembered(passage: Passage) -> list[Ignore]:
        checksum = zlib.crc32(repr(passage).encode())
        key = f"ignores:{code_version('checks/suppression.py')}:{memory.version}:{checksum}"
        return cache.remember(key, lambda: read_ignores(passage))

    mentioning = [passage for passage in memory.passages if _MENTION.search(passage.text.lower())]
    return [ignore for passage in mentioning for ignore in remembered(passage)]


def read_ignores(passage: Passage) -> list[Ignore]:
    """The comments in effect: one that is quoted in code is an example."""
    source = passage.text.encode()
    starts = [0, *(match.end() for match in re.finditer(b"\n", source))]
    markup, blocks = _outline(source)

    def line_at(offset: int) -> int:
        return passage.line + bisect_right(starts, offset) - 1

    ignores: list[Ignore] = []
    for start, end in markup:
        for match in _COMMENT.finditer(source, start, end):
            covered = match.span()
            following = bisect_right(blocks, (match.end(), 0))
            if _stands_alone(source, *covered) and following < len(blocks):
                covered = blocks[following]
            lines = line_at(covered[0]), line_at(covered[1] - 1)
            ignores.append(Ignore(passage.file, line_at(match.start()), *_parts(match[1]), *lines))
    return ignores


def _outline(source: bytes) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The byte ranges of raw HTML, and of the stretches of text that a comment can cover."""
    import pyromark

    markup: list[tuple[int, int]] = []
    blocks: list[tuple[int, int]] = []
    events: Any = pyromark.events_with_range(
        source.decode(), options=pyromark.Options.ENABLE_TABLES
    )
    for event, where in events:
        span = where["start"], where["end"]
        match event:
            case {"Start": "HtmlBlock"} | {"InlineHtml": _}:
                markup.append(span)
            case {"Start": {"List": _}}:
                pass
            case {"Start": _} | {"Text": _} | {"Code": _}:
                # The outermost of those that start at one place comes first.
                if not blocks or blocks[-1][0] < span[0]:
                    blocks.append(span)
            case _:
                pass
    return markup, blocks


def _stands_alone(source: bytes, start: int, end: int) -> bool:
    before = source[source.rfind(b"\n", 0, start) + 1 : start]
    line_end = source.find(b"\n", end)
    after = source[end : line_end if line_end >= 0 else None]
    return not (before + after).strip(b" \t>-*+")


def _parts(comment: bytes) -> tuple[tuple[str, ...], str]:
    match = _PARTS.match(comment.decode())
    assert match
    rules = (match["rules"] or "").lower().replace(",", " ").split()
    return tuple(rules), " ".join(match["reason"].split()).strip("\"'")
