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
    # Without its stamp. None if it is gone, or does not exist yet.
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
    memory = _read_alone(snapshot, task) or locate(Catalog(snapshot), task)
    exhibits = [exhibit(snapshot, finding) for finding in task.findings[:_FULL_EXHIBITS]]
    exhibits += [Exhibit(finding) for finding in task.findings[_FULL_EXHIBITS:]]
    log = reversed(list_events(queue.store, task=task_id).items)
    notes = [f"{event.actor} {event.note}" for event in log if event.note.startswith(RELEASED)]
    rejected = [proposal for proposal in proposals if proposal.state == "rejected"]
    return Brief(task, memory, exhibits, pending, rejected, notes, snapshot)


def _read_alone(snapshot: Snapshot, task: Task) -> Memory | None:
    """The memory, if it is as the audit left it, without the cost of reading all the others."""
    if snapshot.on_disk:
        return None
    stem = task.file.rpartition(".")[0] + "."
    part = Snapshot(snapshot.repository, snapshot.commit)
    for path, blob in snapshot.files.items():
        is_settings = path.count("/") <= 1 and path.endswith((".toml", ".yml"))
        if is_settings or path == task.file or path.startswith(stem):
            part.files[path] = blob
    if not snapshot.links.isdisjoint(part.files):
        return None
    wanted = task.memory, task.version
    return next((m for m in Catalog(part).memories if (m.id, m.version) == wanted), None)
