"""A run over the open tasks. It ends at a proposal: nothing here approves."""

import time
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from ...tasks import leases
from ...tasks.model import Lease
from ..workspace import Workspace
from .agent import Agent, AgentFailed
from .attempt import Attempt, OpenWorkspace, Verdict

_MAX_FAILURES_IN_A_ROW = 3


class Limits(NamedTuple):
    tasks: int = 10
    minutes: float = 30
    minutes_per_task: float = 10


DEFAULT_LIMITS = Limits()


class Outcome(NamedTuple):
    task_id: int
    memory: str
    result: Verdict
    detail: str


def drain(
    open_workspace: OpenWorkspace,
    agent: Agent,
    limits: Limits = DEFAULT_LIMITS,
    stop: Event | None = None,
) -> Iterator[Outcome]:
    """The open tasks, most urgent first, until a limit is reached or `stop` is set."""
    stop = stop or Event()
    end = time.monotonic() + limits.minutes * 60
    seconds = min(limits.minutes_per_task * 60, leases.LEASE.total_seconds())
    tried: set[int] = set()
    proven, failures = False, 0
    with TemporaryDirectory(prefix="memvet-work-") as scratch:
        for _ in range(limits.tasks):
            if time.monotonic() >= end or stop.is_set():
                return
            with open_workspace() as workspace:
                lease = _claim(workspace, tried, in_doubt=bool(failures) and not proven)
            if lease is None:
                return
            due = time.monotonic() + seconds
            attempt = Attempt(open_workspace, agent, lease, min(due, end), stop, proven, due <= end)
            result, detail = attempt.run(scratch)
            yield Outcome(lease.task.id, lease.task.memory, result, detail)
            failures = failures + 1 if result == "failed" else 0
            if failures == _MAX_FAILURES_IN_A_ROW:
                raise AgentFailed(f"stopped after {failures} failures in a row; the last: {detail}")
            if not (proven or failures):
                # The agent works, so the tasks that it has failed on get a try that counts.
                with open_workspace() as workspace:
                    tried.difference_update(leases.given_back_untried(workspace.queue))
                proven = True
            tried.add(lease.task.id)


def _claim(workspace: Workspace, tried: set[int], in_doubt: bool) -> Lease | None:
    """While the agent is `in_doubt`, a task that it has never failed on tells the most."""
    queue = workspace.current_queue()
    claim = partial(leases.claim, queue, by=workspace.caller, now=workspace.now)
    fresh = in_doubt and claim(skip=tried.union(leases.given_back_untried(queue)))
    return fresh or claim(skip=tried)
