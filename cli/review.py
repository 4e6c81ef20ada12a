"""`memvet review`: a walk through what waits for a decision, with its evidence."""

import argparse

from ..codebase.errors import MemvetError
from ..tasks.auditing import audit_if_behind
from ..tasks.briefs import Brief, brief
from ..tasks.listing import Filter, count_by_state, get_task, list_tasks
from ..tasks.model import Task
from ..tasks.queue import Queue
from ..tasks.schema import MAX_ID
from ..tasks.states import UNDECIDED
from .options import add_as_of, now
from .queueing.answers import Answers, Quit
from .queueing.session import task_id, this_queue
from .queueing.showing import brief_text, rule
from .queueing.summary import queue_lines
from .terminal import paint


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=task_id, metavar="ID", help="only these tasks")
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        audit_if_behind(queue, now=now(args))
        ids = args.ids or [task.id for task in _waiting(queue)]
        _walk(queue, ids, args)
        counts = count_by_state(queue.store, [queue.name])
    print("\n".join(["" if ids else "Nothing waits for a decision.", *queue_lines(counts, 0)]))
    return 0


def _waiting(queue: Queue) -> list[Task]:
    """First the proposals, then what assistants gave up on, then the mechanical fixes."""
    where = Filter([queue.name], ("proposed", "parked", "open"))
    found = list_tasks(queue.store, where, size=MAX_ID).items
    return sorted(found, key=lambda t: (t.state != "proposed", t.state != "parked", not t.proposal))


def _walk(queue: Queue, ids: list[int], args: argparse.Namespace) -> None:
    answers = Answers(queue, lambda: now(args))
    position = 0
    while position < len(ids):
        shown = brief(queue, ids[position])
        if shown.task.state in UNDECIDED or args.ids:
            has_diff = bool(shown.proposal and shown.proposal.diff)
            print(
                "", rule(f"{position + 1} of {len(ids)}"), brief_text(shown, not has_diff), sep="\n"
            )
            try:
                position = _decide(answers, shown, ids, position)
            except Quit:
                return
        else:
            position += 1


def _decide(answers: Answers, shown: Brief, ids: list[int], position: int) -> int:
    """Where to go on. After a refusal the task is shown again only if it has changed."""
    while True:
        try:
            undone = answers.ask(shown)
        except MemvetError as refusal:
            print(paint(str(refusal), "red"))
            if get_task(answers.queue.store, shown.task.id) != shown.task:
                return position
        else:
            return position + 1 if undone is None else ids.index(undone)
