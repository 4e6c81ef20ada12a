"""Tools that give memories. Every body passes the holdback, and comes with its corrections."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field

from ...checks import context
from ...checks.audit import audit
from ...checks.findings import Finding
from ...codebase.errors import Refused
from ...memories.decay import Standing, standings
from ...memories.model import Lifespan, Memory, MemoryType, Origin, Severity, Status, Trust
from ...memories.paging import paged
from ...memories.retrieval import search
from ...memories.views import memory_json
from ..results import Paged, Result, clipped
from ..workspace import Workspace
from .arguments import Line, Lines, Location, MemoryName, Page

_SEARCH_PAGE = 20
_TEXT_PAGE = 30_000


class Listed(Result):
    id: str
    title: str
    version: str
    freshness: float
    overdue: bool
    expired: bool
    verified: bool
    corrections: list[str]
    """The first few things in it that the code contradicts."""

    @classmethod
    def of(
        cls, memory: Memory, standing: Standing, wrong: Sequence[Finding], **more: object
    ) -> Self:
        in_title_first = sorted(wrong, key=lambda finding: finding.subject not in memory.title)
        corrections = [clipped(finding.message, 200) for finding in in_title_first[:2]]
        return cls.model_validate(
            memory_json(memory, standing) | more | {"corrections": corrections}
        )


class Given(Listed):
    text: str | None
    """With a correction beside each false statement. Null if only the title had room."""


class Found(Paged):
    memories: list[Listed]


class Context(Paged):
    memories: list[Given]
    withheld: int
    """Memories of low trust and high severity, which a person must look at first."""


class Whole(Given):
    file: str
    type: MemoryType
    lifespan: Lifespan
    trust: Trust
    severity: Severity
    status: Status
    origin: Origin
    scope: dict[str, list[str]]
    relations: list[dict[str, str]]
    next_page: int | None


def get_context(
    workspace: Workspace,
    path: Location = None,
    query: Annotated[Line, Field(description="What you are about to do, in a few words.")] = "",
    command: Annotated[Line | None, Field(description="A command you are about to run.")] = None,
    tags: Lines | None = None,
    expand: Annotated[int, Field(ge=0, le=3, description="Follow relations this far.")] = 0,
    page: Page = 1,
) -> Context:
    """Get the memories that matter for a file, command or piece of work, before you start on it.
    The best come in full, and the rest as titles for read_memory."""
    wanted = workspace.query(query, path, command, tags)
    found = context.get_context(
        workspace.catalog(), wanted, workspace.today, page=page, expand=expand, count_usage=True
    )
    return Context(
        memories=[
            Given.of(e.memory, e.standing, e.corrections, text=e.text) for e in found.entries
        ],
        total=found.total,
        next_page=page + 1 if page < found.pages else None,
        withheld=found.withheld,
    )


def search_memories(
    workspace: Workspace,
    query: Line,
    path: Location = None,
    tags: Lines | None = None,
    page: Page = 1,
) -> Found:
    """Find memories by words in their title or text, best first. read_memory gives the text."""
    catalog = workspace.catalog()
    ranked = search(catalog, workspace.query(query, path, None, tags), workspace.today)
    shown = paged(ranked, page, _SEARCH_PAGE)
    standing = standings(catalog.snapshot, shown.items, workspace.today)
    found = audit(catalog.snapshot, catalog.memories, catalog.settings, only=standing).findings
    wrong = [finding for finding in found if finding.level == "contradiction"]
    return Found(
        memories=[
            Listed.of(m, standing[m.id], [f for f in wrong if f.memory == m.id])
            for m in shown.items
        ],
        total=len(ranked),
        next_page=shown.next_page,
    )


def read_memory(workspace: Workspace, memory: MemoryName, page: Page = 1) -> Whole:
    """Read one memory, with its scope, its traits and the version that update_memory needs."""
    catalog = workspace.catalog()
    entry = context.corrected(catalog, catalog.find(memory), workspace.today)
    if entry.text is None:
        raise Refused(
            f"{entry.memory.id} is withheld, for low trust with high severity; "
            "a person can read it with `memvet memory show`"
        )
    part = paged(entry.text, page, _TEXT_PAGE)
    return Whole.of(
        entry.memory,
        entry.standing,
        entry.corrections,
        text="".join(part.items),
        next_page=part.next_page,
    )
