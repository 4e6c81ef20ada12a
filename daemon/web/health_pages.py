"""The list of repositories, and each one's health."""

from starlette.responses import RedirectResponse, Response

from ...tasks.health import (
    Health,
    RepositoryState,
    health_history,
    latest_health,
    list_repositories,
)
from ...tasks.listing import Filter, count_by_state, failed_intents, fix_groups, list_tasks
from ...tasks.states import UNDECIDED
from .charts import Timeline, timeline
from .visit import Visit, get, post

_ROWS = 5


def repositories(visit: Visit) -> Response:
    if len(visit.repositories) == 1:
        return RedirectResponse(f"/r/{next(iter(visit.repositories))}", 303)
    store, failures = visit.store, _failures(visit)
    failed = {name: failed_intents(store, [name]) for name in visit.repositories}
    rows = [
        (served, latest_health(store, name), count_by_state(store, [name]), name in failures)
        for name, served in sorted(visit.repositories.items())
    ]
    return visit.page("repositories.html", rows=rows, failed=failed)


def health(visit: Visit) -> Response:
    store, name = visit.store, visit.served.name
    history = health_history(store, name)
    return visit.page(
        "health.html",
        health=latest_health(store, name),
        chart=_over_time(history) if history else None,
        failure=_failures(visit).get(name),
        auditing=visit.served.waiting(),
        failed=failed_intents(store, [name]),
        groups=fix_groups(store, [name]),
        waiting=list_tasks(store, Filter([name], ("proposed", "parked")), size=_ROWS),
        contradicted=list_tasks(store, Filter([name], UNDECIDED, "contradiction"), size=_ROWS),
    )


def audit_now(visit: Visit) -> Response:
    visit.served.request_audit()
    return visit.go_to(follow="audit")


def _failures(visit: Visit) -> dict[str, RepositoryState]:
    return {state.name: state for state in list_repositories(visit.store) if state.error}


def _over_time(history: list[Health]) -> Timeline:
    series = {
        "overdue": [health.overdue for health in history],
        "suspect": [health.suspected for health in history],
        "contradiction": [health.contradicted for health in history],
    }
    return timeline([health.at.date() for health in history], series)


ROUTES = [
    get("/", repositories),
    get("/r/{repository}", health),
    post("/r/{repository}/audit", audit_now),
]
