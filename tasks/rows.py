"""Between table rows and the queue's values."""

import os
from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, select

from ..checks.audit import as_json
from ..checks.findings import Evidence, Finding
from ..memories.identity import Identity
from .model import Change, FileEdit, Intent, Proposal, Reason, Task
from .schema import edits, intents, proposals, tasks

T = TypeVar("T", Task, Proposal, Intent)
Condition = ColumnElement[bool]


def task_query(*conditions: Condition) -> Select[*tuple[Any, ...]]:
    pending = (proposals.c.task == tasks.c.id) & (proposals.c.state == "pending")
    proposal = select(proposals.c.id).where(pending).correlate(tasks).scalar_subquery()
    return select(tasks, proposal.label("proposal")).where(*conditions)


def as_task(row: RowMapping) -> Task:
    reasons = tuple(map(_as_reason, row["reasons"]))
    return _build(Task, row, reasons=reasons, identity=Identity(*row["identity"]))


def select_tasks(db: Connection, *conditions: Condition) -> list[Task]:
    return [as_task(row) for row in db.execute(task_query(*conditions)).mappings()]


def select_proposals(
    db: Connection, *conditions: Condition, limit: int | None = None
) -> list[Proposal]:
    """Oldest first. Conditions may name the columns of `tasks`."""
    query = select(proposals).join(tasks).where(*conditions).order_by(proposals.c.id).limit(limit)
    return [
        _build(
            Proposal,
            row,
            cited=tuple((key, digest) for key, digest in row["cited"]),
            change=Change(row["action"], **row["content"]),
        )
        for row in db.execute(query).mappings()
    ]


def select_intents(db: Connection, *conditions: Condition) -> list[Intent]:
    """Oldest first. Conditions may name the columns of `tasks`."""
    query = select(intents).join(tasks).where(*conditions).order_by(intents.c.id)
    return [
        _build(Intent, row, place=os.fsdecode(row["place"]), edits=_edits_of(db, row["id"]))
        for row in db.execute(query).mappings().all()
    ]


def reason_columns(reasons: Sequence[Reason]) -> dict[str, Any]:
    return {
        "reasons": [r._asdict() | {"finding": r.finding and as_json(r.finding)} for r in reasons],
        "kinds": f",{','.join(dict.fromkeys(reason.kind for reason in reasons))},",
    }


def _as_reason(stored: dict[str, Any]) -> Reason:
    if finding := stored["finding"]:
        evidence = finding["evidence"] and Evidence(**finding["evidence"])
        finding = Finding(**finding)._replace(evidence=evidence)
    return Reason(stored["kind"], stored["key"], stored["message"], finding)


def _edits_of(db: Connection, intent_id: int) -> tuple[FileEdit, ...]:
    rows = db.execute(select(edits).where(edits.c.intent == intent_id).order_by(edits.c.position))
    return tuple(FileEdit(os.fsdecode(row.path), row.before, row.after) for row in rows)


def _build(kind: type[T], row: RowMapping, **others: Any) -> T:
    columns = {name: row[name] for name in kind.__dataclass_fields__ if name not in others}
    return kind(**columns, **others)
