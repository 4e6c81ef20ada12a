"""What the tracked branch says of each memory today, before the queue is told."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from ..checks.audit import audit
from ..checks.dismissals import Dismissals, dismissal_path
from ..checks.findings import Finding
from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog
from ..memories.decay import Standing, standings
from ..memories.identity import identity_of, reidentify
from ..memories.model import Memory, Problem
from .cited import CitedCode
from .model import Reason, Task
from .reasons import age_is_enough, of_age, of_finding, with_change
from .suggestions import Suggestion, suggest


class Condition(NamedTuple):
    memory: Memory
    standing: Standing
    # Those that call for a task, and that no dismissal under way covers.
    reasons: tuple[Reason, ...]
    suggestion: Suggestion | None
    # Not on the tracked branch.
    uncommitted: bool


class Assessment:
    """`working` is the working tree, if there is one; `dismissing` the files on their way to git.

    Findings come from the commit alone. The working tree adds ages: of memories that are not
    committed yet, and from stamps that are not.
    """

    def __init__(
        self, tracked: Snapshot, working: Snapshot | None, dismissing: Collection[str], today: date
    ) -> None:
        self.catalog = Catalog(tracked)
        self.report = audit(tracked, self.catalog.memories, self.catalog.settings)
        self.partial = bool(self.report.undecided or self.report.absent)
        self.problems = self.catalog.collection.problems
        self.working = self._read(working)
        self._has_checkout = working is not None
        self._dismissing = dismissing
        self._retired = {m.id: m for m in self.catalog.memories if m.retired}
        self._dismissed_here = working and Dismissals(working)
        # By id, without retired memories.
        self.conditions: dict[str, Condition] = {}
        twins = self._twins()
        self._assess_tracked(twins, today)
        self._assess_uncommitted({twin.id for twin in twins.values()}, today)

    def conditions_of(self, tasks: Iterable[Task]) -> dict[int, Condition]:
        """By task id. A task is left out if its memory is gone or retired."""
        known = {task.id: task.identity for task in tasks}
        retired = self._retired.values()
        found = reidentify(known, [*(c.memory for c in self.conditions.values()), *retired])
        return {i: self.conditions[m.id] for i, m in found.items() if m.id in self.conditions}

    def is_still_retired(self, task: Task) -> bool:
        """Whether the task asks to change a retired memory, as in restoring it, and has not yet."""
        retired = self._retired.get(task.memory)
        return "requested" in task.kinds and retired is not None and retired.version == task.version

    def may_hide(self, task: Task) -> bool:
        """Whether a memory that was not found may only be unreadable."""
        if task.uncommitted:
            return _unsure(self.working, task.file) if self.working else self._has_checkout
        return _unsure(self.catalog, task.file)

    def _read(self, working: Snapshot | None) -> Catalog | None:
        try:
            catalog = working and Catalog(working)
            found = catalog.collection.problems if catalog else ()
        except MemvetError as error:
            self.problems += (Problem("the working tree", str(error)),)
            return None
        self.problems += tuple(problem for problem in found if problem not in self.problems)
        return catalog

    def _twins(self) -> dict[str, Memory]:
        """The working tree's copy of each tracked memory."""
        here = {memory.id: memory for memory in self.working.memories} if self.working else {}
        twins = {m.id: here.pop(m.id) for m in self.catalog.memories if m.id in here}
        if here:
            lost = {m.id: identity_of(m) for m in self.catalog.memories if m.id not in twins}
            twins |= reidentify(lost, list(here.values()))
        return twins

    def _assess_tracked(self, twins: dict[str, Memory], today: date) -> None:
        snapshot = self.catalog.snapshot
        live = [_restamped(m, twins.get(m.id)) for m in self.catalog.memories if not m.retired]
        ages, cited = standings(snapshot, live, today), CitedCode(snapshot)
        findings: dict[str, list[Finding]] = defaultdict(list)
        for finding in filter(self._stands, self.report.findings):
            findings[finding.memory].append(finding)
        for memory in live:
            found, standing = findings[memory.id], ages[memory.id]
            reasons = list(map(of_finding, found))
            citations = self.report.examinations[memory.id].citations
            changes = (c for c in citations if cited.has_changed(memory, standing.since, c))
            age = of_age(memory, standing)
            if age and (found or age_is_enough(memory, standing)):
                reasons.append(age)
            elif age and (changed := next(changes, None)):
                reasons.append(with_change(age, changed))
            fix = suggest(snapshot, memory, found)
            self.conditions[memory.id] = Condition(memory, standing, tuple(reasons), fix, False)

    def _assess_uncommitted(self, tracked: set[str], today: date) -> None:
        if not self.working:
            return
        snapshot = self.working.snapshot
        new = [m for m in self.working.memories if m.id not in tracked and not m.retired]
        ages = standings(snapshot, new, today)
        for memory in new:
            standing = ages[memory.id]
            # One that another branch has committed gets its task when that branch is merged.
            age = memory.file in snapshot.uncommitted and of_age(memory, standing)
            due = (age,) if age and age_is_enough(memory, standing) else ()
            self.conditions[memory.id] = Condition(memory, standing, due, None, True)

    def _stands(self, finding: Finding) -> bool:
        dismissed = self._dismissed_here and self._dismissed_here.of(finding)
        return not dismissed and dismissal_path(finding.id) not in self._dismissing


def _restamped(memory: Memory, twin: Memory | None) -> Memory:
    stamp = twin and twin.stamp
    later = stamp and (not memory.stamp or stamp.day > memory.stamp.day)
    return memory._replace(stamp=stamp) if later else memory


def _unsure(catalog: Catalog, file: str) -> bool:
    """A file that cannot be read also hides those that it imports, so any problem may be why."""
    problems = catalog.collection.problems
    if not problems:
        return False
    if any(file == p.file or file.startswith(f"{p.file}/") for p in problems):
        return True
    return file in catalog.snapshot.files and all(m.file != file for m in catalog.memories)
