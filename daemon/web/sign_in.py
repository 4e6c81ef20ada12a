"""Signing a browser in and out."""

import re

from starlette.responses import RedirectResponse, Response

from ...codebase.errors import Refused
from .rendering import render
from .tokens import SESSION_LIFE, end_session, start_session
from .visit import Visit, get, post

# A browser reads "//host" and "/\host" as another site.
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x20]*")


def sign_in_page(visit: Visit) -> Response:
    """Only the POST spends a link, so a chat program's preview of it does not."""
    return render("sign_in.html", back="/", code=visit.text("code"), problem=None)


def sign_in(visit: Visit) -> Response:
    back = visit.text("back") if _OWN_PATH.fullmatch(visit.text("back")) else "/"
    try:
        session = start_session(visit.store, visit.text("token"), visit.now)
    except Refused as refusal:
        return render("sign_in.html", 401, back=back, code="", problem=str(refusal))
    response = RedirectResponse(back, 303)
    response.set_cookie(
        visit.site.cookie,
        session,
        max_age=int(SESSION_LIFE.total_seconds()),
        secure=visit.request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


def sign_out(visit: Visit) -> Response:
    end_session(visit.store, visit.request.cookies.get(visit.site.cookie, ""), visit.now)
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(visit.site.cookie)
    return response


ROUTES = [get("/sign-in", sign_in_page), post("/sign-in", sign_in), post("/sign-out", sign_out)]
