"""Claims. Each has a lease and a token of its own, so a holder who returns late is refused."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import select, update

from ..codebase.errors import Refused
from .ledger import SYSTEM, Ledger, writing
from .listing import MOST_URGENT_FIRST
from .model import Lease, Task, stated_reason
from .queue import Queue
from .schema import tasks

LEASE = timedelta(minutes=30)
RELEASED = "released: "
_UNTRIED = "given back untried: "
OVERTAKEN = "overtaken by an edit to the memory"


def claim(
    queue: Queue,
    task_id: int | None = None,
    *,
    by: str,
    now: datetime,
    request_key: str | None = None,
    skip: Collection[int] = (),
) -> Lease | None:
    """That task, or the most urgent; None if none is open. A key makes a retry safe."""
    with writing(queue, by, now) as ledger:
        catch_up(ledger)
        if request_key:
            for task in ledger.tasks(tasks.c.holder == by, tasks.c.request_key == request_key):
                if task_id not in (None, task.id):
                    raise Refused(f"that request key has already claimed task {task.id}")
                return _lease(ledger, task.id)
        if task_id is not None and (state := ledger.task(task_id).state) != "open":
            raise Refused(f"task {task_id} is {state}, and only an open task can be claimed")
        claimed = _take(ledger, task_id, request_key or None, skip)
        if claimed is None:
            return None
        ledger.log(claimed, "open", "claimed", "")
        return _lease(ledger, claimed)


def renew(queue: Queue, task_id: int, token: str, *, now: datetime) -> Lease:
    with writing(queue, SYSTEM, now) as ledger:
        ledger.amend(held_task(ledger, task_id, token), {"lease_until": now + LEASE})
        return _lease(ledger, task_id)


def release(
    queue: Queue,
    task_id: int,
    token: str,
    reason: str,
    *,
    now: datetime,
    disputed: bool = False,
    counted: bool = True,
) -> Task:
    """`disputed`: the holder thinks the finding wrong, so the task is parked for a person.

    Not `counted`: the holder was stopped or is out of order, which says nothing about the task.
    """
    note = (RELEASED if counted else _UNTRIED) + stated_reason(reason)
    with writing(queue, SYSTEM, now) as ledger:
        task = held_task(ledger, task_id, token)
        if disputed or not counted:
            return ledger.move(task, "parked" if disputed else "open", note, task.holder or "")
        return ledger.fail_attempt(task, note, task.holder or "")


def given_back_untried(queue: Queue) -> list[int]:
    """The open tasks whose last release was not counted."""
    query = select(tasks.c.id).where(tasks.c.repository == queue.name, tasks.c.state == "open")
    with queue.store.read() as db:
        return list(db.scalars(query.where(tasks.c.note.startswith(_UNTRIED))))


def held_task(ledger: Ledger, task_id: int, token: str) -> Task:
    task = ledger.task(task_id)
    if task.lease_until and task.lease_until > ledger.now and _token(ledger, task_id) == token:
        return task
    if task.state in ("open", "claimed"):
        raise Refused(
            f"your lease on task {task_id} has ended, or that is not its token; claim it again"
        )
    raise Refused(f"you hold no lease on task {task_id}, which is {task.state}; claim another")


def catch_up(ledger: Ledger) -> None:
    """End the leases and snoozes whose time has come."""
    for task in ledger.tasks(tasks.c.state == "claimed", tasks.c.lease_until <= ledger.now):
        ledger.fail_attempt(task, f"the lease of {task.holder} ran out", SYSTEM)
    due = tasks.c.snoozed_until <= ledger.now.date()
    for task in ledger.tasks(tasks.c.state == "snoozed", due):
        ledger.resume(task, "the snooze is over", SYSTEM)


def _take(
    ledger: Ledger, task_id: int | None, request_key: str | None, skip: Collection[int]
) -> int | None:
    is_open = (tasks.c.repository == ledger.repository) & (tasks.c.state == "open")
    first = select(tasks.c.id).where(is_open, tasks.c.id.not_in(list(skip)))
    first = first.order_by(*MOST_URGENT_FIRST).limit(1).correlate(None).scalar_subquery()
    taking = update(tasks).where(is_open, tasks.c.id == (task_id or first))
    lease = {"token": secrets.token_hex(16), "lease_until": ledger.now + LEASE}
    holder = {"holder": ledger.by, "request_key": request_key}
    taking = taking.values(state="claimed", updated_at=ledger.now, **lease, **holder)
    return ledger.db.scalar(taking.returning(tasks.c.id))


def _token(ledger: Ledger, task_id: int) -> str:
    return ledger.db.execute(select(tasks.c.token).where(tasks.c.id == task_id)).scalar_one()


def _lease(ledger: Ledger, task_id: int) -> Lease:
    task = ledger.task(task_id)
    assert task.lease_until
    return Lease(task, _token(ledger, task_id), task.lease_until)
