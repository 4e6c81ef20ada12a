"""What each audit found, kept for `status`, the charts and the metrics."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, insert, select, update

from ..memories.model import Lifespan, Problem
from .ledger import register
from .schema import audits, repositories
from .store import Store


@dataclass(frozen=True)
class LifespanHealth:
    memories: int
    overdue: int
    # The mean, from 0 to 1.
    freshness: float


@dataclass(frozen=True)
class Health:
    at: datetime
    branch: str
    commit: str
    seconds: float
    # Memories that are not retired, and how many of them are in each condition.
    memories: int
    contradicted: int
    suspected: int
    overdue: int
    expired: int
    verified: int
    # Findings and claims.
    contradictions: int
    suspects: int
    held: int
    unchecked: int
    undecided: int
    # Memories that get a task once there is room for it.
    held_back: int
    # History or content was missing, so no task was closed.
    partial: bool
    problems: tuple[Problem, ...]
    lifespans: dict[Lifespan, LifespanHealth]


class RepositoryState(NamedTuple):
    name: str
    # None: its default branch.
    branch: str | None
    # Why the last audit failed, if it did.
    error: str | None
    failed_at: datetime | None


def latest_health(store: Store, name: str) -> Health | None:
    query = select(audits).where(audits.c.repository == name).order_by(audits.c.number.desc())
    return next(iter(_read(store, query.limit(1))), None)


def health_history(store: Store, name: str, days: int = 90) -> list[Health]:
    """The last audit of each of the latest `days` days that had one, oldest first."""
    own = audits.c.repository == name
    last = select(func.max(audits.c.number)).where(own).group_by(audits.c.day)
    last = last.order_by(audits.c.day.desc()).limit(days).correlate(None)
    return _read(store, select(audits).where(own, audits.c.number.in_(last)).order_by(audits.c.day))


def list_repositories(store: Store) -> list[RepositoryState]:
    query = select(*repositories.c[RepositoryState._fields]).order_by(repositories.c.name)
    with store.read() as db:
        return [RepositoryState(*row) for row in db.execute(query)]


def record_failure(store: Store, name: str, message: str, *, now: datetime) -> None:
    with store.write() as db:
        register(db, name)
        own = update(repositories).where(repositories.c.name == name)
        db.execute(own.values(error=message, failed_at=now))


def record_health(db: Connection, name: str, number: int, health: Health) -> None:
    figures = {key: value for key, value in asdict(health).items() if key != "at"}
    when = {"number": number, "day": health.at.date(), "at": health.at}
    db.execute(insert(audits), when | {"repository": name, "health": figures})


def _read(store: Store, query: Select[*tuple[Any, ...]]) -> list[Health]:
    with store.read() as db:
        return [_as_health(row.at, row.health) for row in db.execute(query)]


def _as_health(at: datetime, stored: dict[str, Any]) -> Health:
    stored["problems"] = tuple(Problem(*problem) for problem in stored["problems"])
    stored["lifespans"] = {name: LifespanHealth(**of) for name, of in stored["lifespans"].items()}
    return Health(at, **stored)
