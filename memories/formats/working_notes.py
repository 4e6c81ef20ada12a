"""Tells the plan or the record of one piece of work from a note on how the code is."""

import re
from collections.abc import Sequence

_OPENING_LINES = 12
_WORK = re.compile(
    r"\b(?:plans?|initiative|proposal|rfc|roadmap|backlog|todos?|tasks|brainstorm|follow ?up"
    r"|tracker|progress|hand ?off|investigation|incidents?|post ?mortem|research|reports?|history"
    r"|change ?log|(?:session|implementation|completion) (?:summary|notes|log|complete)"
    r"|20\d\d ?[01]\d ?[0-3]\d)\b",
    re.IGNORECASE,
)
# Further down, `archive/` is as often a package that packs files.
_ARCHIVE = re.compile(r"^(?:docs?/)?[._]?(?:archived?|attic)/|/[._]?archived/", re.IGNORECASE)
_STATE = re.compile(r"\W*(?:status|date|branch)[*_]*:", re.IGNORECASE)


def is_archived(file: str) -> bool:
    return bool(_ARCHIVE.search(file))


def is_working_note(name: str, lines: Sequence[str]) -> bool:
    """`name` is its path below the folder that it speaks for."""
    opening = lines[:_OPENING_LINES]
    title = next((line for line in opening if line.startswith("# ")), "")
    words = re.sub(r"[\W_]", " ", f"{name} {title}")
    return bool(_WORK.search(words)) or any(map(_STATE.match, opening))
