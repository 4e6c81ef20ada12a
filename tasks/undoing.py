"""Taking back the last decision on a task, with what it wrote."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from ..codebase.errors import Refused
from ..codebase.snapshot import Snapshot
from ..memories.writer import content_of
from .delivery import deliver, mark, record_intent, turn_to_deliver
from .ledger import Ledger, writing
from .model import FileEdit, Intent, Task
from .patches import reverted, shows
from .queue import Queue
from .rows import select_intents
from .schema import events, intents, proposals


class Decision(NamedTuple):
    # The proposal that it approved or set aside.
    proposal: int | None


def undo(queue: Queue, task_id: int, *, by: str, now: datetime) -> Task:
    with turn_to_deliver(queue):
        with writing(queue, by, now) as ledger:
            task = ledger.task(task_id)
            decision = last_decision(ledger.db, task)
            if decision is None:
                raise Refused(f"task {task_id} is {task.state}, with no decision to take back")
            written = _written_by(ledger.db, task)
            if written is None:
                return _reopen(ledger, task, decision)
        target, edits = _reverse(queue, written)
        with writing(queue, by, now) as ledger:
            mark(ledger, written, "dropped")
            task = _reopen(ledger, ledger.task(task_id), decision)
            if not edits:
                return task
            reason = f"This takes back: {written.reason}"
            intent = record_intent(queue, ledger, task, "undo", reason, target, edits)
        deliver(queue, intent, now)
    return task


def last_decision(db: Connection, task: Task) -> Decision | None:
    """What an undo would take back."""
    if task.state == "obsolete":
        return None
    query = select(events.c.proposal, proposals.c.state).select_from(events)
    query = query.outerjoin(proposals, proposals.c.id == events.c.proposal)
    query = query.where(events.c.task == task.id).order_by(events.c.id.desc())
    proposal, state = db.execute(query.limit(1)).one()
    if task.state in ("approved", "dismissed") or (state == "rejected" and task.state != "claimed"):
        return Decision(proposal)
    return Decision(None) if task.state in ("done", "snoozed", "parked") else None


def _written_by(db: Connection, task: Task) -> Intent | None:
    if task.state not in ("approved", "done", "dismissed"):
        return None
    purpose = "dismissal" if task.state == "dismissed" else "refresh"
    own = select_intents(db, intents.c.task == task.id, intents.c.purpose == purpose)
    return own[-1] if own and own[-1].state != "dropped" else None


def _reverse(queue: Queue, intent: Intent) -> tuple[Snapshot, list[FileEdit]]:
    tracked = queue.tracked()
    target = queue.delivery.target(tracked)
    landed = shows(tracked, intent.edits)
    if not landed and intent.state != "landed" and queue.delivery.withdraw(intent):
        return target, []
    reversals: list[FileEdit] = []
    for edit in intent.edits:
        if reversal := reverted(edit, content_of(target, edit.path)):
            reversals.append(reversal)
        elif not shows(target, [FileEdit(edit.path, edit.after, edit.before)]):
            raise Refused(
                f"{edit.path} has been edited since, in the same lines; "
                "take the change back by hand, or with git"
            )
    if not reversals and (
        landed or (intent.state == "delivered" and queue.delivery.waiting(intent))
    ):
        raise Refused("the change is on another branch or in another checkout; undo it from there")
    return target, reversals


def _reopen(ledger: Ledger, task: Task, decision: Decision) -> Task:
    successor = ledger.live_task(task.memory)
    if successor and successor.id != task.id:
        return ledger.move(task, "obsolete", f"undone; task {successor.id} has this memory now")
    proposal = ledger.proposal(decision.proposal)
    if proposal and task.state != "done" and proposal.version in (task.version, ""):
        ledger.settle_proposal(task, "withdrawn", "an earlier proposal was brought back")
        restored = update(proposals).where(proposals.c.id == proposal.id)
        ledger.db.execute(restored, {"state": "pending", "verdict": ""})
        if task.state == "open" and proposal.change.action == "fix":
            return ledger.remark(ledger.task(task.id), "undone")
    return ledger.resume(task, "undone")
