"""What assistants hand in. Nothing here writes to a memory."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from ..codebase.errors import MemvetError, Refused
from ..codebase.snapshot import as_text
from ..memories.catalog import Catalog, expect
from ..memories.decay import standing
from ..memories.identity import find_again
from ..memories.model import Author, Memory, Origin
from .drafts import Draft, basis, draft, locate
from .errors import Overtaken
from .leases import OVERTAKEN, held_task
from .ledger import SYSTEM, Ledger, writing
from .model import FLAGS, Change, Flag, Proposal, Reason, Task, stated_reason
from .queue import Queue
from .reasons import task_row
from .rows import select_proposals
from .schema import proposals

_MAX_FLAGS = 20


def propose(
    queue: Queue, task_id: int, token: str, change: Change, reason: str, *, now: datetime
) -> Proposal:
    """After `StillWrong` the lease holds, so the holder can mend the text and try again."""
    change, reason = _as_stored(change), stated_reason(reason)
    with writing(queue, SYSTEM, now) as ledger:
        if earlier := _made_under(ledger, task_id, token, change):
            return earlier
        task = held_task(ledger, task_id, token)
    author = Author(task.holder or "", "assistant")
    catalog = Catalog(basis(queue, task.uncommitted))
    memory = locate(catalog, task)
    if memory is None or memory.version != task.version:
        raise _overtaken(queue, task, token, memory, now)
    checked = draft(catalog, memory, change, author, now.date())
    with writing(queue, author.name, now) as ledger:
        if earlier := _made_under(ledger, task_id, token, change):
            return earlier
        task = held_task(ledger, task_id, token)
        return _submit(ledger, task, checked, reason, task.uncommitted, token)


def present_memories(queue: Queue) -> Catalog:
    """What a request without a claim is about: in a checkout, the working tree's."""
    return Catalog(basis(queue, queue.delivery.checkout))


def propose_change(
    queue: Queue,
    memory_id: str,
    change: Change,
    reason: str,
    *,
    by: str,
    now: datetime,
    expect_version: str | None = None,
    origin: Origin = "assistant",
    catalog: Catalog | None = None,
) -> Proposal:
    """Needs no claim. `catalog` is `present_memories`, if the caller has read them."""
    change, reason = _as_stored(change), stated_reason(reason)
    catalog = catalog or present_memories(queue)
    memory = catalog.find(memory_id)
    expect(memory, expect_version)
    checked = draft(catalog, memory, change, Author(by, origin), now.date())
    return _request(queue, checked, memory, reason, now)


def propose_memory(
    queue: Queue,
    files: Mapping[str, bytes | None],
    reason: str,
    *,
    by: str,
    now: datetime,
    origin: Origin = "assistant",
) -> Proposal:
    change = Change("create", files={path: as_text(text or b"") for path, text in files.items()})
    catalog = present_memories(queue)
    checked = draft(catalog, None, change, Author(by, origin), now.date())
    assert checked.revised
    return _request(queue, checked, checked.revised, stated_reason(reason), now)


def request_refresh(
    queue: Queue, memory_id: str, flag: Flag, note: str, *, by: str, now: datetime
) -> Task:
    if flag not in FLAGS:
        raise MemvetError(f"{flag!r} is not a flag; use one of {', '.join(FLAGS)}")
    message = f"{by} flagged it as {flag}: {stated_reason(note)}"
    catalog = present_memories(queue)
    memory = catalog.find(memory_id)
    if memory.retired:
        raise Refused(f"{memory.id} is {memory.status}, so it is given to no assistant")
    subject = _Subject(queue, catalog, memory, now)
    with writing(queue, by, now) as ledger:
        return subject.add_reason(ledger, Reason("flagged", f"{flag} by {by}", message))


class _Subject:
    """A memory that somebody names, as the tracked branch has it if it is there."""

    def __init__(self, queue: Queue, catalog: Catalog, memory: Memory, now: datetime) -> None:
        tracked = Catalog(queue.tracked()) if queue.delivery.checkout else catalog
        committed = find_again(memory, tracked.memories)
        self.memory = committed or memory
        self._uncommitted = committed is None
        snapshot = (tracked if committed else catalog).snapshot
        self._since = standing(snapshot, self.memory, now.date()).since

    def add_reason(self, ledger: Ledger, reason: Reason) -> Task:
        task = ledger.live_task(self.memory.id)
        if task and task.state == "approved":
            raise Refused(
                f"task {task.id} has an approved change to this memory, which is not on the "
                "tracked branch yet; ask again once it is committed"
            )
        reasons = [r for r in (task.reasons if task else ()) if r.key != reason.key]
        if sum(r.kind == "flagged" for r in reasons) >= _MAX_FLAGS and reason.kind == "flagged":
            raise Refused(f"this memory has {_MAX_FLAGS} flags already, which is the limit")
        row = task_row(self.memory, [*reasons, reason], self._since, self._uncommitted)
        if task is None:
            return ledger.open(row, reason.message)
        # A holder's lease stays tied to the version that was claimed.
        ledger.amend(task, row | ({"version": task.version} if task.holder else {}))
        return task if reason in task.reasons else ledger.remark(task, reason.message)


def _request(queue: Queue, checked: Draft, memory: Memory, reason: str, now: datetime) -> Proposal:
    by = checked.author.name
    subject = _Subject(queue, checked.before, memory, now)
    with writing(queue, by, now) as ledger:
        task = ledger.live_task(subject.memory.id)
        pending = ledger.proposal(task and task.proposal)
        asked = (checked.change, by, checked.details(False)["version"])
        if pending and (pending.change, pending.author, pending.version) == asked:
            return pending
        request = Reason("requested", "requested", f"{by} asks for a change: {reason}")
        task = subject.add_reason(ledger, request)
        return _submit(ledger, task, checked, reason, queue.delivery.checkout, None)


def _submit(
    ledger: Ledger, task: Task, checked: Draft, reason: str, uncommitted: bool, token: str | None
) -> Proposal:
    details = checked.details(uncommitted) | {"token": token}
    proposal = ledger.add_proposal(task, checked.change, reason, details)
    ledger.move(ledger.task(task.id), "proposed", reason)
    return proposal


def _made_under(ledger: Ledger, task_id: int, token: str, change: Change) -> Proposal | None:
    """A lease yields one proposal, so its token is the key of a retry."""
    task = ledger.task(task_id)
    for earlier in select_proposals(
        ledger.db, proposals.c.task == task.id, proposals.c.token == token
    ):
        if earlier.change != change:
            raise Refused(f"that lease on task {task_id} has ended with another proposal")
        return earlier
    return None


def _overtaken(
    queue: Queue, task: Task, token: str, memory: Memory | None, now: datetime
) -> Overtaken:
    with writing(queue, SYSTEM, now) as ledger:
        version = memory.version if memory else task.version
        held = held_task(ledger, task.id, token)
        ledger.move(held, "open", OVERTAKEN, version=version)
    return Overtaken(f"{task.memory} has changed since task {task.id} was made; claim it again")


def _as_stored(change: Change) -> Change:
    if change.action not in ("edit", "confirm", "archive"):
        raise MemvetError(f'the action is {change.action!r}; use "edit", "confirm" or "archive"')
    return replace(change, fields=json.loads(json.dumps(dict(change.fields), default=str)))
