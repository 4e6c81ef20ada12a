"""Tools that work the queue. None of them approves, dismisses or applies."""

from typing import Annotated, Literal

from pydantic import Field

from ...codebase.errors import Refused
from ...tasks import leases, proposals
from ...tasks.listing import Filter, list_tasks
from ...tasks.model import Change, Flag
from ...tasks.states import LIVE, State
from ..briefing import Claim, briefing
from ..results import Paged, ProposalResult, TaskResult
from ..workspace import Workspace
from .arguments import (
    Line,
    Location,
    MemoryName,
    Metadata,
    Page,
    Reason,
    TaskId,
    Text,
    Token,
    changes_in,
)

_PAGE_SIZE = 20


class Tasks(Paged):
    tasks: list[TaskResult]


def list_refresh_tasks(
    workspace: Workspace, path: Location = None, state: State | None = None, page: Page = 1
) -> Tasks:
    """List the memories that wait for a refresh, most urgent first. Only an `open` task can be
    claimed. Without `state`, closed tasks are left out."""
    queue = workspace.current_queue()
    wanted = Filter(
        repositories=[queue.name],
        states=(state,) if state else LIVE,
        path=workspace.inside(path) if path else None,
    )
    found = list_tasks(queue.store, wanted, page, _PAGE_SIZE)
    return Tasks(
        tasks=[TaskResult.of(task) for task in found.items],
        total=found.total,
        next_page=found.next_page,
    )


def claim_refresh_task(
    workspace: Workspace,
    task_id: Annotated[TaskId | None, Field(description="Default: the most urgent.")] = None,
    skip: Annotated[
        tuple[TaskId, ...], Field(max_length=500, description="Tasks that you have released.")
    ] = (),
    request_key: Annotated[
        Line | None, Field(description="Any unique text. A retry with it gets the same claim.")
    ] = None,
) -> Claim:
    """Take a task, and get its brief: the memory's text, each finding with the change that broke
    it, the code as it is now, and earlier rejections. Before `lease_until`, answer with
    propose_refresh or release_refresh_task."""
    queue = workspace.current_queue()
    lease = leases.claim(
        queue, task_id, by=workspace.caller, now=workspace.now, request_key=request_key, skip=skip
    )
    if lease is None:
        raise Refused("no task is open, so there is nothing to claim")
    return Claim(**dict(briefing(queue, lease)), token=lease.token, lease_until=lease.until)


def propose_refresh(
    workspace: Workspace,
    task_id: TaskId,
    token: Token,
    action: Literal["edit", "confirm", "archive"],
    reason: Reason,
    text: Annotated[
        Text | None, Field(description="For an edit: all that should replace `memory.text`.")
    ] = None,
    metadata: Metadata | None = None,
) -> ProposalResult:
    """Answer a claimed task: `edit` the memory, `confirm` that it still holds (which cannot answer
    a contradiction), or `archive` it. New text is checked against the code; if it is refused you
    keep the claim, so mend it and call again. Nothing is written until a person approves."""
    queue, change = workspace.current_queue(), Change(action, text or None, changes_in(metadata))
    return ProposalResult.of(
        proposals.propose(queue, task_id, token, change, reason, now=workspace.now)
    )


def release_refresh_task(
    workspace: Workspace,
    task_id: TaskId,
    token: Token,
    reason: Reason = "no reason given",
    false_alarm: Annotated[
        bool, Field(description="You think the finding wrong: the task then waits for a person.")
    ] = False,
) -> TaskResult:
    """Give a claimed task back without a proposal."""
    queue, now = workspace.queue, workspace.now
    return TaskResult.of(
        leases.release(queue, task_id, token, reason, now=now, disputed=false_alarm)
    )


def request_refresh(
    workspace: Workspace, memory: MemoryName, reason: Reason, kind: Flag = "contradicts-code"
) -> TaskResult:
    """Flag a memory that misled you, where you do not know its right text. It gets a task."""
    queue, by, now = workspace.current_queue(), workspace.caller, workspace.now
    return TaskResult.of(proposals.request_refresh(queue, memory, kind, reason, by=by, now=now))
