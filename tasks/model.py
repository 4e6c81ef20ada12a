"""What the queue holds, as plain values. Times are in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple, get_args

from ..checks.findings import Finding
from ..codebase.errors import MemvetError
from ..memories.identity import Identity
from ..memories.model import Origin, Severity
from .states import State

MAX_REASON = 10_000

# Strongest first. "requested" is a change that an assistant asked for, with nothing found wrong.
ReasonKind = Literal["contradiction", "expired", "flagged", "requested", "suspect", "overdue"]
Flag = Literal["contradicts-code", "duplicate", "too-narrow", "unclear"]
FLAGS: tuple[Flag, ...] = get_args(Flag)
# "fix" is the mechanical suggestion.
Action = Literal["edit", "confirm", "archive", "create", "fix"]
ProposalState = Literal["pending", "approved", "rejected", "withdrawn"]
Purpose = Literal["refresh", "dismissal", "undo"]
IntentState = Literal["recorded", "delivered", "landed", "dropped"]


class Reason(NamedTuple):
    kind: ReasonKind
    # The same for as long as the evidence is.
    key: str
    message: str
    finding: Finding | None = None


@dataclass(frozen=True)
class Task:
    id: int
    repository: str
    state: State
    memory: str
    title: str
    file: str
    line: int
    version: str
    identity: Identity
    severity: Severity
    reasons: tuple[Reason, ...]
    # When the memory was written or last verified.
    since: date
    # The memory is in the working tree only, and not on the tracked branch.
    uncommitted: bool
    # The pending proposal, or the mechanical suggestion of a task that is not `proposed`.
    proposal: int | None
    attempts: int
    holder: str | None
    lease_until: datetime | None
    snoozed_until: date | None
    # Why it last changed state.
    note: str
    opened_at: datetime
    updated_at: datetime

    @property
    def kinds(self) -> list[ReasonKind]:
        return list(dict.fromkeys(reason.kind for reason in self.reasons))

    @property
    def findings(self) -> list[Finding]:
        return [reason.finding for reason in self.reasons if reason.finding]


@dataclass(frozen=True)
class Change:
    """What should become of a memory."""

    action: Action
    # Replaces `Memory.text`.
    text: str | None = None
    # What a format keeps apart from the text, such as a doctrine memory's title and scope.
    fields: Mapping[str, Any] = field(default_factory=dict[str, Any])
    # For "create": the text of each new file.
    files: Mapping[str, str] = field(default_factory=dict[str, str])


@dataclass(frozen=True)
class Proposal:
    """Never altered, but for its state, so its id stands for the bytes that were shown."""

    id: int
    task: int
    state: ProposalState
    change: Change
    reason: str
    author: str
    origin: Origin
    # Unified, with LF line ends; empty for "confirm".
    diff: str
    # Of the memory that it changes.
    version: str
    # What it was audited against: a commit, or the working tree on top of that commit.
    commit: str
    uncommitted: bool
    cited: tuple[tuple[str, str], ...]
    # For a suggestion, the one commit that caused all that it mends.
    cause: str | None
    created_at: datetime
    # Why it was rejected or withdrawn.
    verdict: str


class FileEdit(NamedTuple):
    """None: the file does not exist."""

    path: str
    before: bytes | None
    after: bytes | None


@dataclass(frozen=True)
class Intent:
    """A decision to change files, recorded before any of them is touched."""

    id: int
    task: int
    purpose: Purpose
    state: IntentState
    # One line, fit for a commit's subject, and the reasons for its body.
    subject: str
    reason: str
    # The commit that `edits` were planned on.
    base: str
    edits: tuple[FileEdit, ...]
    author: str
    created_at: datetime
    # Where it goes, chosen before the write: a working tree's root, or a branch.
    place: str
    link: str | None
    # Why the last write failed. It is tried again at each audit.
    error: str | None


@dataclass(frozen=True)
class Event:
    id: int
    repository: str
    task: int
    memory: str
    at: datetime
    actor: str
    before: State | None
    after: State
    proposal: int | None
    note: str


@dataclass(frozen=True)
class Lease:
    task: Task
    token: str
    until: datetime


def stated_reason(reason: str) -> str:
    """A reason that somebody gave, as the log keeps it."""
    if not (reason := reason.strip()):
        raise MemvetError("give a reason: whoever takes up this task next reads it")
    if len(reason) > MAX_REASON:
        raise MemvetError(f"the reason is longer than the limit of {MAX_REASON:,} characters")
    return reason
