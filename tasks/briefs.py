"""All that is needed to work on a task: the memory, the evidence, and what was tried before."""

from dataclasses import dataclass

from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog
from ..memories.model import Memory
from .drafts import basis, locate
from .errors import NoSuchTask
from .exhibits import Exhibit, exhibit
from .leases import RELEASED
from .listing import get_task, list_events, proposals_of
from .model import Proposal, Task
from .queue import Queue

# Further findings are given without code, to keep a brief within an assistant's context.
_FULL_EXHIBITS = 12


@dataclass(frozen=True)
class Brief:
    task: Task
    # None if it is gone, or does not exist yet.
    memory: Memory | None
    exhibits: list[Exhibit]
    # The pending one, which may be the mechanical suggestion.
    proposal: Proposal | None
    rejected: list[Proposal]
    # Why earlier holders gave the task back.
    notes: list[str]
    snapshot: Snapshot


def brief(queue: Queue, task_id: int) -> Brief:
    task = get_task(queue.store, task_id)
    if task.repository != queue.name:
        raise NoSuchTask(task_id)
    proposals = proposals_of(queue.store, task_id)
    pending = next((proposal for proposal in proposals if proposal.state == "pending"), None)
    snapshot = basis(queue, pending.uncommitted if pending else task.uncommitted)
    memory = locate(Catalog(snapshot), task)
    exhibits = [exhibit(snapshot, finding) for finding in task.findings[:_FULL_EXHIBITS]]
    exhibits += [Exhibit(finding) for finding in task.findings[_FULL_EXHIBITS:]]
    log = reversed(list_events(queue.store, task=task_id).items)
    notes = [f"{event.actor} {event.note}" for event in log if event.note.startswith(RELEASED)]
    rejected = [proposal for proposal in proposals if proposal.state == "rejected"]
    return Brief(task, memory, exhibits, pending, rejected, notes, snapshot)
