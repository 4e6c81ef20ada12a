"""`memvet dismiss`: settle a task, or one finding of `memvet check`, as a false alarm."""

import argparse

from ..checks.audit import as_json, survey
from ..checks.baseline import is_personal
from ..checks.dismissals import plan_dismissals
from ..codebase.errors import MemvetError
from ..memories.store import git_author
from ..memories.writer import apply_plan, refuse_ignored
from ..tasks.decisions import dismiss
from ..tasks.model import stated_reason
from .options import add_as_of, add_format, now, open_repository
from .queueing.session import add_reason, reason_for, report, reviewer, this_queue, written_for
from .terminal import one_line, print_json

# A finding's id is longer, even if it happens to be all digits.
_TASK_DIGITS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a task's number, or a finding's id")
    add_reason(parser, "why it is a false alarm")
    add_format(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    number = args.id.removeprefix("#")
    if number.isdecimal() and len(number) <= _TASK_DIGITS:
        return _dismiss_task(int(number), args)
    return _dismiss_finding(args.id.lower(), args)


def _dismiss_task(task_id: int, args: argparse.Namespace) -> int:
    with this_queue() as queue:
        task = dismiss(queue, task_id, reason_for(args), by=reviewer(queue), now=now(args))
        written = written_for(queue, task)
    return report(args, task, f"Dismissed task {task.id}.", written)


def _dismiss_finding(finding_id: str, args: argparse.Namespace) -> int:
    with open_repository() as repository:
        snapshot = repository.working_tree()
        found = [f for f in survey(snapshot).report.findings if f.id == finding_id]
        if not found:
            raise MemvetError(
                f"{finding_id} is neither a task's number nor the id of a present finding; "
                "`memvet check --format json` gives those"
            )
        reason, by = stated_reason(reason_for(args)), git_author(repository).name
        # The dismissal is committed, and a personal file's lines must not be.
        filed = found[0]._replace(subject="", text="") if is_personal(found[0].file) else found[0]
        plan = plan_dismissals([filed], reason, by, now(args).date())
        refuse_ignored(snapshot, plan)
        apply_plan(snapshot, dict(plan))
    if args.format == "json":
        print_json({"finding": as_json(found[0]), "files": list(plan)})
    else:
        print(one_line(f"Wrote {', '.join(plan)}. Commit it, so that CI agrees."))
    return 0
