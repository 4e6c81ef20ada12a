"""Divides a file by its indentation, so that the parser need read only a little of it.

Function bodies and imports are most of a file, and define nothing. Whatever is laid out in an
unusual way is left to the parser.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from .comments import end_of_text_at

PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
# From a function's parameters to its opening brace.
SIGNATURE = rf"{PARENTHESES}(?:[^(){{}};\n]++|{PARENTHESES}|\{{\}}){{0,20}}+(?:\n[ \t]*+)?\{{"

ITEMS_AT_HAND = 4096

_ITEM = re.compile(rb"\n(?=[A-Za-z_@]|#\[)(?!(?:else|elif|except|finally|where)\b)")
_ANNOTATIONS = (b"@", b"#[")
_FIRST_LINE = re.compile(rb"(?:[ \t]*+\r?\n)++([ \t]{1,40}+)(?![\s}])")
_CLOSING_LINE = re.compile(rb"\s*\}")


class Layout(NamedTuple):
    # The end of a function's head, whose body starts on the next line.
    head: str
    # Ends as a head does, but what follows has definitions.
    lookalike: str = "(?!)"
    # A whole import at the start of a line.
    imports: str = "(?!)"
    # In a body that defines something all the same.
    defining: re.Pattern[bytes] | None = None
    # Otherwise indentation alone ends a body.
    braces: bool = True
    # Each top-level statement can be parsed without those before it.
    items: bool = True


class Stretch(NamedTuple):
    start: int
    end: int
    # To be read in place of its first byte, where the grammar allows no empty body.
    filler: bytes = b""


def item_starts(suffix: str, content: bytes, layout: Layout | None) -> list[int]:
    """Where each top-level statement starts, with its annotations, and then the file's end."""
    starts, line, in_code = [0], 0, 0
    if not layout or not layout.items:
        return [0, len(content)]
    for found in _ITEM.finditer(content):
        if (at := found.end()) > in_code:
            lines = content[in_code:at]
            if (layout.braces or not _has_whole_strings(lines)) and _ends_in_text(suffix, lines):
                in_code = end_of_text_at(suffix, content, in_code, at - 1) or at
                continue
            starts += [] if content.startswith(_ANNOTATIONS, line) else [at]
            line = in_code = at
    return [*starts, len(content)]


@lru_cache(ITEMS_AT_HAND)
def outer_stretches(suffix: str, item: bytes, layout: Layout | None) -> tuple[Stretch, ...]:
    """All but the bodies and imports."""
    outer: list[Stretch] = []
    start, filler, at = 0, b"", 0
    while layout and (found := _landmarks(layout).search(item, at)):
        text_end = end_of_text_at(suffix, item, at, found.start())
        at = text_end or found.end()
        if text_end or found.lastgroup == "lookalike":
            continue
        if found.lastgroup == "imports":
            gap = Stretch(*found.span("imports"))
        else:
            gap, at = _body(suffix, item, at, layout)
        if gap and not (layout.defining and layout.defining.search(item, gap.start, at)):
            outer.append(Stretch(start, gap.start, filler))
            start, filler = gap.end, gap.filler
    return (*outer, Stretch(start, len(item), filler))


# Versions of a file have most of their items in common.
@lru_cache(ITEMS_AT_HAND)
def _ends_in_text(suffix: str, lines: bytes) -> bool:
    return end_of_text_at(suffix, lines, 0, len(lines) - 1) is not None


@cache
def _landmarks(layout: Layout) -> re.Pattern[bytes]:
    imports = rf"(?:\n|\A)(?P<imports>{layout.imports})"
    lookalike = f"(?P<lookalike>{layout.lookalike})"
    return re.compile(rf"(?:{imports}|{lookalike}|{layout.head})(?=\r?\n)".encode())


@cache
def _outdented(indent: bytes) -> re.Pattern[bytes]:
    """Comments and a preprocessor's lines may stand anywhere."""
    return re.compile(rb"\n(?!%b)(?![ \t]*+(?:[\r\n#]|//))" % indent)


def _body(suffix: str, item: bytes, after_head: int, layout: Layout) -> tuple[Stretch | None, int]:
    """The body, if it is plain where that ends, and how far the search for it went."""
    if not (first := _FIRST_LINE.match(item, after_head)):
        return None, after_head
    start = end = first.end()
    in_code: int | None = start
    while in_code:
        found = _outdented(first[1]).search(item, in_code)
        end = found.start() if found else len(item)
        if not layout.braces and _has_whole_strings(item[in_code:end]):
            return Stretch(start, start + len(item[start:end].rstrip()) - 1, b"0"), end
        if layout.braces and _CLOSING_LINE.match(item, end):
            balanced = item.count(b"{", start, end) == item.count(b"}", start, end)
            return Stretch(start, end) if balanced else None, end
        # A long string may have lines of any indentation.
        in_code = end_of_text_at(suffix, item, in_code, end)
    return None, end


def _has_whole_strings(python: bytes) -> bool:
    return not (python.count(b'"""') % 2 or python.count(b"'''") % 2)
