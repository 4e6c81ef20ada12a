"""The one door. It stands before the router, so a new route is closed until it is listed here."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...codebase.errors import MemvetError
from ..events import log_failure
from .rendering import CONTENT_SECURITY_POLICY, render
from .site import Site
from .tokens import authenticate

_OPEN = ("/healthz", "/sign-in")
# These take a bearer token of either role. All else is for reviewers.
_FOR_PROGRAMS = re.compile(r"/mcp|/metrics|/api/repositories/[^/]+/audit")
_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    # With "no-referrer", browsers would send `Origin: null` with the page's own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_CHALLENGE = {"WWW-Authenticate": 'Bearer realm="memvet"'}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope)
        request.state.site = self._site
        refusal = self._check_names(request)
        if refusal is None and scope["path"] not in _OPEN:
            refusal = await run_in_threadpool(self._check_caller, request)
        return await (refusal or self._app)(scope, receive, send_with_headers)

    def _check_names(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._site.answers_to(host):
            return _refuse(421, "not served under this host name; set `public-url` to allow it")
        if origin is not None and not self._site.is_own_origin(origin, host):
            return _refuse(403, "this request came from another site than `public-url`")
        changes = request.method not in ("GET", "HEAD")
        if changes and origin is None and _bearer(request) is None and request.cookies:
            return _refuse(403, "a change needs an Origin header, or a bearer token")
        return None

    def _check_caller(self, request: Request) -> Response | None:
        site, bearer = self._site, _bearer(request)
        for_programs = _FOR_PROGRAMS.fullmatch(request.scope["path"])
        by_cookie = bearer is None and not for_programs
        secret = request.cookies.get(site.cookie) if by_cookie else bearer
        try:
            kind = "session" if by_cookie else "token"
            access = secret and authenticate(site.registry.store, kind, secret, site.clock())
        except MemvetError as error:
            log_failure("sign-in failed", error)
            return _refuse(503, "the database is not available; the daemon's log says why")
        if not access:
            return _ask_to_sign_in(request) if by_cookie else _ask_for_a_token()
        if access.role != "reviewer" and not for_programs:
            return _refuse(403, "an assistant's token is for /mcp; reviewing is for people")
        request.state.access = access
        return None


def _bearer(request: Request) -> str | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret if scheme.lower() == "bearer" else None


def _ask_to_sign_in(request: Request) -> Response:
    back = f"{request.url.path}?{request.url.query}" if request.method == "GET" else "/"
    response = render("sign_in.html", 401, back=back.removesuffix("?"), code="", problem=None)
    response.headers.update(_CHALLENGE)
    return response


def _ask_for_a_token() -> Response:
    message = "memvet: send `Authorization: Bearer TOKEN`; `memvet token create` makes one\n"
    return PlainTextResponse(message, 401, _CHALLENGE)


def _refuse(status: int, message: str) -> Response:
    return PlainTextResponse(f"memvet: {message}\n", status)
