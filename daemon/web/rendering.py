"""Templates, and the policy that lets nothing run but the style and script they carry."""

import base64
import hashlib
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import Response

from ...codebase.plurals import counted
from ...tasks.remotes import redact
from .diffs import diff_listing, word_diff
from .markup import listing, prose, short_path, visible
from .memory_form import TRAITS

_HERE = Path(__file__).parent
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def _assets(pattern: str) -> Markup:
    paths = sorted((_HERE / "assets").glob(pattern))
    return Markup("".join(path.read_text("utf-8") for path in paths))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def sentence(message: str) -> str:
    """Messages are written to follow "memvet: " in a terminal."""
    first, space, rest = message.partition(" ")
    return f"{first.capitalize() if first.isalpha() and first.islower() else first}{space}{rest}"


def ago(moment: datetime, now: datetime) -> str:
    seconds = int((now - moment).total_seconds())
    spans = (f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS if seconds >= size)
    return next(spans, "just now")


# Carried in each page, so that the sign-in page needs no second route without a token.
_STYLE, _SCRIPT = _assets("*.css"), _assets("*.js")

CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src {_hash(_STYLE)}; script-src {_hash(_SCRIPT)}; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_FUNCTIONS = {each.__name__: each for each in (listing, word_diff, diff_listing)}
_FILTERS = {e.__name__: e for e in (prose, short_path, sentence, visible, redact, counted, ago)}
cast(dict[str, Any], _TEMPLATES.globals).update(
    _FUNCTIONS, style=_STYLE, script=_SCRIPT, traits=TRAITS
)
cast(dict[str, Any], _TEMPLATES.filters).update(_FILTERS, number="{:,}".format)


def render(template: str, status: int = 200, /, **values: Any) -> Response:
    html = _TEMPLATES.get_template(template).render(values)
    # A file's name need not be UTF-8.
    return Response(html.encode(errors="backslashreplace"), status, media_type="text/html")
