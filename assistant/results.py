"""What assistants are given, as typed results."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ..checks.findings import Level
from ..memories.model import Severity
from ..tasks.columns import storable
from ..tasks.model import Action, Proposal, ReasonKind, Task
from ..tasks.states import State
from ..tasks.views import task_json

_MAX_REASONS = 3
_MAX_MESSAGE = 300
_MAX_DIFF = 8000


class Result(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)

    @field_validator("*", mode="before")
    @classmethod
    def _spell_out_stray_bytes(cls, value: object) -> object:
        return storable(value) if isinstance(value, str) else value


class Paged(Result):
    total: int
    next_page: int | None


class EvidenceResult(Result):
    path: str
    line: int | None
    text: str
    note: str
    commit: str | None
    """Set where the line is gone, and is quoted as this commit had it."""


class FindingResult(Result):
    id: str
    rule: str
    level: Level
    memory: str
    severity: Severity
    file: str
    line: int
    subject: str
    """The exact text that is wrong."""
    message: str
    replacement: str | None
    fixable: bool
    """Whether the replacement is proven. Otherwise it is a guess."""
    commit: str | None
    """The commit that broke the statement."""
    evidence: EvidenceResult | None


class TaskResult(Result):
    id: int
    state: State
    memory: str
    title: str
    file: str
    line: int
    severity: Severity
    reasons: list[ReasonKind]
    details: list[str]
    """The strongest few. A claim gives them all."""

    @classmethod
    def of(cls, task: Task) -> Self:
        fields = task_json(task)
        details = [clipped(detail, _MAX_MESSAGE) for detail in fields["details"][:_MAX_REASONS]]
        return cls.model_validate(fields | {"details": details})


class ProposalResult(Result):
    id: int
    task_id: int
    action: Action
    reason: str
    diff: str
    created_at: datetime
    verdict: str
    """Why a person rejected it. Empty while it waits for one."""

    @classmethod
    def of(cls, proposal: Proposal) -> Self:
        extra = {
            "task_id": proposal.task,
            "action": proposal.change.action,
            "diff": clipped(proposal.diff, _MAX_DIFF),
        }
        return cls.model_validate(vars(proposal) | extra)


def clipped(text: str, limit: int) -> str:
    text = storable(text)
    return (
        text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"
    )


def faults_in(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:10])
