"""What counts as a word, for the indexes that say which code mentions a name.

The indexes ignore letter case and word order, so they give candidates, to be read afterwards.
"""

import string
from collections import Counter
from collections.abc import Iterator

WORD_TABLE = "fts5(words, content='', detail=none, columnsize=0, tokenize=\"ascii tokenchars '_'\")"

_MAX_SETTINGS_BYTES = 256 * 1024
_NAME_BYTES = frozenset(map(str.encode, string.ascii_letters + string.digits + "_"))
_WORD_BYTES = {*b"".join(_NAME_BYTES), *range(128, 256)}
_FOLD = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256)).lower()


def words_in(content: bytes) -> set[bytes]:
    return set(content.translate(_FOLD).split())


def indexed_words(content: bytes, is_program: bool) -> set[bytes]:
    """None for a binary file, or for settings so large that they must be data."""
    data = not is_program and len(content) > _MAX_SETTINGS_BYTES
    return set() if data or b"\0" in content[:8000] else words_in(content)


def distinct_words(content: bytes) -> str:
    return as_row(words_in(content))


def as_row(words: set[bytes]) -> str:
    return b" ".join(words).decode("latin-1")


def word_query(text: str) -> str:
    """Matches the rows that have every word of `text`."""
    return " ".join(f'"{word}"' for word in distinct_words(text.encode()).split(" "))


def occurrences(content: bytes, name: str) -> Iterator[int]:
    """The offsets at which `name` stands as a whole word."""
    word = name.encode()
    at = content.find(word)
    while at >= 0:
        end = at + len(word)
        if content[at - 1 : at] not in _NAME_BYTES and content[end : end + 1] not in _NAME_BYTES:
            yield at
        at = content.find(word, end)


def line_of(content: bytes, name: str) -> int | None:
    at = next(occurrences(content, name), None)
    return None if at is None else content.count(b"\n", 0, at) + 1


def surplus(lines: Counter[bytes], others: Counter[bytes]) -> list[bytes]:
    """Those that are there more often. Where few differ, this is far quicker than subtracting."""
    differing = sorted(lines.items() - others.items())
    return [line for line, count in differing for _ in range(count - others[line])]
