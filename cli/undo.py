"""`memvet undo`: take back the last decision on a task, with what it wrote."""

import argparse

from ..tasks.undoing import undo
from .options import now
from .queueing.session import add_decision_options, report, reviewer, this_queue, written_for


def configure(parser: argparse.ArgumentParser) -> None:
    add_decision_options(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        task = undo(queue, args.id, by=reviewer(queue), now=now(args))
        written = written_for(queue, task)
    return report(args, task, f"Undone. Task {task.id} is {task.state}.", written)
