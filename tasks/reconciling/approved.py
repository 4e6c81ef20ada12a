"""Approved tasks. None is called done until an audit of the tracked branch finds it so."""

from ..assessment import Condition
from ..delivery import mark
from ..model import Intent, IntentState, Reason, Task
from ..reasons import is_soft
from ..states import State
from .sweep import Sweep, new_contradiction

_DISCARDED = "the approved change was discarded"


def follow(
    sweep: Sweep,
    task: Task,
    condition: Condition | None,
    intent: Intent | None,
    fate: IntentState | None,
) -> None:
    """`fate` is None while the change is on its way."""
    written_here = sweep.assessment.working and intent and intent.state == "delivered"
    if task.uncommitted and written_here:
        # A memory that is not committed may never be, so there is nothing to wait for.
        fate = fate or "landed"
    if task.id in sweep.recent or not (outcome := _outcome(sweep, task, condition, fate)):
        return
    state, note = outcome
    if intent:
        took_effect = intent.state == "delivered" and (state == "done" or fate == "landed")
        mark(sweep.ledger, intent, "landed" if took_effect else "dropped")
    if condition is None or state != "open":
        sweep.close(task, state, note)
        return
    reasons = _reasons(sweep, task, condition, fate)
    task = sweep.ledger.move(sweep.describe(task, condition, reasons), "open", note)
    sweep.offer(task, condition, None)


def _reasons(
    sweep: Sweep, task: Task, condition: Condition, fate: IntentState | None
) -> tuple[Reason, ...]:
    return sweep.reasons(task, condition, () if fate == "landed" else ("flagged",))


def _outcome(
    sweep: Sweep, task: Task, condition: Condition | None, fate: IntentState | None
) -> tuple[State, str] | None:
    reasons = _reasons(sweep, task, condition, fate) if condition else ()
    if reasons and fate != "landed":
        note = _DISCARDED if fate else new_contradiction(task, reasons)
        return ("open", note) if note else None
    # Age or suspicion that outlasts a fix waits for its turn, like any other.
    if reasons and not is_soft(task.severity, [reason.kind for reason in reasons]):
        return "open", "the approved change is in, and reasons remain"
    if not sweep.may_close(task, condition):
        return None
    # The reviewer may have reworded the change before committing it.
    if condition:
        changed = condition.memory.version != task.version
    else:
        changed = not sweep.assessment.is_still_retired(task)
    if fate == "landed" or (changed and not task.uncommitted):
        return "done", "the approved change is in" if reasons else "its reasons are gone"
    return ("obsolete", _DISCARDED) if fate else None
