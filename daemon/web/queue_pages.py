"""The queue, the log, and the fixes that one commit caused."""

from typing import get_args

from starlette.responses import Response

from ...codebase.errors import Refused
from ...memories.model import SEVERITIES
from ...tasks.approvals import approve_fixes
from ...tasks.listing import Filter, fix_groups, get_task, list_events, list_tasks
from ...tasks.model import Intent, ReasonKind
from ...tasks.states import CLOSED, LIVE, State
from .visit import Visit, get, post, whole_number

_TABS: dict[str, tuple[State, ...]] = {
    "live": LIVE,
    **{state: (state,) for state in ("proposed", *LIVE)},
    "closed": CLOSED,
}
_KINDS: tuple[ReasonKind, ...] = get_args(ReasonKind)
_FIXES_A_PAGE = 100


def queue(visit: Visit) -> Response:
    tab = visit.choice("state", tuple(_TABS)) or "live"
    where = Filter(
        [visit.served.name],
        _TABS[tab],
        kind=visit.choice("kind", _KINDS),
        severity=visit.choice("severity", SEVERITIES),
        path=visit.text("path").strip(),
        text=visit.text("q").strip(),
    )
    page = list_tasks(visit.store, where, visit.number("page", 1))
    choices = {"tabs": _TABS, "kinds": _KINDS, "severities": SEVERITIES[1:]}
    return visit.page("queue.html", page=page, tab=tab, **choices)


def log(visit: Visit) -> Response:
    page = list_events(visit.store, [visit.served.name], page=visit.number("page", 1))
    return visit.page("log.html", page=page)


def fixes(visit: Visit, status: int = 200, problem: str | None = None) -> Response:
    groups = fix_groups(visit.store, [visit.served.name], visit.text("commit"), limit=_FIXES_A_PAGE)
    waiting = groups[0].proposals if groups else ()
    shown = [(get_task(visit.store, fix.task), fix) for fix in waiting]
    total = groups[0].total if groups else 0
    return visit.page("fixes.html", status, shown=shown, total=total, problem=problem)


def approve_shown_fixes(visit: Visit) -> Response:
    """By id, so that a fix which came after the page was drawn is left alone."""
    shown = [whole_number(text, "proposals") for text in visit.text("proposals").split()]
    with visit.served.open() as opened:
        results = approve_fixes(opened, shown, **visit.signature)
    visit.served.request_audit()
    if refusals := [str(result) for result in results.values() if isinstance(result, Refused)]:
        lead = f"{len(results) - len(refusals)} of {len(results)} were approved. The others:"
        return fixes(visit, 409, "\n".join([lead, *refusals]))
    if any(isinstance(result, Intent) and result.error for result in results.values()):
        # The health page lists the deliveries that failed.
        return visit.go_to()
    return visit.go_to("/tasks", state="approved", did="fixes")


ROUTES = [
    get("/r/{repository}/tasks", queue),
    get("/r/{repository}/log", log),
    get("/r/{repository}/fixes/{commit}", fixes),
    post("/r/{repository}/fixes/{commit}", approve_shown_fixes),
]
