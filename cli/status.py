"""`memvet status`: a repository's health at a glance."""

import argparse
from typing import get_args

from ..codebase.plurals import counted
from ..memories.model import Lifespan
from ..tasks.auditing import assess
from ..tasks.health import Health, latest_health
from ..tasks.listing import count_by_state, failed_intents
from ..tasks.views import health_json, intent_json
from .options import add_as_of, add_format, now
from .queueing.session import this_queue
from .queueing.summary import queue_lines, warnings
from .terminal import Style, one_line, paint, print_json

_BAR = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add_format(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    with this_queue() as queue:
        health = assess(queue, now=now(args))
        last = latest_health(queue.store, queue.name)
        counts = count_by_state(queue.store, [queue.name])
        failed = failed_intents(queue.store, [queue.name])
    behind = not last or (last.commit, last.at.date()) != (health.commit, health.at.date())
    if args.format == "json":
        audited = {"last_audit": last and last.at.isoformat(), "behind": behind}
        undelivered = {"undelivered": list(map(intent_json, failed))}
        print_json({"health": health_json(health), "queue": counts} | audited | undelivered)
        return 0
    lines = queue_lines(counts, last.held_back) if last else []
    if behind:
        when = (
            f"The last audit was of {last.commit[:7]}, on {last.at:%Y-%m-%d}"
            if last
            else "No audit yet"
        )
        lines.append(f"{when}: `memvet audit` brings the queue up to date.")
    cautions = [paint(warning, "yellow") for warning in warnings(health, failed)]
    blocks = (_overview(health), _lifespans(health), cautions, lines)
    print("\n\n".join("\n".join(block) for block in blocks if block))
    return 0


def _overview(health: Health) -> list[str]:
    memories = counted(health.memories, "memory", "memories")
    title = paint(one_line(f"{memories} on {health.branch} at {health.commit[:7]}"), "bold")
    if not health.memories:
        return [title, "Write an AGENTS.md or CLAUDE.md, or run `memvet memory add`."]
    rows: list[tuple[int, str, Style, str]] = [
        (health.contradicted, "contradicted", "red", "the code says otherwise: `memvet check`"),
        (health.suspected, "suspect", "yellow", "worth a look: `memvet check --all`"),
        (health.overdue, "overdue", "yellow", "not verified within their lifespan"),
        (health.expired, "expired", "yellow", "threads that assistants no longer get"),
        (health.verified, "verified", "green", ""),
    ]
    lines = [title]
    for count, name, colour, hint in rows:
        figure = paint(f"{count:>7,} {name}", colour if count else "dim")
        lines.append(figure + " " * (14 - len(name)) + hint if count and hint else figure)
    held = counted(health.held, "claim holds", "claims hold")
    return [*lines, f"{held}; {health.unchecked:,} cannot be checked."]


def _lifespans(health: Health) -> list[str]:
    lines = [paint("Lifespan    Memories  Overdue  Freshness", "bold")]
    for name in get_args(Lifespan):
        if group := health.lifespans.get(name):
            filled = round(group.freshness * _BAR)
            bar = paint("█" * filled, "green") + paint("░" * (_BAR - filled), "dim")
            lines.append(
                f"{name:11}{group.memories:>9,}{group.overdue:>9,}  {bar} {group.freshness:.0%}"
            )
    return lines if health.lifespans else []
