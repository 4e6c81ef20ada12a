"""Browsing memories, and seeing what an assistant would be given."""

import re
from collections.abc import Callable, Generator
from contextlib import contextmanager

from starlette.responses import Response

from ...assistant.workspace import Workspace
from ...checks.audit import audit
from ...checks.context import context_text, get_context
from ...memories.catalog import Catalog, folded
from ...memories.decay import Standing, standing, standings
from ...memories.fields import CHOICES
from ...memories.model import Memory
from ...memories.paging import paged
from ...memories.retrieval import Query, search
from ...memories.versions import versions
from ...tasks.listing import Filter, list_events, list_tasks
from .visit import Visit, get

_PAGE_SIZE = 50
_SPELLED_BYTE = re.compile(r"\\u(dc[89a-f][0-9a-f])")
_CONDITIONS: dict[str, Callable[[Standing], bool]] = {
    "overdue": lambda age: age.overdue,
    "expired": lambda age: age.expired,
    "verified": lambda age: age.verified,
    "unverified": lambda age: not age.verified,
}


@contextmanager
def open_catalog(visit: Visit) -> Generator[Catalog]:
    """The memories as an assistant here finds them."""
    with visit.served.open() as queue:
        yield Workspace(queue, visit.access.name, visit.now).catalog()


def named(visit: Visit, catalog: Catalog) -> Memory:
    # A page spells out the bytes of a file's name that are not UTF-8.
    return catalog.find(_SPELLED_BYTE.sub(lambda byte: chr(int(byte[1], 16)), visit.text("id")))


def memories(visit: Visit) -> Response:
    today = visit.now.date()
    with open_catalog(visit) as catalog:
        page = paged(_chosen(visit, catalog), visit.number("page", 1), _PAGE_SIZE)
        ages = standings(catalog.snapshot, page.items, today)
    choices = {"conditions": _CONDITIONS, "choices": CHOICES}
    return visit.page("memories.html", page=page, standings=ages, **choices)


def memory_page(visit: Visit, status: int = 200, problem: str | None = None) -> Response:
    repository = [visit.served.name]
    with open_catalog(visit) as catalog:
        memory = named(visit, catalog)
        report = audit(catalog.snapshot, catalog.memories, catalog.settings, only={memory.id})
        age, history = (
            standing(catalog.snapshot, memory, visit.now.date()),
            versions(catalog, memory),
        )
    return visit.page(
        "memory.html",
        status,
        problem=problem,
        memory=memory,
        standing=age,
        findings=report.findings,
        versions=history,
        tasks=list_tasks(visit.store, Filter(repository, memory=memory.id)).items,
        events=list_events(visit.store, repository, memory=memory.id).items,
    )


def context(visit: Visit) -> Response:
    path, text, command = (visit.text(name).strip() for name in ("path", "q", "command"))
    if not (path or text or command):
        return visit.page("context.html", context=None)
    with visit.served.open() as queue:
        workspace = Workspace(queue, visit.access.name, visit.now)
        query = workspace.query(text, path, command)
        page = visit.number("page", 1)
        given = get_context(workspace.catalog(), query, workspace.today, page=page)
    return visit.page("context.html", context=given, text=context_text(given))


def _chosen(visit: Visit, catalog: Catalog) -> list[Memory]:
    today, text = visit.now.date(), visit.text("q").strip()
    if visit.text("archive"):
        chosen = [m for m in catalog.memories if m.retired and folded(text) in folded(m.title)]
    elif text:
        chosen = search(catalog, Query(text), today)
    else:
        chosen = [memory for memory in catalog.memories if not memory.retired]
    for trait in ("type", "lifespan"):
        if wanted := visit.choice(trait, CHOICES[trait]):
            chosen = [memory for memory in chosen if getattr(memory, trait) == wanted]
    if condition := visit.choice("condition", tuple(_CONDITIONS)):
        ages = standings(catalog.snapshot, chosen, today)
        chosen = [memory for memory in chosen if _CONDITIONS[condition](ages[memory.id])]
    return chosen


# A section's id holds "/" and "#", so it goes in the query.
ROUTES = [
    get("/r/{repository}/memories", memories),
    get("/r/{repository}/memory", memory_page),
    get("/r/{repository}/context", context),
]
