"""A claimed task's brief, cut to what a client lets through."""

from datetime import datetime

from ..codebase.errors import Refused
from ..memories.model import Lifespan, Memory, MemoryType
from ..tasks.briefs import brief
from ..tasks.exhibits import Exhibit
from ..tasks.model import Lease, ReasonKind
from ..tasks.queue import Queue
from .results import FindingResult, ProposalResult, Result
from .tools.arguments import Metadata

# Characters of findings and code. Claude Code warns at 10,000 tokens and cuts at 25,000.
_BUDGET = 24_000
_MAX_FINDINGS = 30
_MAX_EARLIER = 3


class MemoryText(Result):
    id: str
    title: str
    type: MemoryType
    lifespan: Lifespan
    file: str
    line: int
    version: str
    text: str
    """Never cut. An edit replaces all of it."""
    metadata: Metadata | None = None


class ReasonResult(Result):
    kind: ReasonKind
    message: str


class Code(Result):
    path: str
    line: int
    text: str


class BriefFinding(FindingResult):
    commit_subject: str | None = None
    hunk: str | None = None
    """The change that broke it. Null if an earlier finding shows it, or there is no room."""
    code: Code | None = None
    """The code as it is now. Null for the same reasons."""


class Briefing(Result):
    task_id: int
    memory: MemoryText
    reasons: list[ReasonResult]
    """Those that are not findings: age, expiry, and what others flagged."""
    findings: list[BriefFinding]
    findings_left_out: int
    """check_memories lists them all."""
    suggestion: str | None
    """A diff with the mechanical fixes. It may not mend everything."""
    rejected: list[ProposalResult]
    notes: list[str]
    """Why earlier holders gave the task back."""


class Claim(Briefing):
    token: str
    lease_until: datetime


def briefing(queue: Queue, lease: Lease) -> Briefing:
    found = brief(queue, lease.task.id)
    if found.memory is None:
        raise Refused(f"the memory of task {lease.task.id} is gone; claim another task")
    exhibits = sorted(found.exhibits, key=lambda e: e.finding.level != "contradiction")
    return Briefing(
        task_id=lease.task.id,
        memory=_memory(found.memory),
        reasons=[ReasonResult.model_validate(r) for r in found.task.reasons if not r.finding],
        findings=_findings(exhibits[:_MAX_FINDINGS]),
        findings_left_out=len(exhibits[_MAX_FINDINGS:]),
        suggestion=found.proposal and ProposalResult.of(found.proposal).diff,
        rejected=[ProposalResult.of(proposal) for proposal in found.rejected[-_MAX_EARLIER:]],
        notes=found.notes[-_MAX_EARLIER:],
    )


def _memory(memory: Memory) -> MemoryText:
    shown = MemoryText.model_validate(memory)
    if memory.source == "doctrine":
        paths, globs, commands, _ = map(list, memory.scope)
        shown.metadata = Metadata.model_construct(
            title=memory.title, summary=memory.summary, paths=paths, globs=globs, commands=commands
        )
    return shown


def _findings(exhibits: list[Exhibit]) -> list[BriefFinding]:
    findings = [BriefFinding.model_validate(exhibit.finding) for exhibit in exhibits]
    room = _BUDGET - sum(len(finding.model_dump_json()) for finding in findings)
    shown: set[str] = set()

    def fits(text: str) -> bool:
        nonlocal room
        if text in shown or len(text) > room:
            return False
        shown.add(text)
        room -= len(text)
        return True

    for finding, exhibit in zip(findings, exhibits, strict=True):
        finding.commit_subject = exhibit.commit and exhibit.commit.subject
        if exhibit.code and fits(exhibit.code.text):
            finding.code = Code.model_validate(exhibit.code)
        if exhibit.hunk and fits(exhibit.hunk):
            finding.hunk = exhibit.hunk
    return findings
