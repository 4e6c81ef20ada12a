"""Tasks that nobody has settled: their reasons are brought up to date, or are gone."""

from ..assessment import Condition
from ..drafts import locate
from ..leases import OVERTAKEN
from ..model import Proposal, ReasonKind, Task
from ..reasons import is_soft
from .sweep import Sweep, new_contradiction


def update(sweep: Sweep, task: Task, condition: Condition | None) -> None:
    pending = sweep.pending.get(task.id)
    if condition is None:
        creates = pending is not None and pending.change.action == "create"
        restores = pending is not None and sweep.assessment.is_still_retired(task)
        if not (creates or restores) and sweep.may_close(task, None):
            sweep.close(task, "obsolete", "the memory is gone or retired")
        return
    overtaken = _is_overtaken(sweep, task, condition, pending)
    # A request lasts as long as its proposal.
    requested = pending and pending.change.action != "fix" and not overtaken
    carried: list[ReasonKind] = ["flagged", "requested"] if requested else ["flagged"]
    reasons = sweep.reasons(task, condition, carried)
    # Age that outlasts a contradiction waits for its turn, like any other.
    only_age = all(r.kind == "overdue" for r in reasons) and is_soft(task.severity, ["overdue"])
    mended = not reasons or (only_age and "contradiction" in task.kinds)
    if mended and sweep.may_close(task, condition):
        sweep.close(task, "obsolete", "its reasons are gone")
        return
    contradiction = new_contradiction(task, reasons)
    if contradiction:
        sweep.worsened[task.id] = contradiction
    news = OVERTAKEN if overtaken else contradiction
    task = sweep.describe(task, condition, reasons or task.reasons)
    if news and pending:
        sweep.ledger.settle_proposal(task, "withdrawn", news)
    if _is_interrupted(task, overtaken, bool(contradiction)):
        task = sweep.ledger.move(task, "open", news, attempts=0)
    sweep.offer(task, condition, None if news else pending)


def _is_overtaken(sweep: Sweep, task: Task, condition: Condition, pending: Proposal | None) -> bool:
    """A lease or a proposal is for one version of the memory."""
    seen = pending.version if pending else task.version
    if seen == condition.memory.version or task.id in sweep.recent:
        return False
    working = sweep.assessment.working
    here = working and pending and pending.uncommitted and locate(working, task)
    return not here or here.version != seen


def _is_interrupted(task: Task, overtaken: bool, contradicted: bool) -> bool:
    if task.state == "claimed":
        # A holder's proposal is audited when it arrives, so only an edit ends the lease.
        return overtaken
    if task.state == "snoozed":
        return contradicted
    return task.state != "open" and (overtaken or contradicted)
