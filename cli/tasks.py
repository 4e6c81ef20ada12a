"""`memvet tasks`: the queue, most urgent first, or one task with its evidence."""

import argparse
from typing import get_args

from ..codebase.plurals import counted
from ..memories.model import SEVERITIES
from ..tasks.auditing import is_behind
from ..tasks.briefs import brief
from ..tasks.listing import Filter, intents_of, list_events, list_tasks
from ..tasks.model import ReasonKind
from ..tasks.queue import Queue
from ..tasks.schema import MAX_ID
from ..tasks.states import LIVE, STATES
from ..tasks.views import brief_json, event_json, intent_json, task_json
from .options import add_as_of, add_format, from_here, now
from .queueing.session import task_id, this_queue
from .queueing.showing import brief_text, log_lines, task_lines
from .terminal import print_json

_PAGE_SIZE = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=task_id, metavar="ID", help="show this task in full")
    parser.add_argument("--all", action="store_true", help="closed tasks too")
    parser.add_argument("--state", type=str.lower, choices=STATES, action="append")
    parser.add_argument("--reason", type=str.lower, choices=get_args(ReasonKind))
    parser.add_argument(
        "--severity", type=str.lower, choices=SEVERITIES, help="that severity and above"
    )
    parser.add_argument("--path", help="tasks that concern this file or folder")
    parser.add_argument("--page", type=int, help=f"{_PAGE_SIZE} a page; JSON has all unless paged")
    add_format(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        (_list if args.id is None else _show)(queue, args)
    return 0


def _list(queue: Queue, args: argparse.Namespace) -> None:
    states = args.state or (STATES if args.all else LIVE)
    path = args.path and from_here(queue.repository, args.path)
    where = Filter([queue.name], states, args.reason, args.severity, path)
    size = MAX_ID if args.format == "json" and args.page is None else _PAGE_SIZE
    page = list_tasks(queue.store, where, 1 if args.page is None else args.page, size)
    if args.format == "json":
        print_json({"tasks": list(map(task_json, page.items)), "total": page.total})
        return
    if page.items:
        print(task_lines(page.items), end="\n\n")
    paging = f", page {page.page} of {page.pages} (--page N)" if page.pages > 1 else ""
    hint = " `memvet tasks ID` shows one." if page.total else ""
    print(f"{counted(page.total, 'task')}{paging}.{hint}")
    if is_behind(queue, now=now(args)):
        print("The queue is behind: `memvet audit` brings it up to date.")


def _show(queue: Queue, args: argparse.Namespace) -> None:
    shown = brief(queue, args.id)
    log = list_events(queue.store, task=args.id, size=MAX_ID).items[::-1]
    if args.format == "json":
        deliveries = list(map(intent_json, intents_of(queue.store, args.id)))
        print_json(brief_json(shown) | {"log": list(map(event_json, log)), "changes": deliveries})
    else:
        print(brief_text(shown, with_text=True), log_lines(log), sep="\n\n")
