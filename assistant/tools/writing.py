"""Tools that add and change memories. Only a new memory, in a checkout, is written at once."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import Field

from ...checks.audit import audit
from ...checks.context import corrected
from ...codebase.errors import MemvetError, Refused
from ...memories.catalog import VersionConflict
from ...memories.creation import plan_add
from ...memories.model import Author, Fields, Lifespan, MemoryType, Severity, Trust
from ...memories.retrieval import withheld
from ...memories.store import add_memory
from ...tasks.model import Change
from ...tasks.proposals import present_memories, propose_change, propose_memory
from ..results import FindingResult, ProposalResult, Result
from ..workspace import Workspace
from .arguments import Line, Lines, MemoryName, Reason, Text

Paths = Annotated[Lines | None, Field(description="Files or folders, from the repository's root.")]
Version = Annotated[Line, Field(description="The `version` that you read.")]


class Saved(Result):
    id: str
    state: Literal["written", "proposed"]
    version: str | None = None
    proposal: ProposalResult | None = None
    findings: list[FindingResult] = Field(default_factory=list[FindingResult])
    """What the code already says against it."""


def write_memory(
    workspace: Workspace,
    title: Annotated[Line, Field(description="A short declarative sentence.")],
    body: Annotated[Text, Field(description="The fact, why it is so, and how to apply it.")],
    paths: Paths = None,
    globs: Lines | None = None,
    commands: Lines | None = None,
    tags: Lines | None = None,
    type: MemoryType | None = None,
    lifespan: Lifespan | None = None,
    trust: Trust | None = None,
    severity: Severity | None = None,
    review_by: date | None = None,
    allow_duplicate: bool = False,
) -> Saved:
    """Save lasting guidance that the code does not show, once the user agrees. Give it the
    narrowest scope and the shortest lifespan that fit. It is marked as an assistant's, and
    unverified. On a team server it is a proposal, until a person approves it."""
    fields = _given_fields(workspace, locals())
    by, today = Author(workspace.caller, "assistant"), workspace.today
    if workspace.on_server:
        catalog = workspace.catalog()
        name, plan = plan_add(catalog, fields, by=by, today=today, allow_duplicate=allow_duplicate)
        proposal = propose_memory(
            workspace.queue, plan, f"A new memory: {title}", by=by.name, now=workspace.now
        )
        proposed = ProposalResult.of(proposal)
        return Saved(id=name, state="proposed", proposal=proposed)
    repository = workspace.queue.repository
    memory = add_memory(repository, fields, by=by, today=today, allow_duplicate=allow_duplicate)
    catalog = workspace.catalog()
    found = audit(catalog.snapshot, catalog.memories, catalog.settings, only={memory.id}).findings
    findings = [FindingResult.model_validate(f) for f in found]
    return Saved(id=memory.id, state="written", version=memory.version, findings=findings[:20])


def update_memory(
    workspace: Workspace,
    memory: MemoryName,
    version: Version,
    reason: Reason,
    title: Line | None = None,
    summary: Line | None = None,
    body: Annotated[Text | None, Field(description="All of the new body.")] = None,
    paths: Paths = None,
    globs: Lines | None = None,
    commands: Lines | None = None,
    tags: Lines | None = None,
    type: MemoryType | None = None,
    lifespan: Annotated[Lifespan | None, Field(description="Only to promote a thread.")] = None,
    trust: Trust | None = None,
) -> ProposalResult:
    """Propose a change to a memory, for a person to approve. What you leave out stays as it is.
    If the memory has changed since you read it, the refusal holds the current one."""
    if not (fields := _given_fields(workspace, locals())):
        raise MemvetError("nothing would change; give a new title, body, scope or trait")
    return _propose(workspace, memory, version, Change("edit", fields=fields), reason)


def delete_memory(
    workspace: Workspace, memory: MemoryName, reason: Reason, version: Version | None = None
) -> ProposalResult:
    """Propose to archive a memory, for a person to approve. They can undo it later."""
    return _propose(workspace, memory, version, Change("archive"), reason)


def _propose(
    workspace: Workspace, name: str, version: str | None, change: Change, reason: str
) -> ProposalResult:
    queue, by, now = workspace.current_queue(), workspace.caller, workspace.now
    catalog = present_memories(queue)
    try:
        proposal = propose_change(
            queue, name, change, reason, by=by, now=now, expect_version=version, catalog=catalog
        )
    except VersionConflict as conflict:
        text = corrected(catalog, conflict.current, workspace.today).text
        raise Refused(
            f"{conflict}. It now says:\n\n{text}" if text else str(conflict)
        ) from conflict
    # The diff quotes the present text.
    is_withheld = withheld(catalog.find(name))
    return ProposalResult.of(replace(proposal, diff="") if is_withheld else proposal)


def _given_fields(workspace: Workspace, arguments: dict[str, Any]) -> dict[str, Any]:
    """In their JSON form, since a proposal stores them."""
    fields = {name: arguments.get(name) for name in Fields.__annotations__}
    fields["paths"] = fields["paths"] and [workspace.inside(path) for path in fields["paths"]]
    fields["review_by"] = fields["review_by"] and fields["review_by"].isoformat()
    return {name: value for name, value in fields.items() if value is not None}
