"""What an assistant has not yet been told: at the start, about a file, and after a change."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from ...checks.audit import Report, audit, survey
from ...checks.baseline import Known, new_findings
from ...checks.findings import Finding
from ...codebase.snapshot import Snapshot
from ...memories.catalog import Catalog
from ...memories.fields import digest
from ...memories.globs import covers, matches_any
from ...memories.model import SEVERITIES, Memory
from ...tasks.waiting import read_waiting
from .events import Event, from_root
from .message import false_statements, tasks_waiting
from .session import Session

_CONTEXT_CHARACTERS = 5000
_CLAUDE_LOADS = re.compile(r"(?:^|/)(?:(?:CLAUDE|AGENTS)[.\w]*\.md$|\.claude/)")
_CURSOR_LOADS = re.compile(r"(?:^|/)(?:AGENTS\.md$|\.cursor)")


def news(snapshot: Snapshot, event: Event, before: Session, today: date) -> tuple[str, Session]:
    look = _Look(snapshot, event, before)
    if event.starts_session:
        waiting = tasks_waiting(read_waiting(snapshot.repository))
        parts = (look.loaded_at_start(), look.gaps(), waiting)
    else:
        parts = (look.just_broken(), look.loaded_with_files(), look.memories_of_files(today))
    return "\n\n".join(filter(None, parts)), look.session()


class _Look:
    """One look at the working tree. Memories are read only if it or the files touched are new."""

    def __init__(self, snapshot: Snapshot, event: Event, before: Session) -> None:
        self._event, self._before = event, before
        self._snapshot = snapshot
        changed = sorted((path, snapshot.files.get(path)) for path in snapshot.uncommitted)
        self._tree = before.tree if event.only_reads else digest(snapshot.commit, changed)
        self._told = set(before.told)
        named = dict.fromkeys(from_root(snapshot.repository, path) for path in event.paths)
        self._paths = tuple(p for p in named if p in snapshot.files and p not in before.paths)
        self._own_files = _CURSOR_LOADS if event.from_cursor else _CLAUDE_LOADS

    def session(self) -> Session:
        known = self._before.known
        if self._tree != self._before.tree:
            false = _contradictions(self._report)
            known = tuple(Known(f.file, f.rule, f.level, f.subject, f.text) for f in false)
        paths = self._before.paths.union(self._paths)
        return Session(known, self._tree, paths, frozenset(self._told))

    def loaded_at_start(self) -> str:
        folder = from_root(self._snapshot.repository, self._event.folder)
        loaded = {
            memory.id
            for memory in self._catalog.memories
            if memory.source == "instructions"
            and (_applies_everywhere(memory) or _applies(memory, folder))
        }
        lead = "memvet: the code contradicts these statements in the instruction files:"
        return self._tell(lead, [f for f in _contradictions(self._report) if f.memory in loaded])

    def gaps(self) -> str:
        gaps = [f"{p.file} ({p.message})" for p in self._catalog.collection.problems[:3]]
        if self._report.undecided:
            gaps.append("statements that need history which this shallow clone lacks")
        return f"memvet could not check: {'; '.join(gaps)}." if gaps else ""

    def just_broken(self) -> str:
        if self._tree == self._before.tree:
            return ""
        false = _contradictions(self._report)
        known: Sequence[Known | Finding] | None = self._before.known
        if known is None and false:
            known = survey(self._snapshot.repository.at(self._snapshot.commit)).report.findings
        broken = new_findings(false, known or ())
        # What was mended and is now broken again is news again.
        self._told.difference_update(map(_statement, broken))
        lead = "memvet: the latest change made these statements in the repository's memories false:"
        return self._tell(lead, broken)

    def loaded_with_files(self) -> str:
        if not self._paths:
            return ""
        catalog = self._catalog
        loaded = {memory.id for memory in catalog.memories if self._comes_with_files(memory)}
        if not loaded:
            return ""
        report = audit(self._snapshot, catalog.memories, catalog.settings, only=loaded)
        lead = "memvet: the code contradicts these statements, which come with this file:"
        return self._tell(lead, _contradictions(report))

    def memories_of_files(self, today: date) -> str:
        if not self._paths:
            return ""
        from ...checks.context import context_text, get_context
        from ...memories.retrieval import Query

        skip = {
            memory.id
            for memory in self._catalog.memories
            if _mark(memory) in self._told or self._comes_with_files(memory)
        }
        query = Query(paths=self._paths, everywhere=False)
        context = get_context(self._catalog, query, today, budget=_CONTEXT_CHARACTERS, skip=skip)
        self._told.update(_mark(entry.memory) for entry in context.entries)
        lead = f"memvet: the repository's memories for {', '.join(self._paths[:5])}:"
        return f"{lead}\n\n{context_text(context)}" if context.entries else ""

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self._snapshot)

    @cached_property
    def _report(self) -> Report:
        return audit(self._snapshot, self._catalog.memories, self._catalog.settings)

    def _tell(self, lead: str, findings: list[Finding]) -> str:
        untold = [finding for finding in findings if _statement(finding) not in self._told]
        self._told.update(map(_statement, untold))
        untold.sort(
            key=lambda f: (-SEVERITIES.index(f.severity), not self._own_files.search(f.file))
        )
        return false_statements(lead, untold)

    def _comes_with_files(self, memory: Memory) -> bool:
        """Whether the assistant has just got its text anyway, from the tool or from the editor."""
        return memory.file in self._paths or (
            memory.source == "instructions"
            and bool(self._own_files.search(memory.file))
            and not _applies_everywhere(memory)
            and any(_applies(memory, path) for path in self._paths)
        )


def _contradictions(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.level == "contradiction"]


def _applies_everywhere(memory: Memory) -> bool:
    return "." in memory.scope.paths or not (memory.scope.paths or memory.scope.globs)


def _applies(memory: Memory, path: str) -> bool:
    scope = memory.scope
    return any(covers(folder, path) for folder in scope.paths) or matches_any(scope.globs, path)


def _statement(finding: Finding) -> str:
    """Unlike its id, this outlasts a move of the file and further changes to the code."""
    return digest(finding.rule, finding.subject, finding.text.strip())


def _mark(memory: Memory) -> str:
    return f"{memory.id}@{memory.wording}"
