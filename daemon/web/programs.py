"""The routes that programs call: health, metrics, "audit now" and MCP."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import Any, cast

from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from ...assistant.server import build_server
from ...assistant.workspace import Workspace
from ...codebase.errors import MemvetError
from .metrics import Metrics
from .visit import MAX_REQUEST_BYTES, Visit


def healthz(request: Request) -> Response:
    healthy = Visit(request, {}).site.registry.healthy()
    return PlainTextResponse("ok\n") if healthy else PlainTextResponse("stalled\n", 503)


def metrics(request: Request) -> Response:
    visit = Visit(request, {})
    text = generate_latest(Metrics(visit.store, visit.repositories))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


def request_audit(request: Request) -> Response:
    served = Visit(request, {}).served
    served.request_audit()
    return JSONResponse({"repository": served.name, "audit": "requested"}, 202)


def mcp_app() -> Starlette:
    """Stateless, so that each call is made with the token of its own request."""
    return build_server(_workspace).streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        # The guard has checked Host and Origin.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )


@contextmanager
def _workspace(context: Context[Any, Any], repository: str | None) -> Generator[Workspace]:
    request = cast(Request, context.request_context.request)
    visit = Visit(request, {})
    names = list(visit.repositories)
    name = repository or request.query_params.get("repository") or ", ".join(names)
    if name not in names:
        raise MemvetError(f"pass `repository`, one of this token's: {', '.join(names) or 'none'}")
    with visit.repositories[name].open() as queue:
        yield Workspace(queue, visit.access.name, visit.now)


ROUTES = [
    Route("/healthz", healthz),
    Route("/metrics", metrics),
    Route("/api/repositories/{repository}/audit", request_audit, methods=["POST"]),
]
