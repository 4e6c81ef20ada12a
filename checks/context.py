"""What an assistant is given: retrieved memories, with corrections beside what is contradicted."""

from collections.abc import Container, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from ..memories import usage
from ..memories.catalog import Catalog
from ..memories.decay import Standing, standings
from ..memories.model import Memory
from ..memories.paging import paged
from ..memories.retrieval import Query, expanded, retrieve, withheld
from .audit import audit
from .findings import Finding

# In characters. Claude Code cuts a hook's context at 10,000.
BUDGET = 8000

_TITLE_LENGTH = 160
_FOOTER_ROOM = 160
_OTHERS = "Also relevant (read by id):\n"


class Entry(NamedTuple):
    memory: Memory
    standing: Standing
    # The body with its corrections in place. None: only the title and id are given.
    text: str | None
    corrections: tuple[Finding, ...]
    # The relation that led here, if one did.
    via: str | None = None


class Context(NamedTuple):
    entries: tuple[Entry, ...]
    page: int
    pages: int
    total: int
    # How many more matched, and are held back for low trust with high severity.
    withheld: int


def get_context(
    catalog: Catalog,
    query: Query,
    today: date,
    page: int = 1,
    expand: int = 0,
    budget: int = BUDGET,
    skip: Container[str] = (),
    count_usage: bool = False,
) -> Context:
    found = [memory for memory in retrieve(catalog, query, today) if memory.id not in skip]
    allowed = [memory for memory in found if not withheld(memory)]
    # Small enough that titles alone take at most about half of the budget.
    shown = paged(allowed, page, size=min(max(budget // 400, 1), 50))
    related = [
        (m, via) for m, via in expanded(catalog, shown.items, expand, today) if m.id not in skip
    ]
    entries = _entries(catalog, [*((memory, None) for memory in shown.items), *related], today)
    entries = _within(budget - _FOOTER_ROOM - len(_OTHERS), entries)
    if count_usage and entries:
        given = [entry.memory.id for entry in entries if entry.text is not None]
        usage.count_usage(catalog.snapshot.repository, given, today)
    return Context(entries, shown.page, shown.pages, shown.total, len(found) - len(allowed))


def corrected(catalog: Catalog, memory: Memory, today: date) -> Entry:
    """One memory asked for by name. A withheld one has no text."""
    entry = _entries(catalog, [(memory, None)], today)[0]
    return entry._replace(text=None, corrections=()) if withheld(memory) else entry


def context_text(context: Context) -> str:
    parts = [entry_text(entry) for entry in context.entries if entry.text is not None]
    if titles := [entry_text(entry) for entry in context.entries if entry.text is None]:
        parts.append(_OTHERS + "".join(titles))
    if context.page < context.pages:
        parts.append(f"Page {context.page} of {context.pages}; {context.total} memories match.\n")
    if context.withheld:
        parts.append(f"{context.withheld} withheld, for low trust with high severity.\n")
    return "\n".join(parts)


def entry_text(entry: Entry) -> str:
    memory, standing = entry.memory, entry.standing
    title = memory.title[:_TITLE_LENGTH] + ("..." if memory.title[_TITLE_LENGTH:] else "")
    if entry.text is None:
        in_title = [_note(f) for f in entry.corrections if f.subject in title][:1]
        marks = in_title or ["[memvet: partly contradicted by the code]"][: len(entry.corrections)]
        return " ".join([f"- {title} ({memory.id})", *marks]) + "\n"
    facts = [
        memory.id,
        "verified" if standing.verified else "unverified",
        *([f"{memory.trust} trust"] if memory.trust != "medium" else []),
        *([f"{memory.severity} severity"] if memory.severity != "none" else []),
        *([f"overdue, {standing.age} days old"] if standing.overdue else []),
        *([entry.via] if entry.via else []),
    ]
    return f"=== {title} ({'; '.join(facts)})\n{entry.text}"


def _entries(
    catalog: Catalog, memories: Sequence[tuple[Memory, str | None]], today: date
) -> list[Entry]:
    if not memories:
        return []
    wrong: dict[str, tuple[Finding, ...]] = {}
    ids = {memory.id for memory, _ in memories}
    for finding in audit(catalog.snapshot, catalog.memories, catalog.settings, only=ids).findings:
        if finding.level == "contradiction":
            wrong[finding.memory] = (*wrong.get(finding.memory, ()), finding)
    standing = standings(catalog.snapshot, [memory for memory, _ in memories], today)
    return [
        Entry(m, standing[m.id], _annotated(m, wrong.get(m.id, ())), wrong.get(m.id, ()), via)
        for m, via in memories
    ]


def _within(budget: int, entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Titles for as many as fit; then bodies from the best on, until one does not."""
    kept: list[Entry] = []
    room = budget
    for entry in entries:
        size = len(entry_text(entry._replace(text=None)))
        if size <= room or not kept:
            kept.append(entry)
            room -= size
    for_bodies = room
    for index, entry in enumerate(kept):
        extra = len(entry_text(entry)) + 1 - len(entry_text(entry._replace(text=None)))
        if extra <= room:
            room -= extra
        else:
            kept[index] = entry._replace(text=None)
            # One that could never fit does not cost the others their turn.
            room = room if extra > for_bodies else -1
    return tuple(kept)


def _annotated(memory: Memory, corrections: Sequence[Finding]) -> str:
    lines = memory.body.rstrip("\n").split("\n")
    first = next((p.line for p in memory.passages if p.text == memory.body), 1)
    # What is wrong in a title, summary or scope goes above the body.
    notes: dict[int, list[str]] = {}
    for finding in corrections:
        in_body = finding.file == memory.file and 0 <= finding.line - first < len(lines)
        notes.setdefault(finding.line - first if in_body else -1, []).append(_note(finding))
    summary = [memory.summary] if memory.summary not in memory.body else []
    body = [text for n, line in enumerate(lines) for text in (line, *notes.get(n, ()))]
    return "\n".join([*summary, *notes.get(-1, ()), *body]) + "\n"


def _note(finding: Finding) -> str:
    hedge = "now" if finding.fixable else "probably now"
    known = not finding.replacement or finding.replacement in finding.message
    advice = "" if known else f"; {hedge} `{finding.replacement}`"
    return f"[memvet: contradicted: {finding.message}{advice}]"
