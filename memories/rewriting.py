"""Giving a file new text without disturbing the bytes that the change does not concern."""

import codecs
import re
from collections import deque

from ..codebase.errors import Refused
from ..codebase.snapshot import as_text
from .parsing import MAX_MEMORY_BYTES

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


def rewrite(old: bytes, text: str) -> bytes:
    """Bytes that read as `text`, keeping the BOM, the line ends and what was not UTF-8."""
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    raw: list[bytes] = _LINE.findall(old[len(mark) :])
    before = [_readable(line) for line in raw]
    after: list[bytes] = _LINE.findall(text.encode(errors="replace"))
    head = _shared_start(before, after)
    tail = _shared_start(before[head:][::-1], after[head:][::-1])
    line_end = b"\r\n" if 2 * old.count(b"\r\n") > old.count(b"\n") else b"\n"
    middle = _respell(raw[head : len(raw) - tail], after[head : len(after) - tail], line_end)
    return b"".join([mark, *raw[:head], *middle, *raw[len(raw) - tail :]])


def clean(text: str) -> str:
    """Text that someone typed or piped, as a memory holds it."""
    content = text.encode(errors="replace")
    if len(content) > MAX_MEMORY_BYTES:
        raise Refused(f"the text is larger than the limit of {MAX_MEMORY_BYTES >> 20} MiB")
    if b"\0" in content:
        raise Refused("the text is binary or UTF-16; a memory is UTF-8 text")
    return as_text(content)


def _shared_start(left: list[bytes], right: list[bytes]) -> int:
    shorter = min(len(left), len(right))
    return next((n for n in range(shorter) if left[n] != right[n]), shorter)


def _respell(raw: list[bytes], lines: list[bytes], line_end: bytes) -> list[bytes]:
    kept: dict[bytes, deque[bytes]] = {}
    for line in raw:
        kept.setdefault(_readable(line), deque()).append(line)
    words = {_readable(word): word for line in raw for word in line.split()}

    def spell(line: bytes) -> bytes:
        if kept.get(line):
            return kept[line].popleft()
        return re.sub(rb"\S+", lambda word: words.get(word[0], word[0]), line).replace(
            b"\n", line_end
        )

    return [spell(line) for line in lines]


def _readable(raw: bytes) -> bytes:
    return raw.decode(errors="replace").replace("\r\n", "\n").encode()
