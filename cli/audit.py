"""`memvet audit`: one pass over the tracked branch, for cron, a timer or a laptop."""

import argparse

from ..codebase.plurals import counted
from ..tasks.auditing import Outcome, run_audit
from ..tasks.listing import count_by_state, failed_intents
from ..tasks.views import health_json, intent_json, task_json
from .options import add_as_of, add_format, now
from .queueing.session import this_queue
from .queueing.showing import task_lines
from .queueing.summary import findings_line, queue_lines, warnings
from .terminal import one_line, print_json, warn

_OPENED_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--branch", help="track this branch from now on")
    add_format(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue(args.branch) as queue:
        outcome = run_audit(queue, now=now(args))
        counts = count_by_state(queue.store, [queue.name])
        failed = failed_intents(queue.store, [queue.name])
    health = outcome.health
    if args.format == "json":
        changes = {
            "opened": list(map(task_json, outcome.opened)),
            "closed": list(map(task_json, outcome.closed)),
            "expired": outcome.expired,
            "undelivered": list(map(intent_json, failed)),
        }
        print_json({"health": health_json(health), "queue": counts} | changes)
    else:
        print("\n".join([*_changes(outcome), *queue_lines(counts, health.held_back)]))
    for warning in warnings(health, failed):
        warn(warning)
    return 2 if health.undecided or failed else 0


def _changes(outcome: Outcome) -> list[str]:
    health, opened = outcome.health, outcome.opened
    place = one_line(f"{health.branch} at {health.commit[:7]}")
    lines = [f"Audited {place}: {findings_line(health)}."]
    lines += [one_line(f"The thread {memory} has expired.") for memory in outcome.expired]
    lines += [one_line(f"Task {t.id} is {t.state}: {t.note}.") for t in outcome.closed]
    lines += [one_line(f"Task {task} has {note}.") for task, note in outcome.worsened.items()]
    if opened:
        lines += ["", f"Opened {counted(len(opened), 'task')}:", task_lines(opened[:_OPENED_SHOWN])]
    if len(opened) > _OPENED_SHOWN:
        lines.append(f"and {len(opened) - _OPENED_SHOWN:,} more; `memvet tasks` lists them")
    return [*lines, ""]
