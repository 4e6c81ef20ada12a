"""A person's own changes to a memory: in the working tree or, on a team server, on a branch."""

from collections.abc import Callable

from starlette.responses import Response

from ...checks.verification import verify
from ...codebase.errors import MemvetError
from ...codebase.repository import Repository
from ...memories.catalog import NoSuchMemory, VersionConflict
from ...memories.model import Author, Memory
from ...memories.store import edit_memory
from ...tasks.approvals import approve
from ...tasks.model import Change
from ...tasks.proposals import propose_change
from .memory_form import change_of, form_of
from .memory_pages import memory_page, named, open_catalog
from .visit import Visit, get, post, status_of


def edit_page(visit: Visit) -> Response:
    memory = _current(visit)
    return visit.page("edit.html", memory=memory, form=form_of(memory), aside=None)


def keep_aside(visit: Visit) -> Response:
    memory = _current(visit)
    form = form_of(memory)
    return visit.page("edit.html", memory=memory, form=form, aside=visit.filled_in(form))


def save(visit: Visit) -> Response:
    try:
        memory = _current(visit)
    except NoSuchMemory:
        return visit.page("gone.html", 409)
    present = form_of(memory)
    typed = visit.filled_in(present)
    if typed == present:
        return visit.go_to("/memory", id=memory.id)
    try:
        return _edit(visit, memory, change_of(typed, present), "saved")
    except VersionConflict as conflict:
        current = conflict.current
        return visit.page("conflict.html", 409, memory=current, theirs=form_of(current), mine=typed)
    except MemvetError as error:
        # With the version that was edited, so that a conflict is still noticed next time.
        edited = memory._replace(version=visit.text("version"))
        values = {"memory": edited, "form": typed, "aside": None, "problem": str(error)}
        return visit.page("edit.html", status_of(error), **values)


def restore(visit: Visit) -> Response:
    try:
        return _edit(visit, _current(visit), Change("edit", None, {"status": "active"}), "restored")
    except MemvetError as error:
        return memory_page(visit, status_of(error), str(error))


def verify_memory(visit: Visit) -> Response:
    memory = _current(visit)

    def stamp(repository: Repository) -> Memory:
        return verify(repository, memory.id, visit.now.date(), expect_version=visit.text("version"))

    try:
        return _make(visit, memory, Change("confirm"), stamp, "verified")
    except MemvetError as error:
        return memory_page(visit, status_of(error), str(error))


def _edit(visit: Visit, memory: Memory, change: Change, outcome: str) -> Response:
    def write(repository: Repository) -> Memory:
        return edit_memory(
            repository,
            memory.id,
            change.fields,
            text=change.text,
            by=Author(visit.access.name),
            today=visit.now.date(),
            expect_version=visit.text("version"),
        )

    return _make(visit, memory, change, write, outcome)


def _make(
    visit: Visit, memory: Memory, change: Change, write: Callable[[Repository], Memory], did: str
) -> Response:
    with visit.served.open() as queue:
        if not visit.served.team:
            # A new heading is a new id.
            return visit.go_to("/memory", id=write(queue.repository).id, did=did)
        reason, version = f"{did.capitalize()} in the review page", visit.text("version")
        made = propose_change(
            queue,
            memory.id,
            change,
            reason,
            expect_version=version,
            origin="person",
            **visit.signature,
        )
        approve(queue, made.task, made.id, **visit.signature)
    return visit.go_to(f"/tasks/{made.task}", decided=made.task)


def _current(visit: Visit) -> Memory:
    with open_catalog(visit) as catalog:
        return named(visit, catalog)


ROUTES = [
    get("/r/{repository}/memory/edit", edit_page),
    post("/r/{repository}/memory/edit", save),
    post("/r/{repository}/memory/aside", keep_aside),
    post("/r/{repository}/memory/restore", restore),
    post("/r/{repository}/memory/verify", verify_memory),
]
