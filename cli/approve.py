"""`memvet approve`: show what would be written, ask, and write exactly that."""

import argparse
import sys
from collections.abc import Sequence

from ..codebase.errors import MemvetError, Refused
from ..codebase.plurals import counted
from ..tasks.approvals import approve, approve_fixes
from ..tasks.listing import fix_groups, get_proposal, get_task
from ..tasks.model import Intent, Proposal
from ..tasks.queue import Queue
from ..tasks.views import intent_json, task_json
from .options import add_as_of, add_format, now
from .queueing.session import reviewer, task_id, this_queue
from .queueing.showing import delivery_line, proposal_text
from .terminal import confirmed, one_line, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("id", nargs="?", type=task_id, metavar="ID", help="the task's number")
    what.add_argument("--commit", metavar="REF", help="all the mechanical fixes that it caused")
    parser.add_argument("--proposal", type=int, metavar="N", help="only if this is its proposal")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")
    add_format(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        return _approve_commit(queue, args) if args.commit else _approve_one(queue, args)


def _approve_one(queue: Queue, args: argparse.Namespace) -> int:
    task = get_task(queue.store, args.id)
    if task.proposal is None:
        raise Refused(f"task {task.id} is {task.state}, with no proposal to approve")
    proposal = get_proposal(queue.store, task.proposal)
    _confirm([proposal], args)
    shown = proposal.id if args.proposal is None else args.proposal
    intent = approve(queue, task.id, shown, by=reviewer(queue), now=now(args))
    if args.format == "json":
        print_json(task_json(get_task(queue.store, task.id)) | {"change": intent_json(intent)})
    else:
        print(one_line(delivery_line(intent)))
    return 2 if intent.error else 0


def _approve_commit(queue: Queue, args: argparse.Namespace) -> int:
    commit = queue.repository.resolve(args.commit)
    groups = fix_groups(queue.store, [queue.name], commit) if commit else []
    if not groups:
        raise Refused(f"no mechanical fix waits for {args.commit}; `memvet tasks` shows the queue")
    proposals = groups[0].proposals
    _confirm(proposals, args)
    results = approve_fixes(queue, [p.id for p in proposals], by=reviewer(queue), now=now(args))
    written = [result for result in results.values() if isinstance(result, Intent)]
    refused = {p.task: str(results[p.id]) for p in proposals if isinstance(results[p.id], Refused)}
    if args.format == "json":
        print_json({"changes": list(map(intent_json, written)), "refused": refused})
    else:
        lines = [*map(delivery_line, written), *(f"Task {n}: {why}" for n, why in refused.items())]
        print("\n".join(map(one_line, lines)))
    return 2 if any(intent.error for intent in written) else int(bool(refused))


def _confirm(proposals: Sequence[Proposal], args: argparse.Namespace) -> None:
    screen = sys.stderr if args.format == "json" else sys.stdout
    print("\n\n".join(map(proposal_text, proposals)), end="\n\n", file=screen)
    if args.yes:
        return
    if not sys.stdin.isatty():
        raise MemvetError("there is no terminal to ask on, so nothing was written; pass --yes")
    if not confirmed(f"Apply {counted(len(proposals), 'change')}?"):
        raise Refused("nothing was written")
