"""What a rule says of one mention."""

from typing import NamedTuple

from .findings import Citation, Evidence
from .reading.statement import Mention


class Holds(NamedTuple):
    mention: Mention
    citation: Citation | None = None


class Unresolved(NamedTuple):
    """It names nothing now, and history knows nothing of it. A shallow clone cannot tell."""

    mention: Mention


class Broken(NamedTuple):
    """It held until `position`. `Case.weigh` makes that a contradiction, a suspect or nothing."""

    mention: Mention
    message: str
    position: int
    replacement: str | None = None
    fixable: bool = False
    evidence: Evidence | None = None
    # False caps it at a suspect: the change is real, but may not be what the memory meant.
    sure: bool = True
    # The present fact, for the fingerprint, where the replacement does not state it.
    fact: str = ""


class Contradicted(NamedTuple):
    """The code says otherwise, and the rule has read the statement's stance itself."""

    mention: Mention
    message: str
    position: int | None = None
    replacement: str | None = None
    fixable: bool = False
    evidence: Evidence | None = None
    sure: bool = True
    fact: str = ""


class Doubted(NamedTuple):
    """A reason to look. It is dropped where the mention is contradicted, or is not asserted."""

    mention: Mention
    message: str
    position: int | None = None
    replacement: str | None = None
    evidence: Evidence | None = None
    fact: str = ""


Verdict = Holds | Unresolved | Broken | Contradicted | Doubted
