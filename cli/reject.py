"""`memvet reject`: send a proposal back."""

import argparse

from ..tasks.decisions import reject
from .options import now
from .queueing.session import (
    add_decision_options,
    add_reason,
    reason_for,
    report,
    reviewer,
    this_queue,
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_decision_options(parser)
    add_reason(parser, "what is wrong with it, for whoever tries next")


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        task = reject(queue, args.id, reason_for(args), by=reviewer(queue), now=now(args))
    return report(args, task, f"Rejected. Task {task.id} is {task.state}.")
