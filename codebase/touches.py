"""What a result looked at and what a change touches, both as keys.

    file:PATH     that file, now or in the past
    path:PATH     whether that file exists, and is a link
    under:FOLDER  any file below that folder, now or in the past
    name:NAME     whether a file or folder of that name exists, anywhere
    stem:NAME     whether one exists or was deleted, without regard to a file's ending
    in:FOLDER     which files exist below that folder
    word:WORD     which code has that word
    lost:WORD     which changes removed a line with that word
    uncommitted   the set of uncommitted changes

Two kinds are patterns, which no change can list:

    match:FOLDER NUL REGEX   which paths below that folder match
    piece:TEXT               which words of the code have that text in them
"""

import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq
from zlib import crc32

from .errors import Unreadable
from .filetypes import is_code, is_program
from .snapshot import Snapshot, ancestors
from .words import indexed_words, words_in

PATTERN_KINDS = ("match:", "piece:")


def word_keys(kind: str, words: Iterable[bytes]) -> set[str]:
    return {f"{kind}:{word.decode('latin-1')}" for word in words}


def change_keys(
    snapshot: Snapshot, path: str, old: str | None, new: str | None, committed: bool
) -> set[str]:
    folders = ["", *ancestors(path)]
    keys = {f"file:{path}", *(f"under:{folder}" for folder in folders)}
    if not (old and new) or path in snapshot.links:
        names = path.split("/")
        keys |= {f"path:{path}", *(f"in:{folder}" for folder in folders)}
        keys |= {f"name:{name}" for name in names}
        keys |= {f"stem:{name.partition('.')[0]}" for name in names}
    if is_code(path):
        before, after = _content(snapshot, old), _content(snapshot, new)
        had, has = (indexed_words(content, is_program(path)) for content in (before, after))
        keys |= word_keys("word", had | has if path in snapshot.links else had ^ has)
        lines = before.splitlines(), after.splitlines()
        removed = _disturbed(*lines) if committed else set(lines[0]).difference(lines[1])
        keys |= word_keys("lost", words_in(b" ".join(removed)))
    return keys


def _content(snapshot: Snapshot, blob: str | None) -> bytes:
    try:
        return snapshot.blob(blob) if blob else b""
    except Unreadable:
        return b""


def _disturbed(old: list[bytes], new: list[bytes]) -> list[bytes]:
    """The lines that git's diff may call removed, which include those that only moved."""

    def same_start(left: list[bytes], right: list[bytes]) -> int:
        return sum(takewhile(bool, map(eq, left, right)))

    start = same_start(old, new)
    end = same_start(old[start:][::-1], new[start:][::-1])
    # A last line also changes when it gains or loses its line end.
    return old[start : len(old) - end] + old[-1:] + new[-1:]


def patterns_touched(touched: set[str], patterns: Iterable[str]) -> set[str]:
    paths = [key.removeprefix("path:") for key in touched if key.startswith("path:")]
    words = " ".join(key for key in touched if key.startswith("word:"))

    def is_touched(key: str) -> bool:
        kind, _, pattern = key.partition(":")
        if kind == "piece":
            return pattern in words
        folder, _, regex = pattern.partition("\0")
        return f"in:{folder}" in touched and any(map(re.compile(regex).search, paths))

    return set(filter(is_touched, patterns))


def checksums(keys: Iterable[str]) -> set[int]:
    """Keys are kept as checksums, which load far faster. A collision only repeats some work."""
    return {crc32(key.encode(errors="surrogatepass")) for key in keys}
