"""Reading the queue, across repositories. `repositories=None` means all of them."""

import posixpath
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, or_, select

from ..codebase.errors import MemvetError
from ..codebase.snapshot import ancestors
from ..memories.model import SEVERITIES, Severity
from ..memories.paging import Page, offset_of
from . import schema
from .errors import NoSuchTask
from .model import Event, Intent, Proposal, ReasonKind, Task
from .rows import Condition, as_task, select_intents, select_proposals, select_tasks, task_query
from .schema import MAX_ID, events, intents, proposals, task_counts, tasks
from .states import LIVE, STATES, State
from .store import Store

MOST_URGENT_FIRST = (tasks.c.urgency, tasks.c.since, tasks.c.id)
_LARGEST_GROUPS = 10


class Filter(NamedTuple):
    repositories: Collection[str] | None = None
    states: Collection[State] = LIVE
    kind: ReasonKind | None = None
    # That severity and above.
    severity: Severity | None = None
    # A file or folder that the memory is in, is scoped to, or has evidence in.
    path: str | None = None
    memory: str | None = None
    # Part of the memory's title, id or file.
    text: str | None = None


class FixGroup(NamedTuple):
    """The mechanical suggestions that one commit caused."""

    repository: str
    commit: str
    total: int
    proposals: tuple[Proposal, ...]


def list_tasks(store: Store, where: Filter, page: int = 1, size: int = 50) -> Page[Task]:
    narrowing = _narrowing(where, store.engine.name)
    conditions = [
        _among(tasks.c.repository, where.repositories),
        tasks.c.state.in_(where.states),
        *narrowing,
    ]
    start = _offset(page, size)
    ids = select(tasks.c.id).where(*conditions).order_by(*MOST_URGENT_FIRST)
    chosen = tasks.c.id.in_(ids.offset(start).limit(size).correlate(None))
    with store.read() as db:
        rows = db.execute(task_query(chosen).order_by(*MOST_URGENT_FIRST)).mappings()
        found = list(map(as_task, rows))
        if len(found) < size and (found or not start):
            # The last page tells the total, and counting would read every task once more.
            total = start + len(found)
        elif narrowing:
            total = db.scalar(select(func.count()).select_from(tasks).where(*conditions)) or 0
        else:
            total = sum(map(_counts(db, where.repositories).__getitem__, set(where.states)))
    return Page(found, page, size, total)


def get_task(store: Store, task_id: int) -> Task:
    with store.read() as db:
        if 0 < task_id <= MAX_ID and (found := select_tasks(db, tasks.c.id == task_id)):
            return found[0]
    raise NoSuchTask(task_id)


def count_by_state(store: Store, repositories: Collection[str] | None = None) -> dict[State, int]:
    with store.read() as db:
        return _counts(db, repositories)


def get_proposal(store: Store, proposal_id: int) -> Proposal:
    with store.read() as db:
        wanted = proposals.c.id == proposal_id
        if 0 < proposal_id <= MAX_ID and (found := select_proposals(db, wanted)):
            return found[0]
    raise MemvetError(f"there is no proposal {proposal_id}")


def proposals_of(store: Store, task_id: int) -> list[Proposal]:
    with store.read() as db:
        return select_proposals(db, proposals.c.task == task_id)


def intents_of(store: Store, task_id: int) -> list[Intent]:
    with store.read() as db:
        return select_intents(db, intents.c.task == task_id)


def failed_intents(store: Store, repositories: Collection[str] | None = None) -> list[Intent]:
    failed = (intents.c.state == "recorded") & intents.c.error.is_not(None)
    with store.read() as db:
        return select_intents(db, failed, _among(tasks.c.repository, repositories))


def list_events(
    store: Store,
    repositories: Collection[str] | None = None,
    task: int | None = None,
    memory: str | None = None,
    page: int = 1,
    size: int = 50,
) -> Page[Event]:
    """Newest first."""
    conditions = [_among(events.c.repository, repositories)]
    if task is not None:
        conditions.append(events.c.task == task)
    if memory is not None:
        own = select(tasks.c.id).where(tasks.c.memory == memory).correlate(None)
        conditions.append(events.c.task.in_(own))
    query = select(events, tasks.c.memory).join(tasks, tasks.c.id == events.c.task)
    query = query.where(*conditions).order_by(events.c.id.desc())
    with store.read() as db:
        total = db.scalar(select(func.count()).select_from(events).where(*conditions)) or 0
        rows = db.execute(query.offset(_offset(page, size)).limit(size)).mappings()
        return Page([Event(**row) for row in rows], page, size, total)


def fix_groups(
    store: Store,
    repositories: Collection[str] | None = None,
    commit: str = "",
    limit: int | None = None,
) -> list[FixGroup]:
    """The largest groups, with one proposal each as a sample; or one commit's, up to `limit`."""
    waiting = [
        proposals.c.state == "pending",
        proposals.c.cause.startswith(commit, autoescape=True),
        _among(tasks.c.repository, repositories),
        tasks.c.state.in_(("open", "claimed", "parked")),
    ]
    key, size, first = (
        (tasks.c.repository, proposals.c.cause),
        func.count(),
        func.min(proposals.c.id),
    )
    query = select(*key, size, first).join_from(proposals, tasks).where(*waiting).group_by(*key)
    groups: list[FixGroup] = []
    with store.read() as db:
        for name, cause, total, sample in db.execute(
            query.order_by(size.desc(), first).limit(_LARGEST_GROUPS)
        ).all():
            own = [*waiting, tasks.c.repository == name, proposals.c.cause == cause]
            found = select_proposals(
                db, *(own if commit else [proposals.c.id == sample]), limit=limit
            )
            groups.append(FixGroup(name, cause, total, tuple(found)))
    return groups


def _narrowing(where: Filter, dialect: str) -> list[Condition]:
    conditions: list[Condition] = []
    if where.kind:
        conditions.append(tasks.c.kinds.contains(f",{where.kind},"))
    if where.severity:
        conditions.append(tasks.c.severity.in_(SEVERITIES[SEVERITIES.index(where.severity) :]))
    if where.memory:
        conditions.append(tasks.c.memory == where.memory)
    if where.text:
        columns = tasks.c.title, tasks.c.memory, tasks.c.file
        # SQLite's LIKE ignores case already, and lowering each value would double the time.
        tests = (c.contains if dialect == "sqlite" else c.icontains for c in columns)
        conditions.append(or_(*(has(where.text, autoescape=True) for has in tests)))
    if path := posixpath.normpath(f"/{where.path or ''}").strip("/"):
        marks: Sequence[str] = [f"\n{path}/", *(f"\n{above}/\n" for above in ancestors(path))]
        conditions.append(or_(*(tasks.c.paths.contains(mark, autoescape=True) for mark in marks)))
    return conditions


def _counts(db: Connection, repositories: Collection[str] | None) -> dict[State, int]:
    counts = dict.fromkeys(STATES, 0)
    for row in db.execute(
        select(task_counts).where(_among(task_counts.c.repository, repositories))
    ):
        counts[row.state] += row.number
    return counts


def _among(column: ColumnElement[str], names: Collection[str] | None) -> Condition:
    # Naming them all lets the indexes that start with the repository serve.
    return column.in_(select(schema.repositories.c.name) if names is None else list(names))


def _offset(page: int, size: int) -> int:
    return min(offset_of(page, size), MAX_ID)
