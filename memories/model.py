"""One shape for a memory, whatever format it is kept in."""

from collections.abc import Iterable
from datetime import date
from typing import Literal, NamedTuple, TypedDict, get_args

MemoryType = Literal["concept", "fact", "pattern", "signpost", "system", "thread"]
Lifespan = Literal["identity", "semantic", "procedural", "episodic", "working"]
Trust = Literal["low", "medium", "high"]
Severity = Literal["none", "low", "medium", "high", "critical"]
Status = Literal["active", "draft", "superseded", "retracted", "archived", "quarantined"]
Origin = Literal["person", "assistant"]
Source = Literal["instructions", "decision", "memvet", "doctrine", "pathrule", "auto-memory"]

# Lowest first.
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Scope(NamedTuple):
    """Where a memory applies. Paths and globs start at the repository's root, which is "."."""

    paths: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()


class Relation(NamedTuple):
    label: str
    target: str


class Passage(NamedTuple):
    """Markdown that an assistant would read, and the line of `file` on which it starts."""

    file: str
    line: int
    text: str


class Declaration(NamedTuple):
    """A reference made by a memory's metadata or by an import, where its author wrote it.

    `written` is the exact text on that line; `value` is what it means (a path from the root).
    """

    kind: Literal["path", "glob", "command", "relation", "import"]
    value: str
    written: str
    file: str
    line: int


class Stamp(NamedTuple):
    """The last verification or approved refresh."""

    day: date
    commit: str | None = None
    # The memory's wording then. Once it differs, the clock runs on but nothing is vouched for.
    wording: str | None = None
    # Citation keys with the digests that the code had then.
    cited: tuple[tuple[str, str], ...] = ()
    # Ids of the suspects that were looked at and found harmless.
    answered: tuple[str, ...] = ()
    # False for doctrine's own, which records no wording: `wording` is then only the present one.
    hashed: bool = True


class Memory(NamedTuple):
    id: str
    source: Source
    title: str
    # What an assistant is given: no front matter.
    body: str
    # What a proposal replaces, which starts on `line` of `file`. No BOM; LF line ends.
    text: str
    file: str
    line: int
    version: str
    # A digest of what it claims and where. Unlike `version`, metadata and layout do not move it.
    wording: str = ""
    # What the checks read: the body, and a title or summary that it does not repeat.
    passages: tuple[Passage, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    # The headings above a section, outermost first, ending with its own.
    headings: tuple[str, ...] = ()
    # The folder that the text speaks from: the one that holds its CLAUDE.md or `.cursor/`.
    folder: str = ""
    key: str | None = None
    summary: str = ""
    type: MemoryType = "fact"
    lifespan: Lifespan = "episodic"
    scope: Scope = Scope()
    trust: Trust = "medium"
    severity: Severity = "none"
    weight: int = 0
    status: Status = "active"
    relations: tuple[Relation, ...] = ()
    author: str | None = None
    editor: str | None = None
    origin: Origin = "person"
    # None where the format has no such field; history then gives the age.
    created: date | None = None
    # The commit that was checked out when it was written.
    anchor: str | None = None
    review_by: date | None = None
    stamp: Stamp | None = None
    # Plans and progress logs: their findings are suspects at most.
    tentative: bool = False
    # False for files that another tool generates or owns.
    writable: bool = True

    @property
    def retired(self) -> bool:
        return self.status not in ("active", "draft")

    @property
    def verified(self) -> bool:
        return self.stamp is not None and self.stamp.wording == self.wording

    @property
    def is_section(self) -> bool:
        return self.source in ("instructions", "decision")

    @property
    def is_outside(self) -> bool:
        """Kept outside the repository, so that `file` is in no snapshot."""
        return self.source in ("pathrule", "auto-memory")


class Fields(TypedDict, total=False):
    """What a person can say of a memory. Only the keys that are present are meant."""

    title: str
    summary: str
    body: str
    paths: tuple[str, ...]
    globs: tuple[str, ...]
    commands: tuple[str, ...]
    tags: tuple[str, ...]
    type: MemoryType
    lifespan: Lifespan
    trust: Trust
    severity: Severity
    weight: int
    status: Status
    review_by: date | None
    relations: tuple[Relation, ...]


class Author(NamedTuple):
    name: str
    origin: Origin = "person"


class Problem(NamedTuple):
    """A memory file that could not be read."""

    file: str
    message: str


class Collection(NamedTuple):
    """Every memory of a snapshot, retired ones included, in a stable order."""

    memories: tuple[Memory, ...]
    problems: tuple[Problem, ...] = ()


def merged(parts: Iterable[Collection], problems: Iterable[Problem] = ()) -> Collection:
    parts = list(parts)
    return Collection(
        tuple(memory for part in parts for memory in part.memories),
        (*problems, *(problem for part in parts for problem in part.problems)),
    )


# The new bytes of each file that a change touches; None deletes it.
Plan = dict[str, bytes | None]

NATIVE_STORE = ".memvet/memories/"
DOCTRINE_STORE = ".doctrine/memory/items/"
STAMPS = ".memvet/stamps/"


def is_key_link(path: str) -> bool:
    """Whether a plan's bytes for `path` are a symlink's target: doctrine finds keys that way."""
    return path.startswith(DOCTRINE_STORE + "mem.") and "/" not in path[len(DOCTRINE_STORE) :]
