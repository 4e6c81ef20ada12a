"""Which repositories wait for a worker. A message only points here, so losing one loses nothing."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import case, select, update

from ..codebase.errors import MemvetError
from ..tasks.schema import audit_jobs
from ..tasks.store import Store, insert_new

_WAITING = audit_jobs.c.requested > audit_jobs.c.served

_MAX_UNFINISHED = 3
_FIRST_REST_HOURS, _LONGEST_REST_HOURS = 1, 24


class Job(NamedTuple):
    repository: str
    # Requests are counted, so one that arrives while a job runs is not lost with its end.
    number: int
    # Stands for the branches that the last audit saw. None asks for an audit even of the same ones.
    seen: str | None


def request(store: Store, repository: str, *, force: bool) -> bool:
    """Ask for a look at the repository or, with `force`, an audit. True if none was waiting."""
    row = audit_jobs.c.repository == repository
    count = update(audit_jobs).where(row).values(requested=audit_jobs.c.requested + 1)
    with store.write() as db:
        db.execute(insert_new(db, audit_jobs).values(repository=repository))
        first = db.execute(count.where(~_WAITING)).rowcount > 0
        if force:
            db.execute(count.values(seen=None))
    return first


def waiting(store: Store) -> set[str]:
    with store.read() as db:
        return set(db.scalars(select(audit_jobs.c.repository).where(_WAITING)))


def waiting_job(store: Store, repository: str) -> Job | None:
    query = select(audit_jobs.c.repository, audit_jobs.c.requested, audit_jobs.c.seen)
    with store.read() as db:
        row = db.execute(query.where(audit_jobs.c.repository == repository, _WAITING)).first()
    return Job(*row) if row else None


@contextmanager
def outlived(store: Store, repository: str, now: datetime) -> Generator[None]:
    """Around work that may end the process, as by exhausting its memory.

    A repository that keeps doing so is rested, so that the others are still served.
    """
    row = audit_jobs.c.repository == repository
    with store.write() as db:
        query = select(audit_jobs.c.unfinished, audit_jobs.c.started_at)
        deaths, last = db.execute(query.where(row)).one()
        if deaths >= _MAX_UNFINISHED and now < (due := last + _rest(deaths)):
            raise MemvetError(
                f"memvet died during its last {deaths} audits, perhaps for want of memory; "
                f"the next try is after {due:%Y-%m-%d %H:%M} UTC"
            )
        db.execute(update(audit_jobs).where(row).values(unfinished=deaths + 1, started_at=now))
    try:
        yield
    finally:
        with store.write() as db:
            db.execute(update(audit_jobs).where(row).values(unfinished=0))


def _rest(deaths: int) -> timedelta:
    hours = _FIRST_REST_HOURS << (deaths - _MAX_UNFINISHED)
    return timedelta(hours=min(hours, _LONGEST_REST_HOURS))


def finish(store: Store, job: Job, seen: str | None) -> None:
    undisturbed = audit_jobs.c.requested == job.number
    with store.write() as db:
        db.execute(
            update(audit_jobs)
            .where(audit_jobs.c.repository == job.repository, audit_jobs.c.served < job.number)
            .values(served=job.number, seen=case((undisturbed, seen), else_=None))
        )
