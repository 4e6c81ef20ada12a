"""The way to this checkout's queue, and who is using it."""

import argparse
import sys
from collections.abc import Generator, Sequence
from contextlib import contextmanager

from ...memories.store import git_author
from ...tasks.listing import intents_of
from ...tasks.model import Intent, Task
from ...tasks.queue import Queue, open_queue
from ...tasks.views import task_json
from ..options import add_as_of, add_format, open_repository
from ..terminal import ask, one_line, print_json
from .showing import delivery_line


@contextmanager
def this_queue(branch: str | None = None) -> Generator[Queue]:
    with open_repository() as repository, open_queue(repository, branch) as queue:
        yield queue


def reviewer(queue: Queue) -> str:
    return git_author(queue.repository).name


def task_id(text: str) -> int:
    if (number := text.removeprefix("#")).isdecimal() and len(number) < 20:
        return int(number)
    raise argparse.ArgumentTypeError(f"{text!r} is not a task's number; `memvet tasks` lists them")


def add_decision_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=task_id, metavar="ID", help="the task's number")
    add_format(parser)
    add_as_of(parser)


def report(
    args: argparse.Namespace, task: Task, message: str, written: Sequence[Intent] = ()
) -> int:
    if args.format == "json":
        print_json(task_json(task))
    else:
        print(one_line(" ".join([message, *map(delivery_line, written)])))
    return 2 if any(intent.error for intent in written) else 0


def add_reason(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("-m", "--reason", help=purpose)


def reason_for(args: argparse.Namespace) -> str:
    if args.reason is not None:
        return args.reason
    if not sys.stdin.isatty():
        return "no reason given"
    return ask("Reason: ") or ""


def written_for(queue: Queue, task: Task) -> list[Intent]:
    """What the decision that `task` has just had put into files. Not every decision writes."""
    return [i for i in intents_of(queue.store, task.id) if i.created_at == task.updated_at]
