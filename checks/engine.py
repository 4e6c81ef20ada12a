"""Examines memories, again only where something that they depend on has changed."""

import hashlib
from collections.abc import Callable, Container, Hashable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..codebase.cache import code_version
from ..codebase.recall import Recall
from ..codebase.snapshot import Snapshot
from ..memories.keeping import per_collection
from ..memories.model import Memory
from .findings import Citation, Examination
from .rules import RULES, load_rule

if TYPE_CHECKING:
    from ..codebase.code import Code

_STEP = "checking memories"
_WORTH_SHARING = 12
# Each process comes to hold its own copy of the listing and the indexes.
_FILES_IN_ALL_PROCESSES = 200_000


def examine(
    snapshot: Snapshot, memories: Sequence[Memory], only: Container[str] | None = None
) -> dict[str, Examination]:
    """By memory id. Those retired, or left out of `only`, serve as the targets of links alone."""
    return _Engine(snapshot, memories).run(only)


class _Engine:
    def __init__(self, snapshot: Snapshot, memories: Sequence[Memory]) -> None:
        self._snapshot = snapshot
        self._memories = memories
        self._by_name, self._instruction_files, inputs = _outline(memories)
        self._recall = Recall(
            snapshot, code_version("checks", "codebase", "memories/globs.py"), inputs, self._redo
        )

    def run(self, only: Container[str] | None) -> dict[str, Examination]:
        repository = self._snapshot.repository
        tasks = self._tasks(only)
        if self._recall.is_first_run and len(tasks) >= _WORTH_SHARING:
            self._share_out(tasks)
        examinations: dict[str, Examination] = {}
        for done, (name, task) in enumerate(tasks.items()):
            repository.progress(_STEP, done, len(tasks))
            examinations[name] = self._with_file_digests(task())
        repository.progress(_STEP, len(tasks), len(tasks))
        self._recall.save(drop_unused=only is None)
        return examinations

    def find(self, name: str) -> Memory | None:
        self._recall.note(f"memory:{name}")
        return self._by_name.get(name)

    def instruction_files(self) -> tuple[str, ...]:
        self._recall.note("instruction files")
        return self._instruction_files

    def _tasks(self, only: Container[str] | None) -> dict[str, Callable[[], Examination]]:
        live, digests = _live(self._memories)
        twins = self._twins(live, digests)
        tasks: dict[str, Callable[[], Examination]] = {}
        for memory in live:
            if only is None or memory.id in only:
                twin = self._by_name[twins[memory.id]] if memory.id in twins else None
                name = digests[memory.id] + (digests[twins[memory.id]] if twin else "")
                work = partial(self._examine, memory, twin)
                tasks[memory.id] = partial(self._recall.result, name, work)
        return tasks

    def _share_out(self, tasks: dict[str, Callable[[], Examination]]) -> None:
        """Puts the other cores to work on a first run."""
        repository = self._snapshot.repository
        self._code.prepare({m.file for m in self._memories if m.id in tasks}, _load_rules)
        room = round(_FILES_IN_ALL_PROCESSES / max(len(self._snapshot.files), 1))
        if (processes := min(repository.processes, room)) > 1:
            from ..codebase.crew import Crew

            Crew(repository, self._recall, [*tasks.values()]).run(processes, _STEP)

    def _redo(self, name: Hashable) -> None:
        if not isinstance(name, str):
            from ..codebase.code import ask_again

            ask_again(self._code, name)

    def _twins(self, live: list[Memory], digests: dict[str, str]) -> dict[str, str]:
        def find() -> dict[str, str]:
            from .twins import find_twins

            return find_twins(live)

        everything = hashlib.sha1("".join(digests.values()).encode()).hexdigest()
        return self._recall.result(f"twins {everything}", find)

    def _with_file_digests(self, examination: Examination) -> Examination:
        """Left out of the kept result, which would otherwise fall with every edit of the file."""
        files = self._snapshot.files
        cited = (
            c if c.name else Citation(c.path, None, files[c.path]) for c in examination.citations
        )
        return examination._replace(citations=tuple(cited))

    def _examine(self, memory: Memory, twin: Memory | None) -> Examination:
        # A warm run stops short of here, and is spared loading the rules.
        from .case import Case
        from .judgement import judge

        return judge(Case(memory, self._code, self, twin))

    @cached_property
    def _code(self) -> "Code":
        from ..codebase.code import Code

        return Code(self._snapshot, self._recall)


def _load_rules() -> None:
    for rule in RULES:
        load_rule(rule)


@per_collection
def _outline(
    memories: Sequence[Memory],
) -> tuple[dict[str, Memory], tuple[str, ...], dict[str, str]]:
    by_name = {name: m for m in memories for name in (m.key, m.id) if name}
    statuses = {f"memory:{name}": m.status for name, m in by_name.items()}
    files = sorted({m.file for m in memories if m.source == "instructions" and not m.folder})
    return by_name, tuple(files), statuses | {"instruction files": "\0".join(files)}


@per_collection
def _live(memories: Sequence[Memory]) -> tuple[list[Memory], dict[str, str]]:
    live = [memory for memory in memories if not memory.retired]
    return live, {memory.id: _digest(memory) for memory in live}


def _digest(memory: Memory) -> str:
    """Of all that the rules read in a memory."""
    texts = "\0".join(f"{p.file}\0{p.line}\0{p.text}" for p in memory.passages)
    rest = (memory.id, memory.source, memory.folder, memory.severity, memory.tentative)
    place = (memory.headings, memory.scope, memory.declarations)
    whole = f"{texts}{rest}{place}{memory.stamp}{memory.created}"
    return hashlib.sha1(whole.encode(errors="replace")).hexdigest()
