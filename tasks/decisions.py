"""A person's other answers: no, not now, and false alarm."""

from collections.abc import Collection
from datetime import date, datetime

from ..checks.dismissals import plan_dismissals
from ..codebase.errors import MemvetError, Refused
from .approvals import shown_proposal, undecided
from .delivery import deliver, record_intent, turn_to_deliver
from .ledger import writing
from .model import Task, stated_reason
from .patches import edits_of
from .queue import Queue
from .states import UNDECIDED
from .store import Store
from .undoing import last_decision

SNOOZE_DAYS = 14


def allowed(store: Store, task: Task) -> set[str]:
    """The decisions that the task's state admits."""
    names = {"settle", "dismiss", "snooze"} if task.state in UNDECIDED else set[str]()
    if task.proposal:
        names |= {"approve", "reject"}
    with store.read() as db:
        return names | {"undo"} if last_decision(db, task) else names


def reject(
    queue: Queue,
    task_id: int,
    reason: str,
    *,
    by: str,
    now: datetime,
    proposal_id: int | None = None,
) -> Task:
    """The reason goes into the brief of whoever tries next."""
    reason = stated_reason(reason)
    with writing(queue, by, now) as ledger:
        task, proposal = shown_proposal(ledger, task_id, proposal_id)
        ledger.settle_proposal(task, "rejected", reason)
        if proposal.change.action == "fix":
            return ledger.remark(task, f"suggestion rejected: {reason}")
        return ledger.send_back(task, f"rejected: {reason}", "dismissed")


def snooze(queue: Queue, task_id: int, until: date, *, by: str, now: datetime) -> Task:
    """Until that day, or until a new contradiction."""
    if until <= now.date():
        raise MemvetError(f"{until} is not after today, {now.date()}")
    with writing(queue, by, now) as ledger:
        task = undecided(ledger, task_id)
        return ledger.move(task, "snoozed", f"snoozed until {until}", snoozed_until=until)


def dismiss(
    queue: Queue,
    task_id: int,
    reason: str,
    *,
    by: str,
    now: datetime,
    shown: Collection[str] | None = None,
) -> Task:
    """Findings are dismissed by files in git, so that CI and other clones agree.

    `shown` are the keys of the reasons that the person saw.
    """
    reason = stated_reason(reason)
    with turn_to_deliver(queue):
        target = queue.delivery.target(queue.tracked())
        with writing(queue, by, now) as ledger:
            task = undecided(ledger, task_id)
            if shown is not None and any(reason.key not in shown for reason in task.reasons):
                raise Refused(f"task {task_id} has a reason that was not shown; look at it again")
            task = ledger.move(task, "dismissed", reason)
            edits = edits_of(target, plan_dismissals(task.findings, reason, by, now.date()))
            if not edits:
                return task
            intent = record_intent(queue, ledger, task, "dismissal", reason, target, edits)
        deliver(queue, intent, now)
    return task
