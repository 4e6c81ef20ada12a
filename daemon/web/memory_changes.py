"""A person's own changes to a memory: in the working tree or, on a team server, on a branch."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from ...checks.verification import verify
from ...codebase.errors import MemvetError
from ...codebase.repository import Repository
from ...memories.catalog import NoSuchMemory
from ...memories.fields import CHOICES, fields_of
from ...memories.model import Author, Memory, Scope
from ...memories.store import edit_memory
from ...tasks.approvals import approve
from ...tasks.model import Change
from ...tasks.proposals import propose_change
from .memory_pages import memory_page, open_catalog
from .visit import Visit, get, post, status_of

_TRAITS = ("type", "lifespan", "trust", "severity")


def edit_page(visit: Visit) -> Response:
    memory = _current(visit)
    return _editor(visit, memory, _form_of(memory))


def keep_aside(visit: Visit) -> Response:
    memory = _current(visit)
    return _editor(visit, memory, _form_of(memory), aside=_typed(visit, memory))


def save(visit: Visit) -> Response:
    try:
        memory = _current(visit)
    except NoSuchMemory:
        return visit.page("gone.html", 409, text=visit.text("text") or visit.text("body"))
    present, typed = _form_of(memory), _typed(visit, memory)
    changed = {name: value for name, value in typed.items() if value != present[name]}
    if not changed:
        return visit.go_to("/memory", id=memory.id)
    text = changed.pop("text", None)
    fields = {n: v.split("\n") if n in Scope._fields else v for n, v in changed.items()}
    try:
        return _edit(visit, memory, Change("edit", text, fields), "saved")
    except MemvetError as error:
        memory = _current(visit)
        if memory.version == visit.text("version"):
            return _editor(visit, memory, typed, status_of(error), problem=str(error))
        return visit.page("conflict.html", 409, memory=memory, theirs=_form_of(memory), mine=typed)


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
        return catalog.find(visit.text("id"))


def _form_of(memory: Memory) -> dict[str, str]:
    if memory.is_section:
        return {"text": memory.text}
    fields: dict[str, Any] = dict(fields_of(memory))
    words = {name: fields[name] for name in ("title", "summary", "body", *_TRAITS)}
    return words | {name: "\n".join(fields[name]) for name in Scope._fields}


def _typed(visit: Visit, memory: Memory) -> dict[str, str]:
    return {name: visit.text(name) for name in _form_of(memory)}


def _editor(
    visit: Visit, memory: Memory, form: dict[str, str], status: int = 200, **values: Any
) -> Response:
    traits = {name: CHOICES[name] for name in _TRAITS}
    values = {"aside": None, "traits": traits, "scopes": Scope._fields} | values
    return visit.page("edit.html", status, memory=memory, form=form, **values)


ROUTES = [
    get("/r/{repository}/memory/edit", edit_page),
    post("/r/{repository}/memory/edit", save),
    post("/r/{repository}/memory/aside", keep_aside),
    post("/r/{repository}/memory/restore", restore),
    post("/r/{repository}/memory/verify", verify_memory),
]
