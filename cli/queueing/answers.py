"""The answers that a reviewer can give at the terminal."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from ...memories.model import Memory
from ...tasks.approvals import approve, settle
from ...tasks.briefs import Brief
from ...tasks.decisions import SNOOZE_DAYS, dismiss, reject, snooze
from ...tasks.model import Action, Change
from ...tasks.queue import Queue
from ...tasks.states import UNDECIDED
from ...tasks.undoing import undo
from ..memory.editor import compose
from ..terminal import ask, one_line, paint
from .session import reviewer, written_for
from .showing import delivery_line, numbered


class Quit(Exception):
    """The reviewer has had enough, or the input has ended."""


class Answers:
    def __init__(self, queue: Queue, clock: Callable[[], datetime]) -> None:
        self.queue = queue
        self._clock = clock
        self._by = reviewer(queue)
        self._decided: list[int] = []

    def ask(self, shown: Brief) -> int | None:
        """Carry out one answer. For an undo, returns the task to go back to."""
        choices = self._choices(shown)
        others = ["[v]iew memory"] * bool(shown.memory) + ["[u]ndo"] * bool(self._decided)
        print(f"\n{paint('  '.join([*choices, *others, '[n]ext', '[q]uit']), 'cyan')}")
        actions = {label.partition("[")[2][0]: action for label, action in choices.items()}
        while True:
            answer = _read("> ").lower()
            key = "x" if answer == "archive" else answer[:1]
            if key in actions:
                print(paint(one_line(actions[key]()), "green"))
                self._decided.append(shown.task.id)
                return None
            if key == "u" and self._decided:
                return undo(self.queue, self._decided.pop(), by=self._by, now=self._clock()).id
            if key == "v" and shown.memory:
                print(numbered(shown.memory))
            elif key == "n":
                return None
            elif key == "q":
                raise Quit
            else:
                print("Type one of the letters in brackets, then Enter.")

    def _choices(self, shown: Brief) -> dict[str, Callable[[], str]]:
        choices: dict[str, Callable[[], str]] = {}
        task, memory = shown.task.id, shown.memory
        if shown.task.state not in UNDECIDED:
            return choices
        if shown.proposal:
            choices["[a]pprove"] = partial(self._approve, task, shown.proposal.id)
            choices["[r]eject"] = partial(self._reject, task, shown.proposal.id)
        if memory and memory.writable:
            choices["[e]dit"] = partial(self._edit, shown, memory)
        if memory and "contradiction" not in shown.task.kinds:
            choices["still [t]rue"] = partial(self._settle, task, memory, "confirm")
        if memory and memory.writable:
            choices["[x] archive"] = partial(self._settle, task, memory, "archive")
        choices["[d]ismiss"] = partial(self._dismiss, task, [r.key for r in shown.task.reasons])
        return choices | {"[s]nooze": partial(self._snooze, task)}

    def _approve(self, task: int, proposal: int) -> str:
        return delivery_line(approve(self.queue, task, proposal, by=self._by, now=self._clock()))

    def _reject(self, task: int, proposal: int) -> str:
        reason = _read("What is wrong with it? ")
        reject(self.queue, task, reason, by=self._by, now=self._clock(), proposal_id=proposal)
        return "Rejected."

    def _edit(self, shown: Brief, memory: Memory) -> str:
        start = shown.proposal.change if shown.proposal else Change("edit")
        outcome: list[str] = []

        def save(text: str) -> Memory:
            outcome.append(self._apply(shown.task.id, memory, Change("edit", text, start.fields)))
            return memory

        compose(self.queue.repository, start.text or memory.text, save)
        return outcome[0]

    def _settle(self, task: int, memory: Memory, action: Action) -> str:
        return self._apply(task, memory, Change(action))

    def _apply(self, task: int, memory: Memory, change: Change) -> str:
        intent = settle(self.queue, task, change, memory.version, by=self._by, now=self._clock())
        return delivery_line(intent)

    def _dismiss(self, task: int, shown: list[str]) -> str:
        reason = _read("Why is it a false alarm? ")
        done = dismiss(self.queue, task, reason, by=self._by, now=self._clock(), shown=shown)
        return " ".join(["Dismissed.", *map(delivery_line, written_for(self.queue, done))])

    def _snooze(self, task: int) -> str:
        until = self._clock().date() + timedelta(days=SNOOZE_DAYS)
        snooze(self.queue, task, until, by=self._by, now=self._clock())
        return f"Snoozed until {until}."


def _read(question: str) -> str:
    if (answer := ask(question)) is None:
        print()
        raise Quit
    return answer
