"""From an approved change to the bytes to write, unless it has been overtaken."""

from datetime import date

from ..checks.findings import Finding
from ..checks.verification import stamp_for
from ..codebase.errors import Refused
from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog
from ..memories.edits import plan_stamp
from ..memories.model import STAMPS, Author, Memory, Plan
from .drafts import Draft, basis, draft, locate, plan_change
from .errors import Overtaken
from .model import FileEdit, Proposal, Task
from .patches import diff_of, edits_of, same_change
from .queue import Queue


def check_again(queue: Queue, task: Task, proposal: Proposal) -> Draft:
    catalog = Catalog(basis(queue, proposal.uncommitted, deciding=True))
    is_new = proposal.change.action == "create"
    memory = None if is_new else unchanged(catalog, task, proposal.version)
    author = Author(proposal.author, proposal.origin)
    checked = draft(catalog, memory, proposal.change, author, proposal.created_at.date())
    digests = {citation.key: citation.digest for citation in checked.examination.citations}
    for key, digest in proposal.cited if _vouches(task, checked) else ():
        # Only definitions: that a file has changed is no evidence.
        if "::" in key and digests.get(key) != digest:
            raise Overtaken(f"{key} has changed since this was proposed, so it needs a new look")
    return checked


def unchanged(catalog: Catalog, task: Task, version: str) -> Memory:
    memory = locate(catalog, task)
    if memory and memory.version == version:
        return memory
    fate = "edited" if memory else "moved or deleted"
    raise Overtaken(
        f"{task.memory} was {fate} after this change was made for it; nothing was written"
    )


def plan_in_target(
    queue: Queue, task: Task, checked: Draft, proposal: Proposal | None, today: date
) -> tuple[Snapshot, list[FileEdit]]:
    """The same change in the files that will be written, whose other bytes may differ."""
    target, memory, findings = _in_target(queue, task, checked)
    plan = plan_change(target, memory, checked.change, findings, checked.author, checked.day)
    if proposal and proposal.change.action == "fix":
        diff = diff_of(edits_of(target.snapshot, plan))
        if not same_change(diff, proposal.diff):
            raise Overtaken("the code has moved on since this fix was suggested; audit again")
    if memory and _vouches(task, checked):
        plan = {path: content for path, content in plan.items() if not path.startswith(STAMPS)}
        plan |= _stamp(target.after(plan), memory, checked, proposal, today)
    return target.snapshot, edits_of(target.snapshot, plan)


def _vouches(task: Task, checked: Draft) -> bool:
    """A mechanical fix vouches for nothing, and neither does an edit that answers no doubt."""
    action = checked.change.action
    return action == "confirm" or (action == "edit" and task.kinds != ["requested"])


def _in_target(
    queue: Queue, task: Task, checked: Draft
) -> tuple[Catalog, Memory | None, list[Finding]]:
    source, seen = checked.before, checked.memory
    if source.snapshot.on_disk or not queue.delivery.checkout:
        return source, seen, list(checked.findings)
    snapshot = queue.delivery.target(source.snapshot)
    target = Catalog(snapshot)
    if seen is None:
        return target, None, []
    try:
        memory = unchanged(target, task, seen.version)
    except Overtaken:
        if snapshot.commit != source.snapshot.commit and seen.file not in snapshot.uncommitted:
            raise Refused(
                f"this checkout has another version of {seen.id} than {queue.tracked_branch()}; "
                "switch to that branch, or merge it, and approve again"
            ) from None
        raise
    shift = memory.line - seen.line

    def moved(found: Finding) -> Finding:
        inside = found.file == seen.file and found.line >= seen.line
        return found._replace(file=memory.file, line=found.line + shift) if inside else found

    return target, memory, list(map(moved, checked.findings))


def _stamp(
    after: Catalog, memory: Memory, checked: Draft, proposal: Proposal | None, today: date
) -> Plan:
    revised = after.revised(memory) if checked.revised else None
    if revised is None or revised.retired:
        return {}
    stamp = stamp_for(checked.before.snapshot, revised, checked.examination, today)
    if proposal:
        stamp = stamp._replace(commit=proposal.commit, cited=proposal.cited)
    return plan_stamp(after.snapshot, revised, stamp)
