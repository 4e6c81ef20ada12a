"""`memvet undo`: take back the last decision on a task, with what it wrote."""

import argparse

from ..tasks.listing import intents_of
from ..tasks.undoing import undo
from .options import now
from .queueing.session import add_decision_options, report, reviewer, this_queue
from .queueing.showing import delivery_line


def configure(parser: argparse.ArgumentParser) -> None:
    add_decision_options(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        task = undo(queue, args.id, by=reviewer(queue), now=now(args))
        written = [i for i in intents_of(queue.store, task.id) if i.created_at == task.updated_at]
    report(
        args,
        task,
        " ".join([f"Undone. Task {task.id} is {task.state}.", *map(delivery_line, written)]),
    )
    return 2 if any(intent.error for intent in written) else 0
