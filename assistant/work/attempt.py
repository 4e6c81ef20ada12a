"""One claimed task: ask the agent and submit its answer, with one more try after a refusal."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from threading import Event
from typing import Literal, NamedTuple

from ...codebase.errors import MemvetError, Refused
from ...tasks import leases
from ...tasks.model import Change, Lease
from ...tasks.proposals import propose
from .. import prompts
from ..briefing import briefing
from ..results import clipped
from ..tools.arguments import changes_in
from ..workspace import Workspace
from .agent import Agent, AgentFailed
from .answers import Answer, NoAnswer, read_answer
from .export import export

# The agent can take minutes, so the repository is opened anew for each step.
OpenWorkspace = Callable[[], AbstractContextManager[Workspace]]
Verdict = Literal["proposed", "released", "refused", "failed"]

_MAX_NOTE = 2000


class Attempt(NamedTuple):
    open_workspace: OpenWorkspace
    agent: Agent
    lease: Lease
    deadline: float
    stop: Event
    # Whether the agent has answered in this run. Until then a failure may be all its own.
    proven: bool
    # Whether `deadline` is the task's own limit, and not the end of the run.
    has_full_time: bool

    def run(self, scratch: str) -> tuple[Verdict, str]:
        try:
            return self._converse(*self._prepare(scratch))
        except MemvetError as error:
            self._release(str(error), counted=self._is_down_to_the_task(error))
            return "refused" if isinstance(error, Refused) else "failed", str(error)
        except BaseException:
            self._release("the run was interrupted", counted=False)
            raise

    def _is_down_to_the_task(self, error: MemvetError) -> bool:
        if self.stop.is_set():
            return False
        if time.monotonic() >= self.deadline:
            return self.has_full_time
        return self.proven or isinstance(error, Refused)

    def _prepare(self, scratch: str) -> tuple[str, str]:
        with self.open_workspace() as workspace:
            queue = workspace.queue
            brief = briefing(queue, self.lease).model_dump_json(indent=1)
            # A copy keeps uncommitted secrets from the presets, and the checkout's editor settings.
            copied = workspace.on_server or self.agent.is_preset
            folder = export(queue.tracked(), scratch) if copied else queue.repository.root
        return f"{prompts.read('headless', 'judging')}\nThe brief:\n\n{brief}\n", folder

    def _converse(self, prompt: str, folder: str) -> tuple[Verdict, str]:
        answer = None
        try:
            answer = self._ask(prompt, folder)
            return self._submit(answer)
        except Refused as refusal:
            if answer:
                prompt += f"\nYour first answer:\n\n{answer.model_dump_json()}\n"
            prompt += f"\nYour first answer was refused: {refusal}\n\nAnswer once more.\n"
        try:
            return self._submit(self._ask(prompt, folder))
        except NoAnswer as silence:
            raise AgentFailed(str(silence)) from silence

    def _ask(self, prompt: str, folder: str) -> Answer:
        # This also finds out, before the agent is paid for, that the task was taken away.
        with self.open_workspace() as workspace:
            leases.renew(workspace.queue, self.lease.task.id, self.lease.token, now=workspace.now)
        return read_answer(self.agent.ask(prompt, folder, self.deadline, self.stop))

    def _submit(self, answer: Answer) -> tuple[Verdict, str]:
        if answer.action == "release":
            self._release(answer.reason, disputed=True)
            return "released", answer.reason
        edit = Change("edit", answer.text or None, changes_in(answer.metadata))
        change = edit if answer.action == "edit" else Change(answer.action)
        with self.open_workspace() as workspace:
            queue, lease = workspace.current_queue(), self.lease
            propose(queue, lease.task.id, lease.token, change, answer.reason, now=workspace.now)
        return "proposed", f"{answer.action}: {answer.reason}"

    def _release(self, reason: str, **how: bool) -> None:
        task, token, note = self.lease.task.id, self.lease.token, clipped(reason, _MAX_NOTE)
        with suppress(Refused), self.open_workspace() as workspace:
            leases.release(workspace.queue, task, token, note, now=workspace.now, **how)
