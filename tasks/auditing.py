"""Auditing the tracked branch and reconciling the queue: for the command, the daemon and MCP."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select, update

from ..codebase.errors import MemvetError, Refused
from ..codebase.snapshot import Snapshot
from .assessment import Assessment
from .delivery import intents_in, retry_deliveries
from .health import Health, latest_health, record_failure, record_health
from .leases import catch_up
from .ledger import SYSTEM, Ledger, writing
from .measuring import measure
from .model import Intent, IntentState, Task
from .patches import shows
from .queue import Queue
from .reconciling import reconcile
from .reconciling.sweep import Sweep
from .schema import events, repositories

_TURN_SECONDS = 900


class Outcome(NamedTuple):
    health: Health
    opened: list[Task]
    closed: list[Task]
    # Ids of the threads that this audit was the first to find expired.
    expired: list[str]
    # By id, the tasks that were there already and have a new contradiction, with a note on it.
    worsened: dict[int, str]


class Start(NamedTuple):
    """The queue as it was before git was read. What was decided later is not judged."""

    number: int
    last_event: int
    delivered: frozenset[int]


def run_audit(
    queue: Queue, *, now: datetime, fetch: Callable[[], object] | None = None, wait: bool = True
) -> Outcome:
    """`fetch` brings the clone up to date. Without `wait`, raises `Busy` if an audit is running."""
    with queue.store.lock(f"audit of {queue.name}", _TURN_SECONDS if wait else 0):
        start = start_audit(queue, now)
        try:
            if fetch:
                fetch()
            return finish_audit(queue, start, now)
        except Refused:
            raise
        except MemvetError as error:
            with suppress(MemvetError):
                record_failure(queue.store, queue.name, str(error), now=now)
            raise


def is_behind(queue: Queue, *, now: datetime) -> bool:
    health = latest_health(queue.store, queue.name)
    return not health or (health.commit, health.at.date()) != (queue.tip(), now.date())


def audit_if_behind(queue: Queue, *, now: datetime) -> Outcome | None:
    return run_audit(queue, now=now) if is_behind(queue, now=now) else None


def assess(queue: Queue, *, now: datetime) -> Health:
    """What an audit would find now. It changes nothing."""
    began = time.monotonic()
    assessment = _assessment(
        queue, queue.tracked(), intents_in(queue, "recorded", "delivered"), now
    )
    return measure(assessment, now, queue.tracked_branch(), time.monotonic() - began, 0)


def start_audit(queue: Queue, now: datetime) -> Start:
    with writing(queue, SYSTEM, now) as ledger:
        counted = update(repositories).where(repositories.c.name == queue.name)
        counted = counted.values(audits_started=repositories.c.audits_started + 1)
        number = ledger.db.execute(counted.returning(repositories.c.audits_started)).scalar_one()
        last_event = select(func.max(events.c.id)).where(events.c.repository == queue.name)
        last_event = ledger.db.scalar(last_event) or 0
    return Start(number, last_event, frozenset(i.id for i in intents_in(queue, "delivered")))


def finish_audit(queue: Queue, start: Start, now: datetime) -> Outcome:
    began = time.monotonic()
    branch, tracked = queue.tracked_branch(), queue.tracked()
    retry_deliveries(queue, now=now)
    under_way = intents_in(queue, "recorded", "delivered")
    fates = _observe(queue, tracked, under_way, start)
    assessment = _assessment(queue, tracked, [i for i in under_way if i.id not in fates], now)
    with writing(queue, SYSTEM, now) as ledger:
        _take_over(ledger, start, queue.branch)
        catch_up(ledger)
        sweep = Sweep(ledger, assessment, _decided_since(ledger, start))
        reconcile(sweep, fates)
        health = measure(assessment, now, branch, time.monotonic() - began, sweep.held_back)
        record_health(ledger.db, queue.name, start.number, health)
    return Outcome(health, sweep.opened, sweep.closed, sweep.expired, sweep.worsened)


def _assessment(
    queue: Queue, tracked: Snapshot, under_way: Iterable[Intent], now: datetime
) -> Assessment:
    dismissing = {edit.path for i in under_way if i.purpose == "dismissal" for edit in i.edits}
    working = queue.delivery.target(tracked) if queue.delivery.checkout else None
    return Assessment(tracked, working, dismissing, now.date())


def _observe(
    queue: Queue, tracked: Snapshot, intents: Iterable[Intent], start: Start
) -> dict[int, IntentState]:
    """Which delivered changes have reached the tracked branch, and which never will."""
    fates: dict[int, IntentState] = {}
    waiting = queue.delivery.waiting
    for intent in intents:
        missing = tuple(edit for edit in intent.edits if not shows(tracked, [edit]))
        if intent.state == "delivered" and not missing:
            fates[intent.id] = "landed"
        elif intent.id in start.delivered and not waiting(replace(intent, edits=missing)):
            fates[intent.id] = "dropped"
    return fates


def _take_over(ledger: Ledger, start: Start, branch: str | None) -> None:
    """The lock is not enough: one on PostgreSQL is lost with its connection, unnoticed."""
    values = {"audit_recorded": start.number, "error": None, "failed_at": None}
    newest = update(repositories).where(
        repositories.c.name == ledger.repository, repositories.c.audit_recorded < start.number
    )
    if not ledger.db.execute(newest, values | ({"branch": branch} if branch else {})).rowcount:
        raise Refused("an audit that started later has finished first, so this one is left out")


def _decided_since(ledger: Ledger, start: Start) -> set[int]:
    """Tasks that may rest on a newer commit than this audit read."""
    decision = events.c.after.in_(("proposed", "approved")) | events.c.before.is_(None)
    query = select(events.c.task).where(
        events.c.repository == ledger.repository,
        events.c.id > start.last_event,
        events.c.actor != SYSTEM,
        decision,
    )
    return set(ledger.db.scalars(query))
