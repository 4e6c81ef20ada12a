"""`memvet snooze`: put a task aside until a day, or until a new contradiction."""

import argparse
from datetime import timedelta

from ..codebase.errors import MemvetError
from ..tasks.decisions import SNOOZE_DAYS, snooze
from .options import day, now
from .queueing.session import add_decision_options, report, reviewer, this_queue

_MAX_DAYS = 3650


def configure(parser: argparse.ArgumentParser) -> None:
    add_decision_options(parser)
    end = parser.add_mutually_exclusive_group()
    end.add_argument("--days", type=int, default=SNOOZE_DAYS, help=f"default: {SNOOZE_DAYS}")
    end.add_argument("--until", type=day, metavar="YYYY-MM-DD")


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.days <= _MAX_DAYS:
        raise MemvetError(f"--days must be from 1 to {_MAX_DAYS}")
    present = now(args)
    until = args.until or present.date() + timedelta(days=args.days)
    with this_queue() as queue:
        task = snooze(queue, args.id, until, by=reviewer(queue), now=present)
    return report(args, task, f"Task {task.id} is snoozed until {until}.")
