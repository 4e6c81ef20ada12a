"""Getting a decision into git. No transaction covers both, so: record, write, then observe."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from sqlalchemy import func, insert, select, update

from ..codebase.errors import MemvetError, Refused
from ..codebase.snapshot import Snapshot
from ..memories.writer import refuse_ignored
from .errors import Overtaken
from .ledger import SYSTEM, Ledger, writing
from .model import FileEdit, Intent, IntentState, Purpose, Task
from .rows import select_intents
from .schema import edits, intents, tasks

if TYPE_CHECKING:
    from .queue import Queue

_TURN_SECONDS = 120
_SUBJECT_LENGTH = 72


class Delivery(Protocol):
    @property
    def checkout(self) -> bool:
        """Whether `target` is a working tree, whose uncommitted memories count too."""
        ...

    def target(self, tracked: Snapshot) -> Snapshot:
        """What edits are planned on."""
        ...

    def place(self, task_id: int, number: int) -> str:
        """Where a task's `number`th change will go."""
        ...

    def write(self, intent: Intent) -> str | None:
        """Has the same effect however often it is called. Returns a link, if there is one.

        Raises `Refused` on a conflict. After any other `MemvetError` it is called again later.
        """
        ...

    def waiting(self, intent: Intent) -> bool:
        """Whether what was written can still reach the tracked branch."""
        ...

    def withdraw(self, intent: Intent) -> bool:
        """Take back a change that has not landed. False if that takes a change of its own."""
        ...


def turn_to_deliver(queue: "Queue") -> AbstractContextManager[None]:
    """Held from planning to writing, so that two approvals in one file build on each other."""
    return queue.store.lock(f"change to the files of {queue.name}", _TURN_SECONDS)


def record_intent(
    queue: "Queue",
    ledger: Ledger,
    task: Task,
    purpose: Purpose,
    reason: str,
    base: Snapshot,
    changes: Sequence[FileEdit],
) -> Intent:
    db = ledger.db
    if queue.delivery.checkout:
        refuse_ignored(base, [edit.path for edit in changes])
    for stuck in select_intents(db, intents.c.task == task.id, intents.c.state == "recorded"):
        raise Refused(f"an earlier change for task {task.id} is not delivered yet: {stuck.error}")
    earlier = db.scalar(select(func.count()).where(intents.c.task == task.id)) or 0
    place = os.fsencode(queue.delivery.place(task.id, earlier + 1))
    what = {"task": task.id, "purpose": purpose, "subject": _subject(task, purpose)}
    who = {"author": ledger.by, "created_at": ledger.now, "reason": reason}
    row = what | who | {"state": "recorded", "base": base.commit, "place": place}
    intent_id = db.execute(insert(intents).returning(intents.c.id), row).scalar_one()
    for position, edit in enumerate(changes):
        key = {"intent": intent_id, "position": position}
        db.execute(insert(edits), edit._asdict() | key | {"path": os.fsencode(edit.path)})
    return select_intents(db, intents.c.id == intent_id)[0]


def deliver(queue: "Queue", intent: Intent, now: datetime) -> Intent:
    """Needs `turn_to_deliver`. A write that failed comes back with its `error`."""
    try:
        outcome = {"state": "delivered", "link": queue.delivery.write(intent), "error": None}
    except Refused as conflict:
        with writing(queue, SYSTEM, now) as ledger:
            mark(ledger, intent, "dropped")
            if (task := ledger.task(intent.task)).state == "approved":
                ledger.move(task, "open", f"not applied: {conflict}")
        raise Overtaken(str(conflict)) from conflict
    except (MemvetError, OSError) as failure:
        outcome = {"error": str(failure)}
    with writing(queue, SYSTEM, now) as ledger:
        ledger.db.execute(update(intents).where(intents.c.id == intent.id), outcome)
        return select_intents(ledger.db, intents.c.id == intent.id)[0]


def retry_deliveries(queue: "Queue", *, now: datetime) -> None:
    """Finish what a crash or a failure left unwritten, and only that: nothing is replayed."""
    if intents_in(queue, "recorded"):
        with turn_to_deliver(queue):
            finish_deliveries(queue, now)


def finish_deliveries(queue: "Queue", now: datetime) -> None:
    """Needs `turn_to_deliver`."""
    for intent in intents_in(queue, "recorded"):
        try:
            deliver(queue, intent, now)
        except Overtaken:
            continue


def intents_in(queue: "Queue", *states: IntentState) -> list[Intent]:
    with queue.store.read() as db:
        return select_intents(db, tasks.c.repository == queue.name, intents.c.state.in_(states))


def mark(ledger: Ledger, intent: Intent, state: IntentState) -> None:
    """One that was dropped meanwhile stays dropped."""
    standing = (intents.c.id == intent.id) & (intents.c.state != "dropped")
    ledger.db.execute(update(intents).where(standing), {"state": state, "error": None})


def _subject(task: Task, purpose: Purpose) -> str:
    verb = {"refresh": "Refresh", "dismissal": "Dismiss findings in", "undo": "Undo a change to"}
    return " ".join(f"{verb[purpose]} memory: {task.title}".split())[:_SUBJECT_LENGTH]
