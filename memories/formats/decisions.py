"""Decision records. Only the decision is a claim: its context and rejected options are not."""

import re

from ..model import Status
from .front_matter import FrontMatter

_STATUS = re.compile(r"^[#*_>|\- \t]{0,8}status\b[\W_]{0,20}([a-z]+)", re.IGNORECASE | re.MULTILINE)
_STATUSES: dict[str, Status] = {
    "proposed": "draft",
    "draft": "draft",
    "rejected": "retracted",
    "withdrawn": "retracted",
    "deprecated": "archived",
    "obsolete": "archived",
    "superseded": "superseded",
    "superceded": "superseded",
    "replaced": "superseded",
}
_SUPERSEDED = re.compile(r"^[*_>\- \t]{0,8}super[sc]eded[- ]by\W{1,4}\w", re.I | re.MULTILINE)
_DECISION = re.compile(r"\W*(?:[\d.]+ )?(?:the )?(?:decisions?\b(?! driver)|chosen |outcome)", re.I)
_BESIDE_THE_POINT = re.compile(r"consequence|alternative|option|pros|rejected|context", re.I)


def record_status(text: str, front: FrontMatter) -> Status:
    if _SUPERSEDED.search(text):
        return "superseded"
    stated = _STATUS.search(f"status: {front.word('status')}" if front.word("status") else text)
    return _STATUSES.get(stated[1].lower(), "active") if stated else "active"


def is_decision(headings: tuple[str, ...]) -> bool:
    # The first heading is the record's title.
    for index, heading in enumerate(headings):
        if _DECISION.match(heading) and (index or len(heading.split()) <= 2):
            return not any(map(_BESIDE_THE_POINT.search, headings[index + 1 :]))
    return False
