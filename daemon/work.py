"""What a worker does with a message: fetch the repository, and audit it if anything has changed."""

import gc
from datetime import datetime

from ..tasks.auditing import Outcome, is_behind, run_audit
from ..tasks.delivery import intents_in, retry_deliveries
from ..tasks.errors import Busy
from ..tasks.health import record_failure
from ..tasks.listing import failed_intents
from ..tasks.queue import Queue
from . import jobs
from .events import failure_text, log, log_failure
from .pulse import Stopping
from .registry import Registry
from .served import Served


def take_job(registry: Registry, name: str, now: datetime) -> None:
    """Never raises: a job that does not end stays in the table, and its message is sent again."""
    if (served := registry.repositories.get(name)) is None:
        log.warning("unknown_repository", repository=name, hint="copy the server's settings here")
        return
    try:
        with registry.store.lock(f"job for {name}", 0), registry.pulse.job(f"audit of {name}"):
            if job := jobs.waiting_job(registry.store, name):
                _do(registry, served, job, now)
        if served.waiting():
            served.send(name)
    except Busy:
        pass
    except Stopping:
        log.info("audit_interrupted", repository=name)
    except Exception as error:
        log_failure("job_failed", error, repository=name)


def _do(registry: Registry, served: Served, job: jobs.Job, now: datetime) -> None:
    try:
        registry.pulse.beat()
        seen = served.fetch()
        registry.pulse.beat()
        with jobs.outlived(served.store, served.name, now):
            outcome = _audit_if_due(served, changed=seen != job.seen, now=now)
    except Exception as error:
        # What a shutdown cut short has not failed.
        registry.pulse.beat()
        record_failure(served.store, served.name, failure_text(error), now=now)
        jobs.finish(served.store, job, None)
        log_failure("audit_failed", error, repository=served.name)
        return
    jobs.finish(served.store, job, seen)
    _report(served, outcome)


def _audit_if_due(served: Served, changed: bool, now: datetime) -> Outcome | None:
    with served.open() as queue:
        if changed or is_behind(queue, now=now) or _lost_a_change(queue):
            log.info("audit_started", repository=served.name)
            # The last one left cycles that hold a great deal, and automatic collections are rare.
            gc.collect()
            return run_audit(queue, now=now, fetch=served.fetch)
        retry_deliveries(queue, now=now)
        return None


def _lost_a_change(queue: Queue) -> bool:
    """A branch that came and went between two fetches leaves no other trace."""
    return not all(map(queue.delivery.waiting, intents_in(queue, "delivered")))


def _report(served: Served, outcome: Outcome | None) -> None:
    say = log.bind(repository=served.name)
    for intent in failed_intents(served.store, [served.name]):
        say.error("delivery_failed", task=intent.task, place=intent.place, error=intent.error)
    if outcome is None:
        return
    for memory in outcome.expired:
        say.info("thread_expired", memory=memory)
    for task in outcome.opened:
        say.info("task_opened", task=task.id, memory=task.memory, reasons=",".join(task.kinds))
    for task in outcome.closed:
        say.info("task_closed", task=task.id, memory=task.memory, state=task.state)
    health = outcome.health
    say.info(
        "audited",
        branch=health.branch,
        commit=health.commit,
        memories=health.memories,
        contradictions=health.contradictions,
        opened=len(outcome.opened),
        closed=len(outcome.closed),
        partial=bool(health.partial),
        seconds=round(health.seconds, 2),
    )
