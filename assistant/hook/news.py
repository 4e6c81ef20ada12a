"""What an assistant has not yet been told: at the start, about a file, and after a change."""

import os
import re
from datetime import date
from functools import cached_property

from ...checks.audit import Report, audit, survey
from ...checks.baseline import Known, new_findings
from ...checks.findings import Finding
from ...codebase.repository import Repository
from ...memories.catalog import Catalog
from ...memories.fields import digest
from ...memories.globs import covers, matches_any
from ...memories.model import SEVERITIES, Memory
from ...tasks.waiting import read_waiting
from .events import Event
from .message import false_statements, tasks_waiting
from .session import Session

_CONTEXT_CHARACTERS = 5000
_CLAUDE_LOADS = re.compile(r"(?:^|/)(?:(?:CLAUDE|AGENTS)[.\w]*\.md$|\.claude/)")
_CURSOR_LOADS = re.compile(r"(?:^|/)(?:AGENTS\.md$|\.cursor)")
_PRIVATE_NOTES = re.compile(r"(?:^|/)(?:\.serena/memories|\.claude/agent-memory|memory-bank)/")


def news(
    repository: Repository, event: Event, session: Session, today: date
) -> tuple[str, Session]:
    look = _Look(repository, event, session)
    if event.starts_session:
        parts = (look.loaded(), look.gaps(), tasks_waiting(read_waiting(repository)))
    else:
        parts = (look.just_broken(), look.loaded_with_files(), look.memories_of_files(today))
    return "\n\n".join(filter(None, parts)), look.session()


class _Look:
    """One look at the working tree. Memories are read only if it or the files touched are new."""

    def __init__(self, repository: Repository, event: Event, before: Session) -> None:
        self._event, self._before = event, before
        self._snapshot = snapshot = repository.working_tree()
        changed = sorted((path, snapshot.files.get(path)) for path in snapshot.uncommitted)
        self._tree = digest(snapshot.commit, changed)
        self._told = set(before.told)
        named = dict.fromkeys(map(self._from_root, event.paths))
        self._paths = tuple(p for p in named if p in snapshot.files and p not in before.paths)

    def session(self) -> Session:
        known = self._before.known
        if self._tree != self._before.tree:
            known = tuple(Known(f.file, f.rule, f.level, f.subject, f.text) for f in self._false)
        return Session(
            known, self._tree, self._before.paths | {*self._paths}, frozenset(self._told)
        )

    def loaded(self) -> str:
        folder = self._from_root(self._event.folder)
        loaded = {
            memory.id
            for memory in self._catalog.memories
            if memory.source == "instructions"
            and not _PRIVATE_NOTES.search(memory.file)
            and (_applies_everywhere(memory) or _applies(memory, folder))
        }
        lead = "memvet: the code contradicts these statements in the instruction files:"
        return self._tell(lead, [finding for finding in self._false if finding.memory in loaded])

    def gaps(self) -> str:
        gaps = [f"{p.file} ({p.message})" for p in self._catalog.collection.problems[:3]]
        if self._report.undecided:
            gaps.append("statements that need history which this shallow clone lacks")
        return f"memvet could not check: {'; '.join(gaps)}." if gaps else ""

    def just_broken(self) -> str:
        if self._tree == self._before.tree:
            return ""
        known = self._before.known
        if known is None:
            known = survey(self._snapshot.repository.at(self._snapshot.commit)).report.findings
        broken = new_findings(self._false, known)
        # What was mended and is now broken again is news again.
        self._told -= {finding.id for finding in broken}
        lead = "memvet: the latest change made these statements in the repository's memories false:"
        return self._tell(lead, broken)

    def loaded_with_files(self) -> str:
        if not self._paths:
            return ""
        loaded = {
            memory.id
            for memory in self._catalog.memories
            if memory.file in self._paths
            or (
                self._editor_loads(memory)
                and not _applies_everywhere(memory)
                and any(_applies(memory, path) for path in self._paths)
            )
        }
        lead = "memvet: the code contradicts these statements, which come with this file:"
        return self._tell(lead, [finding for finding in self._false if finding.memory in loaded])

    def memories_of_files(self, today: date) -> str:
        if not self._paths:
            return ""
        from ...checks.context import context_text, get_context
        from ...memories.retrieval import Query

        skip = {
            memory.id
            for memory in self._catalog.memories
            if _mark(memory) in self._told
            or memory.file in self._paths
            or self._editor_loads(memory)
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

    @cached_property
    def _false(self) -> list[Finding]:
        return [finding for finding in self._report.findings if finding.level == "contradiction"]

    def _tell(self, lead: str, findings: list[Finding]) -> str:
        untold = [finding for finding in findings if finding.id not in self._told]
        self._told.update(finding.id for finding in untold)
        return false_statements(lead, sorted(untold, key=lambda f: -SEVERITIES.index(f.severity)))

    def _editor_loads(self, memory: Memory) -> bool:
        own_files = _CURSOR_LOADS if self._event.from_cursor else _CLAUDE_LOADS
        return memory.source == "instructions" and (
            _applies_everywhere(memory) or bool(own_files.search(memory.file))
        )

    def _from_root(self, location: str) -> str:
        return os.path.relpath(os.path.realpath(location), self._snapshot.repository.root)


def _applies_everywhere(memory: Memory) -> bool:
    return "." in memory.scope.paths or not (memory.scope.paths or memory.scope.globs)


def _applies(memory: Memory, path: str) -> bool:
    scope = memory.scope
    return any(covers(folder, path) for folder in scope.paths) or matches_any(scope.globs, path)


def _mark(memory: Memory) -> str:
    return f"{memory.id}@{memory.wording}"
