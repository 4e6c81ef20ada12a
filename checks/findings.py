"""What an audit returns."""

from typing import Literal, NamedTuple

from ..memories.model import Severity

Level = Literal["contradiction", "suspect"]


class Evidence(NamedTuple):
    """The place in the code that decides a finding."""

    path: str
    line: int | None = None
    # That line of code, and a few words on what it shows.
    text: str = ""
    note: str = ""
    # Set where the line is gone, and is quoted as this commit had it.
    commit: str | None = None


class Finding(NamedTuple):
    # A fingerprint of the rule, file, subject and present fact. Two lines can share one.
    id: str
    rule: str
    level: Level
    file: str
    line: int
    # 1-based, in characters: `subject` stands exactly there.
    column: int
    subject: str
    # The whole line of the memory.
    text: str
    message: str
    replacement: str | None
    # git or the syntax tree proves the replacement; otherwise it is a guess.
    fixable: bool
    # The commit that broke the claim; None if an uncommitted change did, or none is known.
    commit: str | None
    memory: str
    severity: Severity
    evidence: Evidence | None = None


class Citation(NamedTuple):
    """A file, or a definition in it, that a memory names and that exists."""

    path: str
    name: str | None
    # For a definition, unmoved by formatting and comments; for a file, its blob id.
    digest: str

    @property
    def key(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path


class Examination(NamedTuple):
    """What the rules made of one memory."""

    findings: tuple[Finding, ...] = ()
    citations: tuple[Citation, ...] = ()
    held: int = 0
    unchecked: int = 0
    # The subjects of claims that history older than this shallow clone would decide.
    undecided: tuple[str, ...] = ()
    # Files that were needed, and whose content this clone lacks.
    absent: frozenset[str] = frozenset()
