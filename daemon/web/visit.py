"""One reviewer's request: what it asks, what it may see, and the ways to answer it."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...codebase.errors import MemvetError, Refused
from ...memories.catalog import NoSuchMemory
from ...tasks.decisions import allowed
from ...tasks.errors import NoSuchTask
from ...tasks.listing import count_by_state, get_task, intents_of
from ...tasks.model import Task
from ..served import Served
from .memory_form import Form
from .rendering import render
from .site import Site
from .tokens import Access

T = TypeVar("T", bound=str)

MAX_REQUEST_BYTES = 4 << 20
# What fits the database's integers.
_MAX_DIGITS = 9


class Visit:
    def __init__(self, request: Request, fields: Mapping[str, object]) -> None:
        self.request = request
        self.site: Site = request.state.site
        self.store = self.site.registry.store
        self.now = self.site.clock()
        self._fields = fields

    @property
    def access(self) -> Access:
        return self.request.state.access

    @property
    def signature(self) -> dict[str, Any]:
        """Who and when, as the queue's functions take them."""
        return {"by": self.access.name, "now": self.now}

    @cached_property
    def repositories(self) -> dict[str, Served]:
        return self.site.visible_to(self.access)

    @property
    def served(self) -> Served:
        if found := self.repositories.get(self.request.path_params["repository"]):
            return found
        # The same answer whether or not it exists.
        raise HTTPException(404, "There is no such repository, or your token does not list it.")

    def task(self, name: str) -> Task:
        """The task that a field names, if it belongs to this repository."""
        repository = self.served.name
        task = get_task(self.store, self.number(name))
        if task.repository != repository:
            raise NoSuchTask(task.id)
        return task

    def text(self, name: str) -> str:
        """A field of the form or, in a GET, of the query. Browsers send line ends as CRLF."""
        value = self.request.path_params.get(name) or self._fields.get(name)
        return value.replace("\r\n", "\n") if isinstance(value, str) else ""

    def filled_in(self, form: Form) -> Form:
        return {name: self.text(name) for name in form}

    def number(self, name: str, default: int | None = None) -> int:
        text = self.text(name)
        return default if default is not None and not text else whole_number(text, name)

    def day(self, name: str) -> date:
        try:
            return date.fromisoformat(self.text(name))
        except ValueError:
            raise MemvetError(f"`{name}` must be a date like 2027-01-31") from None

    def choice(self, name: str, choices: tuple[T, ...]) -> T | None:
        text = self.text(name)
        chosen = next((choice for choice in choices if choice == text), None)
        if text and chosen is None:
            raise MemvetError(f"`{name}` must be one of {', '.join(choices)}")
        return chosen

    def url(self, path: str = "", /, **query: object) -> str:
        """A page of this repository."""
        return _with_query(f"/r/{quote(self.served.name)}{path}", query)

    def same_page(self, **changes: object) -> str:
        query = {**self.request.query_params, "page": None, "did": None, **changes}
        return _with_query(quote(self.request.scope["path"]), query)

    def label(self, served: Served) -> str:
        return served.name if self.site.registry.team else Path(served.folder).name

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        served = self.served if "repository" in self.request.path_params else None
        counts = count_by_state(self.store, [served.name]) if served else {}
        frame: dict[str, Any] = {
            "visit": self,
            "served": served,
            "counts": counts,
            "problem": None,
            "decided": None,
        }
        if served and self.text("decided"):
            task = self.task("decided")
            intents = intents_of(self.store, task.id)
            frame["decided"] = (task, intents[-1:], allowed(self.store, task))
        return render(template, status, **frame | values)

    def go_to(self, path: str = "", /, **query: object) -> Response:
        return RedirectResponse(self.url(path, **query), 303)


Handler = Callable[[Visit], Response]


def get(path: str, handler: Handler) -> Route:
    return Route(path, _endpoint(handler), methods=["GET"], name=handler.__name__)


def post(path: str, handler: Handler) -> Route:
    return Route(path, _endpoint(handler), methods=["POST"], name=handler.__name__)


def status_of(error: Exception) -> int:
    if isinstance(error, NoSuchTask | NoSuchMemory):
        return 404
    return 409 if isinstance(error, Refused) else 400 if isinstance(error, MemvetError) else 500


def whole_number(text: str, name: str) -> int:
    if not text.isdecimal() or len(text) > _MAX_DIGITS or int(text) < 1:
        raise MemvetError(f"`{name}` must be a whole number, from 1 to {'9' * _MAX_DIGITS}")
    return int(text)


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        fields: Mapping[str, object] = request.query_params
        if request.method == "POST":
            fields = await request.form(max_files=0, max_part_size=MAX_REQUEST_BYTES)
        # Git and the database block.
        return await run_in_threadpool(handler, Visit(request, fields))

    return endpoint


def _with_query(path: str, query: Mapping[str, object]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, errors='backslashreplace')}" if given else path
