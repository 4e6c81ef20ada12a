"""`memvet work`: let a headless assistant turn open tasks into proposals."""

import argparse
import signal
from functools import partial

from ..assistant.work.agent import Agent
from ..assistant.work.drain import DEFAULT_LIMITS, Limits, Outcome, drain
from ..assistant.workspace import local_workspace
from ..codebase.plurals import counted
from ..tasks.store import local_store
from .options import add_as_of, add_format, now, open_repository
from .terminal import one_line, plain, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--agent",
        required=True,
        metavar="CMD",
        help="claude, codex, or a command that reads a prompt and prints a JSON answer",
    )
    for option, default, kind, meaning in (
        ("--max-tasks", DEFAULT_LIMITS.tasks, int, "stop after this many tasks"),
        ("--max-minutes", DEFAULT_LIMITS.minutes, float, "stop after this long"),
        (
            "--task-minutes",
            DEFAULT_LIMITS.minutes_per_task,
            float,
            "give up on a task after this long, 30 at most",
        ),
    ):
        parser.add_argument(
            option,
            type=partial(_positive, kind),
            default=default,
            metavar="N",
            help=f"{meaning} (default: {default})",
        )
    add_format(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    agent = Agent(args.agent)
    limits = Limits(args.max_tasks, args.max_minutes, args.task_minutes)
    # The agent has a process group of its own, so memvet must live to end it.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    outcomes: list[Outcome] = []
    with open_repository() as repository, local_store(repository) as store:
        opened = partial(local_workspace, store, repository.root, agent.name)
        try:
            for outcome in drain(lambda: opened(now(args)), agent, limits):
                outcomes.append(outcome)
                if args.format == "text":
                    print(_line(outcome), flush=True)
        finally:
            if args.format == "json":
                print_json({"tasks": [outcome._asdict() for outcome in outcomes]})
    if args.format == "text":
        print(_summary(outcomes))
    results = {outcome.result for outcome in outcomes}
    return 2 if "failed" in results else 1 if "refused" in results else 0


def _line(outcome: Outcome) -> str:
    # Indented, so that an agent's own lines cannot pass for memvet's.
    detail = plain(outcome.detail).replace("\n", "\n  ")
    return one_line(f"task {outcome.task_id} ({outcome.memory}) {outcome.result}: ") + detail


def _summary(outcomes: list[Outcome]) -> str:
    if not outcomes:
        return "No task is open."
    proposed = sum(outcome.result == "proposed" for outcome in outcomes)
    tried = {outcome.task_id for outcome in outcomes}
    summary = f"{counted(proposed, 'proposal')} from {counted(len(tried), 'task')}."
    return f"{summary} Nothing is written until you approve: memvet review" if proposed else summary


def _positive(kind: type[float], text: str) -> float:
    try:
        if (number := kind(text)) > 0:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a {'count' if kind is int else 'number'} above 0"
    )
