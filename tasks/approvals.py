"""A person's yes: to exactly what was shown, and only if it is still right."""

from collections.abc import Iterable
from datetime import datetime

from ..codebase.errors import Refused
from ..memories.catalog import Catalog
from ..memories.model import Author
from .applying import check_again, plan_in_target, unchanged
from .delivery import deliver, finish_deliveries, record_intent, turn_to_deliver
from .drafts import basis, draft
from .errors import Overtaken, StillWrong
from .ledger import SYSTEM, Ledger, writing
from .listing import get_proposal
from .model import Change, Intent, Proposal, Task, stated_reason
from .queue import Queue
from .states import UNDECIDED


def approve(queue: Queue, task_id: int, proposal_id: int, *, by: str, now: datetime) -> Intent:
    with turn_to_deliver(queue):
        finish_deliveries(queue, now)
        with writing(queue, by, now) as ledger:
            task, proposal = shown_proposal(ledger, task_id, proposal_id)
        try:
            checked = check_again(queue, task, proposal)
            target, edits = plan_in_target(queue, task, checked, proposal, now.date())
        except (Overtaken, StillWrong) as stale:
            _withdraw(queue, task_id, proposal_id, stale, now)
            raise
        with writing(queue, by, now) as ledger:
            task, _ = shown_proposal(ledger, task_id, proposal_id)
            _accept(ledger, task, proposal.reason)
            intent = record_intent(queue, ledger, task, "refresh", proposal.reason, target, edits)
        return deliver(queue, intent, now)


def settle(
    queue: Queue,
    task_id: int,
    change: Change,
    version: str,
    reason: str = "",
    *,
    by: str,
    now: datetime,
) -> Intent:
    """A person's own edit, "still true" or "archive", of the `version` that they were shown."""
    reason = stated_reason(reason.strip() or f"{change.action}, by {by}")
    with turn_to_deliver(queue):
        finish_deliveries(queue, now)
        with writing(queue, by, now) as ledger:
            task = undecided(ledger, task_id)
            pending = ledger.proposal(task.proposal)
        uncommitted = pending.uncommitted if pending else task.uncommitted
        catalog = Catalog(basis(queue, uncommitted, deciding=True))
        checked = draft(catalog, unchanged(catalog, task, version), change, Author(by), now.date())
        target, edits = plan_in_target(queue, task, checked, None, now.date())
        with writing(queue, by, now) as ledger:
            ledger.add_proposal(
                undecided(ledger, task_id), change, reason, checked.details(uncommitted)
            )
            _accept(ledger, ledger.task(task_id), reason)
            intent = record_intent(queue, ledger, task, "refresh", reason, target, edits)
        return deliver(queue, intent, now)


def approve_fixes(
    queue: Queue, proposal_ids: Iterable[int], *, by: str, now: datetime
) -> dict[int, Intent | Refused]:
    """Mechanical suggestions only. One that is refused stops no other."""
    results: dict[int, Intent | Refused] = {}
    for proposal in [get_proposal(queue.store, number) for number in proposal_ids]:
        try:
            if proposal.change.action != "fix":
                raise Refused(f"proposal {proposal.id} is not mechanical; approve it by itself")
            results[proposal.id] = approve(queue, proposal.task, proposal.id, by=by, now=now)
        except Refused as refusal:
            results[proposal.id] = refusal
    return results


def undecided(ledger: Ledger, task_id: int) -> Task:
    task = ledger.task(task_id)
    if task.state not in UNDECIDED:
        raise Refused(f"task {task_id} is {task.state} already")
    return task


def shown_proposal(ledger: Ledger, task_id: int, proposal_id: int | None) -> tuple[Task, Proposal]:
    """The task's pending proposal, provided that it is the one named."""
    task = undecided(ledger, task_id)
    proposal = ledger.proposal(task.proposal)
    if proposal is None:
        raise Refused(f"task {task_id} has no proposal now: {task.note}")
    if proposal_id not in (None, proposal.id):
        raise Refused(f"task {task_id} has another proposal than the one shown; look at it again")
    return task, proposal


def _accept(ledger: Ledger, task: Task, note: str) -> None:
    ledger.move(task, "approved", note)
    ledger.settle_proposal(task, "approved")


def _withdraw(queue: Queue, task_id: int, proposal_id: int, cause: Refused, now: datetime) -> None:
    note = f"not applied: {cause}"
    with writing(queue, SYSTEM, now) as ledger:
        task, _ = shown_proposal(ledger, task_id, proposal_id)
        ledger.settle_proposal(task, "withdrawn", note)
        if task.state == "proposed":
            ledger.send_back(task, note, "obsolete")
        else:
            ledger.remark(task, note)
