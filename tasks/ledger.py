"""One transaction on one repository's queue. Every change of state passes through here."""

from collections import Counter
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, insert, select, update

from ..codebase.errors import Refused
from .errors import NoSuchTask
from .model import Change, Proposal, ProposalState, Task
from .rows import Condition, reason_columns, select_proposals, select_tasks
from .schema import MAX_ID, events, proposals, repositories, task_counts, tasks
from .states import CLOSED, LIVE, MOVES, STATES, State
from .store import insert_new
from .waiting import Waiting, leave_waiting

if TYPE_CHECKING:
    from .queue import Queue

# The actor of what nobody decided.
SYSTEM = "memvet"
MAX_ATTEMPTS = 3

_UNHELD = dict.fromkeys(("holder", "token", "request_key", "lease_until", "snoozed_until"))


@contextmanager
def writing(queue: "Queue", by: str, now: datetime) -> Generator["Ledger"]:
    with queue.store.write() as db:
        _take_turn(db, queue.name)
        ledger = Ledger(db, queue.name, by, now)
        yield ledger
        counts = ledger.save_counts()
        if queue.delivery.checkout:
            # Inside the transaction, so that the last writer's count is the one that stays.
            leave_waiting(queue.repository, Waiting(counts["open"], counts["proposed"]))


def _take_turn(db: Connection, name: str) -> None:
    """SQLite has one writer at a time. This lock gives PostgreSQL one for each repository."""
    own_row = select(repositories.c.name).where(repositories.c.name == name)
    if not db.scalar(own_row.with_for_update(key_share=True)):
        register(db, name)
        db.execute(own_row.with_for_update(key_share=True))


def register(db: Connection, name: str) -> None:
    db.execute(insert_new(db, repositories), {"name": name})
    counts = [{"repository": name, "state": state, "number": 0} for state in STATES]
    db.execute(insert_new(db, task_counts), counts)


class Ledger:
    def __init__(self, db: Connection, repository: str, by: str, now: datetime) -> None:
        self.db = db
        self.repository = repository
        self.by = by
        self.now = now
        self._counts: Counter[State] = Counter()

    def tasks(self, *conditions: Condition) -> list[Task]:
        return select_tasks(self.db, tasks.c.repository == self.repository, *conditions)

    def task(self, task_id: int) -> Task:
        if 0 < task_id <= MAX_ID and (found := self.tasks(tasks.c.id == task_id)):
            return found[0]
        raise NoSuchTask(task_id)

    def live_task(self, memory_id: str) -> Task | None:
        found = self.tasks(tasks.c.memory == memory_id, tasks.c.state.in_(LIVE))
        return found[0] if found else None

    def proposal(self, proposal_id: int | None) -> Proposal | None:
        found = proposal_id and select_proposals(self.db, proposals.c.id == proposal_id)
        return found[0] if found else None

    def open(self, values: dict[str, Any], note: str) -> Task:
        times = {"opened_at": self.now, "updated_at": self.now}
        row = values | times | {"repository": self.repository, "state": "open", "note": note}
        task_id = self.db.execute(insert(tasks).returning(tasks.c.id), row).scalar_one()
        self.log(task_id, None, "open", note)
        return self.task(task_id)

    def amend(self, task: Task, values: dict[str, Any]) -> None:
        self.db.execute(update(tasks).where(tasks.c.id == task.id), values)

    def move(self, task: Task, state: State, note: str, by: str = "", **values: Any) -> Task:
        if state not in MOVES[task.state]:
            raise Refused(f"task {task.id} is {task.state}, so it cannot become {state}")
        self.amend(task, _UNHELD | {"state": state, "note": note, "updated_at": self.now} | values)
        self.log(task.id, task.state, state, note, by, task.proposal)
        if state in CLOSED:
            self.settle_proposal(task, "withdrawn", note)
        return self.task(task.id)

    def remark(self, task: Task, note: str) -> Task:
        """Log something that changes no state."""
        self.amend(task, {"note": note, "updated_at": self.now})
        self.log(task.id, task.state, task.state, note, proposal=task.proposal)
        return self.task(task.id)

    def fail_attempt(self, task: Task, note: str, by: str = "") -> Task:
        attempts = task.attempts + 1
        if attempts < MAX_ATTEMPTS:
            return self.move(task, "open", note, by, attempts=attempts)
        note = f"{note} (parked after {attempts} attempts)"
        return self.move(task, "parked", note, by, attempts=attempts)

    def send_back(self, task: Task, note: str, otherwise: State) -> Task:
        """Its proposal has fallen. A task that was only a request for that has no reason left."""
        if task.kinds == ["requested"]:
            return self.move(task, otherwise, note)
        self.amend(task, reason_columns([r for r in task.reasons if r.kind != "requested"]))
        return self.fail_attempt(task, note)

    def resume(self, task: Task, note: str, by: str = "") -> Task:
        """Back into the queue: to a person if a proposal waits, else to the assistants."""
        pending = self.proposal(self.task(task.id).proposal)
        waits = pending is not None and pending.change.action != "fix"
        return self.move(task, "proposed" if waits else "open", note, by, attempts=0)

    def add_proposal(
        self, task: Task, change: Change, reason: str, details: Mapping[str, Any]
    ) -> Proposal:
        """It replaces the pending one."""
        self.settle_proposal(task, "withdrawn", "replaced by a later proposal")
        content = {"text": change.text, "fields": change.fields, "files": change.files}
        what = {"task": task.id, "action": change.action, "content": content, "reason": reason}
        usual = {"author": self.by, "origin": "person", "uncommitted": False, "cited": ()}
        row = what | usual | {"state": "pending", "created_at": self.now, **details}
        added = self.db.execute(insert(proposals).returning(proposals.c.id), row).scalar_one()
        return select_proposals(self.db, proposals.c.id == added)[0]

    def settle_proposal(self, task: Task, state: ProposalState, verdict: str = "") -> None:
        pending = (proposals.c.task == task.id) & (proposals.c.state == "pending")
        self.db.execute(update(proposals).where(pending), {"state": state, "verdict": verdict})

    def log(
        self,
        task_id: int,
        before: State | None,
        after: State,
        note: str,
        by: str = "",
        proposal: int | None = None,
    ) -> None:
        what = {"task": task_id, "before": before, "after": after, "proposal": proposal}
        who = {"repository": self.repository, "at": self.now, "actor": by or self.by}
        self.db.execute(insert(events), what | who | {"note": note})
        self._counts[after] += 1
        if before:
            self._counts[before] -= 1

    def save_counts(self) -> dict[State, int]:
        own = task_counts.c.repository == self.repository
        for state, change in self._counts.items():
            row = update(task_counts).where(own, task_counts.c.state == state)
            self.db.execute(row.values(number=task_counts.c.number + change))
        return {row.state: row.number for row in self.db.execute(select(task_counts).where(own))}
