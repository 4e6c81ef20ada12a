"""New tasks. Those that rest only on age or suspicion are fed in a few at a time."""

from sqlalchemy import select

from ..columns import storable
from ..reasons import in_order, is_soft, task_row, urgency
from ..schema import tasks
from ..states import LIVE
from .sweep import Sweep

# The states in which a task asks for somebody's attention.
_WAITING = ("open", "claimed", "proposed", "parked")


def open_new(sweep: Sweep) -> None:
    ledger = sweep.ledger
    query = select(*tasks.c["memory", "state", "severity", "kinds"])
    query = query.where(tasks.c.repository == ledger.repository, tasks.c.state.in_(LIVE))
    live = ledger.db.execute(query).all()
    taken = {task.memory for task in live}
    fed = [t for t in live if t.state in _WAITING and is_soft(t.severity, t.kinds.split(",")[1:-1])]
    room = sweep.assessment.catalog.settings.soft_tasks - len(fed)
    free = [c for c in sweep.assessment.conditions.values() if storable(c.memory.id) not in taken]
    needs = [(condition, due) for condition in free if (due := in_order(sweep.due(condition)))]
    needs.sort(key=lambda need: (urgency(need[0].memory, need[1]), need[0].standing.since))
    for condition, reasons in needs:
        memory = condition.memory
        if is_soft(memory.severity, [r.kind for r in reasons]) and (room := room - 1) < 0:
            sweep.held_back += 1
            continue
        row = task_row(memory, reasons, condition.standing.since, condition.uncommitted)
        task = ledger.open(row, reasons[0].message)
        sweep.offer(task, condition, None)
        sweep.opened.append(ledger.task(task.id) if condition.suggestion else task)
        if "expired" in task.kinds:
            sweep.expired.append(memory.id)
