"""One audit's pass over the queue: what it knows, and the steps that its parts share."""

from collections.abc import Collection

from sqlalchemy import select

from ..assessment import Assessment, Condition
from ..columns import storable
from ..ledger import SYSTEM, Ledger
from ..model import Change, Proposal, Reason, ReasonKind, Task
from ..patches import same_change
from ..reasons import in_order, task_row
from ..rows import select_proposals
from ..schema import proposals, tasks
from ..states import State


class Sweep:
    """`recent` are the tasks that were decided while the audit ran, and that it cannot judge."""

    def __init__(self, ledger: Ledger, assessment: Assessment, recent: Collection[int]) -> None:
        self.ledger = ledger
        self.assessment = assessment
        self.recent = recent
        own = tasks.c.repository == ledger.repository
        pending = select_proposals(ledger.db, own, proposals.c.state == "pending")
        self.pending = {proposal.task: proposal for proposal in pending}
        self._dismissed = self._dismissed_ages()
        self.opened: list[Task] = []
        self.closed: list[Task] = []
        self.expired: list[str] = []
        self.worsened: dict[int, str] = {}
        self.held_back = 0

    def may_close(self, task: Task, condition: Condition | None) -> bool:
        unseen = condition is None and self.assessment.may_hide(task)
        return not (unseen or self.assessment.partial or task.id in self.recent)

    def close(self, task: Task, state: State, note: str) -> None:
        self.closed.append(self.ledger.move(task, state, note))

    def due(self, condition: Condition) -> list[Reason]:
        memory = storable(condition.memory.id)
        return [r for r in condition.reasons if (memory, r.key) not in self._dismissed]

    def reasons(
        self, task: Task, condition: Condition, carried: Collection[ReasonKind]
    ) -> tuple[Reason, ...]:
        """Today's, with those of the `carried` kinds that people gave. A flag is on one version."""
        same = condition.memory.version == task.version or task.id in self.recent
        kept = [r for r in task.reasons if r.kind in carried and (same or r.kind != "flagged")]
        examination = self.assessment.report.examinations.get(condition.memory.id)
        if same and examination and (examination.undecided or examination.absent):
            # What could not be checked again is not known to be gone.
            seen = {finding.id for finding in examination.findings}
            kept += [r for r in task.reasons if r.finding and r.key not in seen]
        return in_order([*self.due(condition), *kept])

    def describe(self, task: Task, condition: Condition, reasons: tuple[Reason, ...]) -> Task:
        memory, since = condition.memory, condition.standing.since
        stored = task.memory, task.line, task.version, task.severity, task.since, task.uncommitted
        now = memory.id, memory.line, memory.version, memory.severity, since, condition.uncommitted
        if (stored, task.reasons) == (now, reasons):
            return task
        if any(reason.kind == "expired" and reason not in task.reasons for reason in reasons):
            self.expired.append(memory.id)
        self.ledger.amend(task, task_row(memory, reasons, since, condition.uncommitted))
        return self.ledger.task(task.id)

    def offer(self, task: Task, condition: Condition, pending: Proposal | None) -> None:
        """Keep the mechanical suggestion current. One that was rejected is not made again."""
        fix = condition.suggestion
        if pending:
            if pending.change.action != "fix" or (fix and same_change(pending.diff, fix.diff)):
                return
            self.ledger.settle_proposal(task, "withdrawn", "the findings have changed")
        if fix is None:
            return
        refused = (proposals.c.task == task.id) & (proposals.c.state == "rejected")
        if any(same_change(p.diff, fix.diff) for p in select_proposals(self.ledger.db, refused)):
            return
        commit = self.assessment.catalog.snapshot.commit
        details = {"version": condition.memory.version, "commit": commit, "author": SYSTEM}
        details |= {"diff": fix.diff, "cause": fix.cause}
        self.ledger.add_proposal(task, Change("fix", fix.text), fix.reason, details)

    def _dismissed_ages(self) -> set[tuple[str, str]]:
        """Findings are dismissed by files in git. Age is no finding, so its task remembers."""
        query = select(tasks.c.memory, tasks.c.reasons).where(
            tasks.c.repository == self.ledger.repository,
            tasks.c.state == "dismissed",
            tasks.c.kinds.contains(",expired,") | tasks.c.kinds.contains(",overdue,"),
        )
        rows = self.ledger.db.execute(query)
        return {(memory, r["key"]) for memory, reasons in rows for r in reasons if not r["finding"]}


def new_contradiction(task: Task, reasons: Collection[Reason]) -> str:
    """A note on the first contradiction that the task did not have; empty if there is none."""

    def fact(reason: Reason) -> object:
        # Not the fingerprint, which changes when the memory's file is renamed.
        found = reason.finding
        return found and (found.level, found.rule, found.subject, found.replacement)

    known = set(map(fact, task.reasons))
    new = (r for r in reasons if r.kind == "contradiction" and fact(r) not in known)
    return next((f"a new contradiction: {reason.message}" for reason in new), "")
