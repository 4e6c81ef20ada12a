"""What a result looked at and what a change touches, both as keys.

    file:PATH     that file, now or in the past
    path:PATH     whether that file exists, and is a link
    under:FOLDER  any file below that folder, now or in the past
    name:NAME     whether a file or folder of that name exists, anywhere
    stem:NAME     the same, without regard to a file's ending
    in:FOLDER     which files exist below that folder
    word:WORD     which code has that word, or once lost it
    uncommitted   the set of uncommitted changes

Two kinds are patterns, which no change can list:

    match:FOLDER NUL REGEX   which paths below that folder match
    piece:TEXT               which words of the code have that text in them
"""

import re
from collections.abc import Callable, Iterable
from zlib import crc32

from .filetypes import is_code
from .snapshot import Snapshot, ancestors
from .words import words_in

PATTERN_KINDS = ("match:", "piece:")

Lines = set[bytes]


def word_keys(content: bytes) -> set[str]:
    return {"word:" + word.decode("latin-1") for word in words_in(content)}


def change_keys(
    snapshot: Snapshot,
    path: str,
    old: str | None,
    new: str | None,
    lines_that_count: Callable[[Lines, Lines], Lines],
) -> set[str]:
    folders = ["", *ancestors(path)]
    keys = {f"file:{path}", *(f"under:{folder}" for folder in folders)}
    if not (old and new) or path in snapshot.links:
        names = path.split("/")
        keys |= {f"path:{path}", *(f"in:{folder}" for folder in folders)}
        keys |= {key for n in names for key in (f"name:{n}", f"stem:{n.partition('.')[0]}")}
    if is_code(path):
        lines = lines_that_count(*map(snapshot.distinct_lines, (old, new)))
        keys |= word_keys(b" ".join(lines))
    return keys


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
