"""One task, and the decisions on it. The queue has the rules; these only pass the form on."""

from collections.abc import Callable
from datetime import timedelta
from urllib.parse import unquote

from starlette.responses import Response
from starlette.routing import Route

from ...codebase.errors import MemvetError
from ...tasks import approvals, decisions, undoing
from ...tasks.briefs import Brief, brief
from ...tasks.listing import Filter, intents_of, list_events, list_tasks, proposals_of
from ...tasks.model import Action, Change, Task
from ...tasks.queue import Queue
from .memory_form import Form, change_of, form_of
from .visit import Visit, get, post, status_of

_PATH = "/r/{repository}/tasks/{task}"
_WITHOUT_TEXT: tuple[Action, ...] = ("confirm", "archive")


def task_page(visit: Visit, status: int = 200, problem: str | None = None) -> Response:
    store, task = visit.store, visit.task("task")
    with visit.served.open() as queue:
        briefing = brief(queue, task.id)
    task = briefing.task
    applied = [each for each in proposals_of(store, task.id) if each.state == "approved"]
    return visit.page(
        "task.html",
        status,
        problem=problem,
        task=task,
        brief=briefing,
        form=_form(visit, briefing),
        applied=applied[-1] if applied and task.state in ("approved", "done") else None,
        intents=intents_of(store, task.id),
        events=list_events(store, task=task.id).items,
        allowed=decisions.allowed(store, task),
        neighbours=_neighbours(visit, task),
        snooze_until=visit.now.date() + timedelta(days=decisions.SNOOZE_DAYS),
    )


def approve(visit: Visit, queue: Queue, task: Task) -> None:
    approvals.approve(queue, task.id, visit.number("proposal"), **visit.signature)


def settle(visit: Visit, queue: Queue, task: Task) -> None:
    action: Action | None = visit.choice("action", _WITHOUT_TEXT)
    change = Change(action) if action else _typed_change(visit, queue, task)
    approvals.settle(queue, task.id, change, visit.text("version"), **visit.signature)


def reject(visit: Visit, queue: Queue, task: Task) -> None:
    reason, shown = visit.text("reason"), visit.number("proposal")
    decisions.reject(queue, task.id, reason, proposal_id=shown, **visit.signature)


def dismiss(visit: Visit, queue: Queue, task: Task) -> None:
    shown = [unquote(key) for key in visit.text("shown").split()]
    decisions.dismiss(queue, task.id, visit.text("reason"), shown=shown, **visit.signature)


def snooze(visit: Visit, queue: Queue, task: Task) -> None:
    decisions.snooze(queue, task.id, visit.day("until"), **visit.signature)


def undo(visit: Visit, queue: Queue, task: Task) -> None:
    undoing.undo(queue, task.id, **visit.signature)


def _route(decide: Callable[[Visit, Queue, Task], None]) -> Route:
    def decision(visit: Visit) -> Response:
        task = visit.task("task")
        following = _neighbours(visit, task)[1] if task.state == "proposed" else None
        try:
            with visit.served.open() as queue:
                decide(visit, queue, task)
        except MemvetError as error:
            return task_page(visit, status_of(error), str(error))
        visit.served.request_audit(only_if_changed=True)
        shown = task if decide is undo else following or task
        return visit.go_to(f"/tasks/{shown.id}", decided=task.id)

    return post(f"{_PATH}/{decide.__name__}", decision)


def _typed_change(visit: Visit, queue: Queue, task: Task) -> Change:
    """The form began from a proposal, so what that changed beside the text is kept."""
    proposed = {str(each.id): each.change for each in proposals_of(visit.store, task.id)}
    start = proposed.get(visit.text("proposal"), Change("edit"))
    memory = brief(queue, task.id).memory
    shown = form_of(memory, start) if memory else {"text": ""}
    return change_of(visit.filled_in(shown), shown, start.fields)


def _form(visit: Visit, briefing: Brief) -> Form | None:
    if briefing.memory is None:
        return None
    form = form_of(briefing.memory, briefing.proposal.change if briefing.proposal else None)
    return visit.filled_in(form) if visit.text("text") else form


def _neighbours(visit: Visit, task: Task) -> tuple[Task | None, Task | None]:
    """The tasks before and after it in the same state. After the last comes the most urgent."""
    peers = list_tasks(visit.store, Filter([task.repository], (task.state,))).items
    place = next((index for index, peer in enumerate(peers) if peer.id == task.id), 0)
    before, after = peers[:place], [peer for peer in peers[place:] if peer.id != task.id]
    return before[-1] if before else None, next(iter(after + before), None)


ROUTES = [get(_PATH, task_page), *map(_route, (approve, settle, reject, dismiss, snooze, undo))]
