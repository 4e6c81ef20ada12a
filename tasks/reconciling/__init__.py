"""Bringing the tasks into line with an assessment, in one transaction."""

from collections.abc import Mapping

from ..assessment import Condition
from ..columns import storable
from ..delivery import mark
from ..model import IntentState, Task
from ..rows import select_intents
from ..schema import intents, tasks
from ..states import LIVE
from .approved import follow
from .feeding import open_new
from .sweep import Sweep
from .undecided import update


def reconcile(sweep: Sweep, fates: Mapping[int, IntentState]) -> None:
    """`fates` says, of delivered intents, which have landed and which were discarded."""
    ledger = sweep.ledger
    own = tasks.c.repository == ledger.repository
    under_way = select_intents(ledger.db, own, intents.c.state.in_(("recorded", "delivered")))
    refreshes = {intent.task: intent for intent in under_way if intent.purpose == "refresh"}
    for task, condition in _paired(sweep):
        if task.state == "approved":
            intent = refreshes.get(task.id)
            follow(sweep, task, condition, intent, fates.get(intent.id) if intent else "dropped")
        else:
            update(sweep, task, condition)
    for intent in under_way:
        if intent.purpose != "refresh" and intent.id in fates:
            mark(ledger, intent, fates[intent.id])
    open_new(sweep)


def _paired(sweep: Sweep) -> list[tuple[Task, Condition | None]]:
    """Each live task with its memory, whose id may have changed or have been another's."""
    live = sweep.ledger.tasks(tasks.c.state.in_(LIVE))
    found = sweep.assessment.conditions_of(live)
    owners: dict[str, Task] = {}
    for task in sorted((task for task in live if task.id in found), key=lambda task: task.id):
        memory = storable(found[task.id].memory.id)
        if memory not in owners or task.memory == memory:
            owners[memory] = task
    kept = {task.id for task in owners.values()}
    for task in live:
        if task.id in found and task.id not in kept:
            sweep.close(task, "obsolete", "its memory was merged into another, which has a task")
        elif owners.get(task.memory, task) is not task:
            sweep.ledger.amend(task, {"memory": f"{task.memory} (task {task.id})"})
    for memory, task in owners.items():
        if task.memory != memory:
            sweep.ledger.amend(task, {"memory": memory})
    return [(task, found.get(task.id)) for task in live if task.id in kept or task.id not in found]
