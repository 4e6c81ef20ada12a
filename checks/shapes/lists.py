"""The lists of names in a memory: in a sentence, as bullets or rows, and in sample definitions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...codebase.languages import can_parse
from ...codebase.languages.outlines import outline
from ..case import Case
from ..reading.statement import CODE_MASK, Mention, Statement
from .counts import Count, counts_in
from .samples import Sample, samples

_NEXT_ITEM = re.compile(
    r"""["':.]?(?:\w++(?:::|\.))?(?P<name>[A-Za-z][\w-]*+)(?![.:]\w)["']?""", re.ASCII
)
# No list starts inside a word or a path.
_ITEM = re.compile(rf"(?<![\w/.-]){_NEXT_ITEM.pattern}", re.ASCII)
_DEFINES_TYPE = re.compile(r"\b(?:class|struct|enum|interface|type|record)\s")
_ASIDE = re.compile(r"\s*+\([^()]*+\)")
_SEPARATOR = re.compile(
    r"\s*+(?:[,、]\s*+(?:(?:and|or)\s++)?|[/|]|(?:and|or)\s)\s*+(?:an?\s++)?(?!etc\b)"
)
_PARTIAL = re.compile(
    r"\b(?:e\.g|etc|includ\w+|such as|like|examples?|some|key|main|common|most|others?|more"
    r"|notabl\w+|among)\b|\.\.\.|…",
    re.IGNORECASE,
)
_WHOLE = re.compile(
    r"\b(?:either(?: be)?|exactly|one of|complete list|full list)\W*(?:an?\W+)?$", re.I
)
_LEADING = re.compile(r"[\s|*`_]*")
_MAX_ITEMS = 200


class Listing(NamedTuple):
    items: tuple[Mention, ...]
    # The sentence that holds or introduces it.
    lead: Statement
    # The name of the definition, for the members of a sample.
    owner: str = ""
    # "Four" in "Four types (a, b, c, d)".
    number: Count | None = None
    # Its wording says that nothing is left out, or that something is.
    whole: bool = False
    partial: bool = False


def listings(case: Case) -> list[Listing]:
    prose = [s for s in case.statements if not s.in_sample]
    return [
        *(listing for statement in prose for listing in _in_sentence(statement)),
        *_in_siblings(prose),
        *(listing for sample in case.once(samples) for listing in _in_sample(sample)),
    ]


def _in_sentence(statement: Statement) -> Iterator[Listing]:
    text = _unmasked(statement)
    taken: set[int] = set()
    for first in _ITEM.finditer(text):
        if first.start() in taken or first["name"] in ("and", "or"):
            continue
        run = _run_from(first)
        taken.update(item.start() for item in run)
        # A closing slash makes it a path.
        if 1 < len(run) <= _MAX_ITEMS and not text.startswith("/", run[-1].end()):
            items = tuple(statement.span(*item.span("name")) for item in run)
            yield _listing(items, statement, items[0].start, items[-1].after[:12])


def _unmasked(statement: Statement) -> str:
    characters = list(statement.prose.replace(CODE_MASK, " "))
    for span in statement.mentions:
        if span.form == "span":
            characters[span.start : span.end] = span.text
    return "".join(characters)


def _run_from(first: re.Match[str]) -> list[re.Match[str]]:
    run, text = [first], first.string
    while True:
        aside = _ASIDE.match(text, run[-1].end())
        separator = _SEPARATOR.match(text, (aside or run[-1]).end())
        item = separator and _NEXT_ITEM.match(text, separator.end())
        if not item:
            return run
        run.append(item)


def _in_siblings(statements: list[Statement]) -> Iterator[Listing]:
    """Bullets or table rows that each open with a name."""
    groups: dict[Statement, list[Mention]] = {}
    for statement in statements:
        first = next(iter(statement.mentions), None)
        opens = first and _LEADING.fullmatch(statement.text[: first.start])
        item = first and opens and first.form in ("span", "bold") and _ITEM.fullmatch(first.text)
        if first and item and statement.parent:
            groups.setdefault(statement.parent, []).append(first.part(*item.span("name")))
    for lead, items in groups.items():
        if 1 < len(items) <= _MAX_ITEMS:
            yield _listing(tuple(items), lead, len(lead.text), "")


def _listing(items: tuple[Mention, ...], lead: Statement, start: int, after: str) -> Listing:
    before = lead.prose[max(start - 80, 0) : start]
    counts = (c for c in counts_in(lead) if start - 80 <= c.mention.start < start)
    count = next((count for count in counts if count.number == len(items)), None)
    whole = bool(count or _WHOLE.search(before.replace(CODE_MASK, " ")))
    return Listing(items, lead, "", count, whole, bool(_PARTIAL.search(f"{before} {after}")))


def _in_sample(sample: Sample) -> Iterator[Listing]:
    if not can_parse(sample.path) or not _DEFINES_TYPE.search(sample.bare):
        return
    groups: dict[str, list[Mention]] = {}
    for member in outline(sample.path, sample.content).definitions:
        start = sample.text.find(member.name, member.start, member.end)
        if member.kind in ("field", "variant") and member.owners and start >= 0:
            mention = sample.mention(start, start + len(member.name))
            groups.setdefault(member.owners[-1], []).append(mention)
    for owner, items in groups.items():
        if len(items) > 1:
            yield Listing(tuple(items), sample.statement, owner, partial=True)
