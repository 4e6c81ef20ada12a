"""Whether one file has a name in its code, in its strings, or in neither."""

import re
from typing import Literal

from .filetypes import is_program
from .languages.comments import kind_at
from .words import occurrences

# "text": only inside string literals, templates, settings and the bodies of tests.
Presence = Literal["code", "text", "none"]

_MAY_HIDE = re.compile(rb"""["'`#]|//|/\*|^\s*(?:\*|--)""")
_DEFINED_HERE = re.compile(
    rb"\b(?:def|fn|func|function|fun|class|struct|enum|trait|interface|type|module|const|static)\s+$"
)


def presence_of(path: str, content: bytes, name: str) -> Presence:
    offsets: list[int] = []
    for at in occurrences(content, name):
        if is_program(path) and _plainly_code(content, at, name):
            return "code"
        offsets.append(at)
    found: Presence = "none"
    for kind in (kind_at(path, content, at) for at in offsets):
        if kind == "code" and is_program(path):
            return "code"
        found = found if kind == "comment" else "text"
    return found


def _plainly_code(content: bytes, at: int, name: str) -> bool:
    """Spares a scan. It can take a line of a long string for code, which only hides a finding."""
    lead = content[max(content.rfind(b"\n", 0, at) + 1, at - 200) : at]
    used = content[at + len(name) : at + len(name) + 1] in (b"(", b"<") or lead.endswith(
        (b".", b":")
    )
    return bool(used or _DEFINED_HERE.search(lead)) and not _MAY_HIDE.search(lead)
