"""One memory before the rules: its statements, when they were written, and the code."""

import re
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import cached_property
from typing import Protocol, TypeVar

from ..codebase.code import Code, shared
from ..codebase.filetypes import is_program
from ..codebase.history import Change
from ..codebase.snapshot import ancestors
from ..memories.globs import covers, fixed_folder
from ..memories.model import Memory
from .findings import Evidence, Level
from .reading.commands import Command, read_commands
from .reading.memory import read_declaration, read_memory
from .reading.stance import AFFIRMING, hedges, retells, stance
from .reading.statement import Mention, Statement

T = TypeVar("T")

_MAX_QUOTED = 200
_LIVING_MEMORY_DAYS = 180
_MAX_DIAGRAM = 300
# Any project has a `docs/`, a `Dockerfile` or a `config.json`.
ORDINARY_NAME = 12
_TWO_CELLS = re.compile(r"(?:\([^`]*)?`\s*\|\s*`([^`]+)`")


class Neighbours(Protocol):
    """The repository's other memories."""

    def find(self, name: str) -> Memory | None:
        """By id or key."""
        ...

    def instruction_files(self) -> tuple[str, ...]:
        """Those that speak for the whole repository."""
        ...


class Case:
    def __init__(
        self, memory: Memory, code: Code, neighbours: Neighbours, twin: Memory | None = None
    ) -> None:
        self.memory = memory
        self.code = code
        self.neighbours = neighbours
        # An earlier memory that says nearly the same.
        self.twin = twin
        # The places that an earlier rule has made a finding of.
        self.faulted: set[tuple[Statement, int, int]] = set()
        self._worked_out: dict[Callable[[Case], object], object] = {}
        self._texts: dict[str, str] = {}
        self._lines = {
            (passage.file, passage.line + index): text
            for passage in memory.passages
            for index, text in enumerate(passage.text.split("\n"))
        }
        self.statements: list[Statement] = read_memory(memory)
        self.mentions = [m for statement in self.statements for m in statement.mentions]
        # Their `language` is the kind of declaration, and their one mention's `target` its value.
        self.declarations = [
            read_declaration(d, self.line_text(d.file, d.line)) for d in memory.declarations
        ]

    def once(self, work: "Callable[[Case], T]") -> T:
        """`work(self)`, for a reading that several rules share."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        return self._worked_out[work]  # pyright: ignore[reportReturnType]

    @cached_property
    def commands(self) -> list[Command]:
        """Every code span and shell line, and each command scope, read as a command."""
        scopes = [d for d in self.declarations if d.language == "command"]
        return read_commands([*self.statements, *scopes])

    @cached_property
    def scoped_to(self) -> list[str]:
        """The paths of the memory's scope, and the folders that its globs start in."""
        scope = self.memory.scope
        return [*(path.strip("/") for path in scope.paths), *map(fixed_folder, scope.globs)]

    @cached_property
    def folders(self) -> list[str]:
        """Where the memory speaks from, nearest first: its folder, its scope, those above them."""
        starts = [self.memory.folder, *self.scoped_to]
        above = [folder for start in starts for folder in reversed(ancestors(start))]
        folders = [f for f in (*starts, *above) if f and not self.code.is_file(f)]
        return list(dict.fromkeys([self.memory.folder, *folders, ""]))

    def is_at_home(self, path: str) -> bool:
        """Whether it lies in the memory's folder."""
        return covers(self.memory.folder or ".", path)

    def born(self, mention: Mention) -> int:
        """The position from which history matters to this mention: where its file began.

        Text is copied between instruction files, so each is as old as the oldest.
        """
        own = _beginning(self.code, mention.statement.file)
        others = self.neighbours.instruction_files() if self.memory.source == "instructions" else ()
        return min(own, _beginning(self.code, *others)) if others else own

    def horizon(self, mention: Mention) -> int:
        """A while before `born`: a memory can be out of date on the day that it is written."""
        first = self.code.commit(min(self.born(mention), self.code.now - 1))
        return self.code.position_on(first.day - timedelta(_LIVING_MEMORY_DAYS)) if first else 0

    def first_written(self, mention: Mention) -> int:
        """The position since which the file has had the mention's text, whatever stood around."""
        return self._since(mention.statement.file, mention.text)

    def line_written(self, mention: Mention) -> int:
        """The position since which the mention's sentence has read as it does on that line."""
        statement = mention.statement
        line = self.line_text(statement.file, mention.line)
        sentence = statement.text.split("\n")[mention.line - statement.line]
        # A later sentence on the line may have been added to take this one back.
        whole = statement.kind != "prose" or retells(line)
        since = self._since(statement.file, (line if whole else sentence).strip())
        # An entry of a diagram means something else under another folder.
        folder = mention.target.rpartition("/")[0] if mention.form == "tree" else ""
        above = (m for line in statement.earlier(_MAX_DIAGRAM) for m in line.mentions)
        parent = next((m for m in above if m.target == folder), None) if folder else None
        return max(since, self.line_written(parent)) if parent else since

    def weigh(self, mention: Mention, broke_at: int, successor: str | None = None) -> Level | None:
        """How wrong a mention is, given that what it names went away at `broke_at`."""
        attitude = stance(mention)
        if attitude not in AFFIRMING or self._told_as_gone(mention):
            return None
        # Whoever names the old and the new together knows of the change.
        if successor and _also_names(mention, successor):
            return None
        # Nobody could have been telling of a change that had not happened yet.
        if self.line_written(mention) < broke_at:
            return "contradiction"
        # A word of prose can mean the thing itself, and not its place in this code.
        if mention.statement.kind != "code" and mention.form == "word" and mention.text.isalnum():
            return "suspect" if attitude == "asserted" else None
        first_written = self.first_written(mention)
        if first_written < broke_at:
            retold = attitude != "asserted" and self._gained_a_hedge(mention, broke_at)
            return "suspect" if retold else "contradiction"
        exact = "/" in mention.text.strip("/")
        if _is_mapped(mention):
            return None
        if attitude != "asserted":
            return "suspect" if attitude == "example" and successor else None
        if exact or self._soon_after(first_written, broke_at):
            # The commit that takes a thing away, and first writes of it, may well be telling why.
            # And a folder that was gone already may be one to make, or another edition's.
            folder = mention.text.endswith("/") and mention.form != "tree"
            return "contradiction" if first_written > broke_at and not folder else "suspect"
        text = mention.text
        particular = is_program(text) or len(text) > ORDINARY_NAME or text[:1].isdigit()
        return "suspect" if particular or mention.form == "tree" else None

    def line_text(self, file: str, line: int) -> str:
        if (file, line) not in self._lines and self.code.blob(file):
            lines = enumerate(self.code.text(file).split("\n"), 1)
            self._lines |= {(file, number): text for number, text in lines}
        return self._lines.get((file, line), "")

    def quote(self, path: str, line: int, note: str) -> Evidence:
        """A line of the code as it is."""
        return Evidence(path, line, _line_of(self.code.text(path), line), note)

    def quote_removed(self, change: Change, line: int, note: str) -> Evidence:
        """A line of the code as it was before `change`."""
        before = self.code.commit(change.position - 1)
        text = _line_of(self.code.text(change.path, change.old), line)
        return Evidence(change.path, line, text, note, before.id if before else None)

    def _soon_after(self, later: int, earlier: int) -> bool:
        """A bare name that went long before the memory came is more likely a coincidence."""
        first, last = (self.code.commit(min(at, self.code.now - 1)) for at in (earlier, later))
        return not first or not last or (last.day - first.day).days <= _LIVING_MEMORY_DAYS

    def _gained_a_hedge(self, mention: Mention, since: int) -> bool:
        """Whether the line has words of doubt that it lacked before that position."""
        file = mention.statement.file
        version = [v for v in self.code.versions(file) if v.position < since][-1]
        lines = self.code.text(version.path, version.new).split("\n")
        before = hedges(" ".join(line for line in lines if mention.text in line))
        line = self.line_text(file, mention.line)
        return retells(mention.statement.prose) or bool(hedges(line) - before)

    def _told_as_gone(self, mention: Mention) -> bool:
        """Whether another sentence of the memory says that the same thing is no more."""
        others = self._by_text.get(mention.text.removesuffix("()"), ())
        return any(stance(other) == "past" for other in others[:20])

    @cached_property
    def _by_text(self) -> Mapping[str, list[Mention]]:
        by_text: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            by_text.setdefault(mention.text.removesuffix("()"), []).append(mention)
        return by_text

    def _since(self, file: str, text: str) -> int:
        since = self.code.now
        for version in reversed(self.code.versions(file)):
            blob = version.new or ""
            if blob not in self._texts:
                self._texts[blob] = self.code.text(version.path, blob)
            if text not in self._texts[blob]:
                break
            since = version.position
        return since


@shared
def _beginning(code: Code, *files: str) -> int:
    return min(next((v.position for v in code.versions(file)), code.now) for file in files)


def _also_names(mention: Mention, name: str) -> bool:
    others = (m.text for m in mention.statement.mentions if m.start != mention.start)
    pattern = re.compile(rf"(?<![\w.-]){re.escape(name.strip('/'))}(?![\w-]|/\w)")
    return any(pattern.search(text) for text in others if mention.text not in text)


def _is_mapped(mention: Mention) -> bool:
    """Whether it fills a table's cell, and its like the next: a name and what stands for it now."""
    cells = _TWO_CELLS.match(mention.statement.text, mention.end)
    if mention.statement.kind != "row" or not cells:
        return False
    return _manner(mention.text) == _manner(cells[1])


def _manner(name: str) -> tuple[bool, ...]:
    return name.isupper(), name[:1].isupper(), "/" in name or is_program(name)


def _line_of(text: str, line: int) -> str:
    lines = text.split("\n", line)
    return lines[line - 1][:_MAX_QUOTED] if line <= len(lines) else ""
