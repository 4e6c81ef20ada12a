"""A change, planned and audited without being written: on submission, and again on approval."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from ..checks.audit import Report
from ..checks.findings import Examination, Finding
from ..checks.fixes import plan_fixes
from ..codebase.errors import MemvetError, Refused
from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog
from ..memories.changes import protected_change
from ..memories.edits import plan_archive, plan_edit
from ..memories.identity import reidentify
from ..memories.model import DOCTRINE_STORE, NATIVE_STORE, STAMPS, Author, Memory, Plan, is_key_link
from .errors import StillWrong
from .model import Change, Task
from .patches import diff_of, edits_of
from .queue import Queue
from .reports import report_of


class Draft(NamedTuple):
    change: Change
    author: Author
    # A format may record the day of an edit, and the bytes approved are those of that day.
    day: date
    before: Catalog
    # None for "create".
    memory: Memory | None
    # Its findings before the change.
    findings: tuple[Finding, ...]
    diff: str
    # The memory as it would be; None if it would be gone.
    revised: Memory | None
    examination: Examination

    def details(self, uncommitted: bool) -> dict[str, Any]:
        """As a proposal's columns."""
        return {
            "origin": self.author.origin,
            "diff": self.diff,
            "version": self.memory.version if self.memory else "",
            "commit": self.before.snapshot.commit,
            "uncommitted": uncommitted,
            "cited": [(citation.key, citation.digest) for citation in self.examination.citations],
        }


def basis(queue: Queue, uncommitted: bool, deciding: bool = False) -> Snapshot:
    """What a change is audited against: the tracked branch, or else the working tree.

    For a decision a server's clone is brought up to date, which is too slow for every look.
    """
    if queue.delivery.checkout:
        return queue.repository.working_tree() if uncommitted else queue.tracked()
    return queue.delivery.target(queue.tracked()) if deciding else queue.tracked()


def locate(catalog: Catalog, task: Task) -> Memory | None:
    return reidentify({task.id: task.identity}, catalog.memories).get(task.id)


def draft(
    catalog: Catalog, memory: Memory | None, change: Change, author: Author, today: date
) -> Draft:
    """Raises `Refused`, with what to mend, if the change should not be made."""
    if memory:
        _check_allowed(memory, change, author)
    report = report_of(catalog)
    findings = tuple(f for f in report.findings if memory and f.memory == memory.id)
    plan = plan_change(catalog, memory, change, findings, author, today)
    edits = edits_of(catalog.snapshot, plan)
    if not edits and change.action != "confirm":
        raise Refused('that changes nothing; if the memory is still true, propose "confirm"')
    after = catalog.after(plan) if edits else catalog
    touched = _touched(catalog, after, memory, change)
    later = report_of(after) if edits else report
    _check_contradictions(change, findings, {m.id for m in touched}, report, later)
    revised = touched[0] if touched else None
    examination = later.examinations.get(revised.id if revised else "", Examination())
    diff = diff_of(edit for edit in edits if not edit.path.startswith(STAMPS))
    return Draft(change, author, today, catalog, memory, findings, diff, revised, examination)


def plan_change(
    catalog: Catalog,
    memory: Memory | None,
    change: Change,
    findings: Sequence[Finding],
    author: Author,
    today: date,
) -> Plan:
    snapshot = catalog.snapshot
    if memory is None:
        return _plan_creation(catalog, change)
    if change.action == "edit":
        return plan_edit(snapshot, memory, change.text, change.fields, by=author, today=today)
    if change.action == "archive":
        return plan_archive(snapshot, memory, by=author, today=today)
    return dict(plan_fixes(snapshot, findings)) if change.action == "fix" else {}


def _check_allowed(memory: Memory, change: Change, author: Author) -> None:
    has_content = change.text is not None or bool(change.fields)
    if change.action == "edit" and not has_content:
        raise MemvetError("an edit needs the memory's whole new text")
    if change.action in ("confirm", "archive") and has_content:
        raise MemvetError(f'"{change.action}" takes no text; to change the text, use "edit"')
    if change.action == "create":
        raise MemvetError(f"{memory.id} exists already")
    edited_by_assistant = change.action == "edit" and author.origin == "assistant"
    if edited_by_assistant and (cause := protected_change(memory, change.text, change.fields)):
        raise Refused(cause)


def _plan_creation(catalog: Catalog, change: Change) -> Plan:
    snapshot = catalog.snapshot
    for path, text in change.files.items():
        if not _is_store_file(path, text) or snapshot.follow(path) != path:
            raise Refused(f"{path} is not a file of a memory store")
        if path in snapshot.files:
            raise Refused(f"{path} exists already")
    return {path: text.encode() for path, text in change.files.items()}


def _is_store_file(path: str, text: str) -> bool:
    if any(not part or part.startswith(".") for part in path.split("/")[1:]):
        return False
    if is_key_link(path):
        return text.isidentifier()
    if path.startswith(DOCTRINE_STORE):
        return path.endswith(("/memory.md", "/memory.toml"))
    return path.startswith(NATIVE_STORE) and path.endswith(".md")


def _touched(
    before: Catalog, after: Catalog, memory: Memory | None, change: Change
) -> list[Memory]:
    """What the memory has become, then any that were split off it. No other may have changed."""
    known = set(before.collection.problems)
    for problem in after.collection.problems:
        if problem not in known and problem.file not in {p.file for p in known}:
            raise Refused(f"{problem.file} would be unreadable: {problem.message}")
    if memory is None:
        existing = {m.id for m in before.memories}
        created = [m for m in after.memories if m.id not in existing]
        if len(created) != 1:
            raise Refused("those files do not make one new memory")
        return created
    others = {
        m.text.strip(): m for m in before.memories if m.file == memory.file and m is not memory
    }
    siblings = [m for m in after.memories if m.file == memory.file]
    for text in others.keys() - {m.text.strip() for m in siblings}:
        raise Refused(
            f'that would also change the section "{others[text].title}"; '
            "keep the heading, and close every code fence"
        )
    if change.action == "confirm":
        return [memory]
    return [m for m in siblings if m.text.strip() not in others]


def _check_contradictions(
    change: Change, own: Sequence[Finding], touched: set[str], before: Report, after: Report
) -> None:
    if change.action == "archive":
        return
    known = {f.id for f in before.findings if f.level == "contradiction"}
    # Rewording a line weakens the evidence against it, and mends nothing.
    faults = {(f.rule, f.subject) for f in own if f.level == "contradiction"}
    # A mechanical fix mends what it can, and the rest keeps the task alive.
    must_hold = set[str]() if change.action == "fix" else touched

    def is_wrong(found: Finding) -> bool:
        if found.level == "contradiction":
            return found.memory in must_hold or found.id not in known
        return found.memory in must_hold and (found.rule, found.subject) in faults

    if wrong := list(filter(is_wrong, after.findings)):
        if change.action == "confirm":
            raise StillWrong("the memory is not still true, because the code contradicts it", wrong)
        raise StillWrong("the code contradicts the new text", wrong)
