"""What a report says about the memories themselves, beside the findings about the code."""

from typing import NamedTuple

KINDS = {
    "overdue": "The memory has gone unverified for longer than its lifespan allows.",
    "unreadable": "The file could not be read, so its memories were not checked.",
    "undecided": "History that this clone lacks would decide a claim.",
    "invalid-ignore": "An ignore comment needs a known rule and a reason.",
    "unused-ignore": "An ignore comment that silences nothing.",
    "invalid-dismissal": "A dismissal that cannot be read silences nothing.",
    "unused-baseline": "The baseline lists findings that are gone.",
    "waiver": "This change leaves something out of future checks.",
}


class Notice(NamedTuple):
    file: str
    line: int
    # One of KINDS.
    kind: str
    message: str
