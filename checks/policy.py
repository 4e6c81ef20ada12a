"""What a gate is asked, and what it answers."""

from typing import NamedTuple

from ..codebase.snapshot import Snapshot, ancestors
from ..memories.model import SEVERITIES, Memory, Severity
from ..memories.settings import FailOn
from .findings import Finding
from .notices import Notice


class Policy(NamedTuple):
    base: str | None = None
    # None: as the settings say.
    severity: Severity | None = None
    fail_on: FailOn | None = None
    # Files and folders, from the root. None of them: the whole repository.
    paths: tuple[str, ...] = ()
    # Also list the findings that the merge base or the baseline has. They still fail nothing.
    everything: bool = False
    # Also the memories that this machine keeps outside the repository.
    outside: bool = False

    def covers(self, file: str) -> bool:
        return not self.paths or any(path in self.paths for path in (file, *ancestors(file)))

    def guards(self, severity: Severity) -> bool:
        return SEVERITIES.index(severity) >= SEVERITIES.index(self.severity or "none")

    def fails(self, finding: Finding) -> bool:
        enough = finding.level == "contradiction" or self.fail_on in ("suspect", "overdue")
        return enough and self.guards(finding.severity)


class Tally(NamedTuple):
    memories: int
    # Those of the memories that are severe enough to fail.
    guarded: int
    # New findings; the rest are `known` or `silenced`.
    contradictions: int
    suspects: int
    fixable: int
    known: int
    silenced: int
    overdue: int
    # Claims.
    held: int
    unchecked: int
    undecided: int
    # Files.
    unreadable: int
    absent: int


class Outcome(NamedTuple):
    snapshot: Snapshot
    # With the settings filled in.
    policy: Policy
    # The id of the merge base.
    base: str | None
    memories: tuple[Memory, ...]
    findings: tuple[Finding, ...]
    notices: tuple[Notice, ...]
    failing: frozenset[Finding | Notice]
    # Why the check as a whole could not be made, each with the way out.
    obstacles: tuple[str, ...]
    tally: Tally

    @property
    def exit_code(self) -> int:
        if self.obstacles:
            return 2
        # An unreadable file stops nothing else from failing, but it never lets a check pass.
        if any(isinstance(one, Finding) or one.kind != "unreadable" for one in self.failing):
            return 1
        return 2 if self.tally.unreadable else 0
