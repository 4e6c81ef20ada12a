"""The app, put together."""

from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ...codebase.errors import MemvetError
from ...tasks.remotes import redact
from ..registry import Registry
from . import health_pages, memory_changes, memory_pages, programs, queue_pages, sign_in, task_page
from .guard import Guard
from .rendering import render
from .site import Site
from .visit import MAX_REQUEST_BYTES, status_of

_PARTS = (programs, sign_in, health_pages, queue_pages, task_page, memory_pages, memory_changes)


def create_app(
    registry: Registry, origin: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
) -> Starlette:
    """`origin` is where the daemon listens, such as http://127.0.0.1:7457."""
    mcp = programs.mcp_app()
    app = Starlette(
        routes=[*(route for part in _PARTS for route in part.ROUTES), *mcp.routes],
        middleware=[Middleware(Guard, Site(registry, origin, clock))],
        exception_handlers={HTTPException: _failed, MemvetError: _failed, OSError: _failed},
        lifespan=mcp.router.lifespan_context,
        max_body_size=MAX_REQUEST_BYTES,
    )
    # Its redirects name the scheme and host that it sees, which behind a proxy are wrong.
    app.router.redirect_slashes = False
    return app


def _failed(request: Request, error: Exception) -> Response:
    refused = isinstance(error, HTTPException)
    status = error.status_code if refused else status_of(error)
    message = redact(error.detail if refused else str(error))
    if "text/html" in request.headers.get("accept", ""):
        heading = HTTPStatus(status).phrase.capitalize()
        response = render("error.html", status, heading=heading, message=message)
    else:
        response = PlainTextResponse(f"memvet: {message}\n".encode(errors="replace"), status)
    response.headers.update((refused and error.headers) or {})
    return response
