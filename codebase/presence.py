"""Whether one file has a name in its code, in its strings, or in neither."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from .filetypes import is_program
from .languages import without_comments, without_strings

# "text": only inside string literals, templates, settings and the bodies of tests.
Presence = Literal["code", "text", "none"]

_MAY_HIDE = re.compile(rb"""["'`#]|//|/\*|^\s*(?:\*|--)""")
_DEFINED_HERE = re.compile(
    rb"\b(?:def|fn|func|function|fun|class|struct|enum|trait|interface|type|module|const|static)\s+$"
)

_FILES_AT_HAND = 64
_uncommented = lru_cache(_FILES_AT_HAND)(without_comments)
_unquoted = lru_cache(_FILES_AT_HAND)(without_strings)


def presence_of(path: str, content: bytes, name: str) -> Presence:
    offsets = list(occurrences(content, name))
    if not offsets:
        return "none"
    if is_program(path) and any(_plainly_code(content, at, name) for at in offsets):
        return "code"
    if not line_of(_uncommented(path, content), name):
        return "none"
    return "code" if is_program(path) and line_of(_unquoted(path, content), name) else "text"


def occurrences(content: bytes, name: str) -> Iterator[int]:
    """The offsets at which `name` stands as a whole word."""
    word = name.encode()
    at = content.find(word)
    while at >= 0:
        around = content[max(at - 1, 0) : at] + content[at + len(word) : at + len(word) + 1]
        if not re.search(rb"\w", around):
            yield at
        at = content.find(word, at + len(word))


def line_of(content: bytes, name: str) -> int | None:
    at = next(occurrences(content, name), None)
    return None if at is None else content.count(b"\n", 0, at) + 1


def _plainly_code(content: bytes, at: int, name: str) -> bool:
    """Spares a parse. It can take a line of a long string for code, which only hides a finding."""
    lead = content[max(content.rfind(b"\n", 0, at) + 1, at - 200) : at]
    used = content[at + len(name) : at + len(name) + 1] in (b"(", b"<") or lead.endswith(
        (b".", b":")
    )
    return bool(used or _DEFINED_HERE.search(lead)) and not _MAY_HIDE.search(lead)
