"""Users' text as HTML. Only the tags written here are ever live."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from ...checks.findings import Finding

_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_NOT_PLAIN_ASCII = re.compile(r"[^\t\n -~]")
_LONG_PATH = 36
_UNSEEN_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_UNSEEN_SELECTORS = range(0xE0100, 0xE01F0)


class Line(NamedTuple):
    """A row of a listing. `kind` is its CSS class, and a "gap" stands for lines left out."""

    kind: str
    number: int | None
    html: Markup


def visible(text: str) -> Markup:
    """`text` escaped, with the characters spelled out that a model reads and a person cannot."""
    return Markup(_NOT_PLAIN_ASCII.sub(lambda match: _spelled(match[0]), str(escape(text))))


def prose(text: str) -> Markup:
    """A sentence, with what stands in backticks set as code."""
    parts = enumerate(_CODE_SPAN.split(text))
    return joined(wrapped("code", part) if index % 2 else visible(part) for index, part in parts)


def short_path(path: str) -> Markup:
    """Long paths lose their middle, and show it on hovering."""
    first, *middle = path.split("/")
    short = f"{first}/…/{middle[-1]}" if len(path) > _LONG_PATH and middle[1:] else path
    return Markup('<span title="{}">{}</span>').format(path, visible(short))


def wrapped(tag: str, text: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(tag, visible(text)) if text else Markup()


def joined(parts: Iterable[Markup]) -> Markup:
    return Markup().join(parts)


def listing(text: str, first: int = 1, findings: Sequence[Finding] = ()) -> list[Line]:
    """Numbered lines, with the subject of each finding marked."""
    by_text: dict[str, list[Finding]] = {}
    for finding in findings:
        # By text, since an edit above may have moved the line since the audit.
        by_text.setdefault(finding.text.strip(), []).append(finding)
    return [
        _marked(line, number, by_text.get(line.strip(), []))
        for number, line in enumerate(text.removesuffix("\n").split("\n"), first)
    ]


def _marked(line: str, number: int, findings: list[Finding]) -> Line:
    parts: list[Markup] = []
    done = 0
    for finding in sorted(findings, key=lambda finding: finding.column):
        start = line.find(finding.subject, max(done, finding.column - 1))
        if start >= 0:
            parts += [visible(line[done:start]), wrapped("mark", finding.subject)]
            done = start + len(finding.subject)
    kind = min((finding.level for finding in findings), default="")
    return Line(kind, number, joined([*parts, visible(line[done:])]))


def _spelled(character: str) -> str:
    code = ord(character)
    if unicodedata.category(character) in _UNSEEN_CATEGORIES or code in _UNSEEN_SELECTORS:
        return f'<span class="unseen" title="An invisible character">U+{code:04X}</span>'
    return character
