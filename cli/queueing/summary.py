"""The lines on health and on the queue that `audit` and `status` both print."""

from collections.abc import Iterable, Mapping

from ...codebase.plurals import counted
from ...tasks.health import Health
from ...tasks.model import Intent
from ...tasks.states import LIVE, State
from ..terminal import one_line


def findings_line(health: Health) -> str:
    counts = {
        "contradicted": health.contradicted,
        "suspect": health.suspected,
        "overdue": health.overdue,
        "expired": health.expired,
    }
    named = [f"{count:,} {name}" for name, count in counts.items() if count]
    return ", ".join([counted(health.memories, "memory", "memories"), *named])


def queue_lines(counts: Mapping[State, int], held_back: int) -> list[str]:
    live = ", ".join(f"{counts[state]:,} {state}" for state in LIVE if counts[state])
    lines = [f"Queue: {live or 'empty'}."]
    if held_back:
        lines[0] += f" {held_back:,} more, on age or suspicion alone, will follow as these close."
    if counts["proposed"] or counts["parked"]:
        lines.append("`memvet review` shows what waits for your decision.")
    elif counts["open"]:
        lines.append("Settle them with `memvet review`, or let an assistant: `memvet work --help`.")
    if counts["approved"]:
        lines.append("Commit the approved changes, and the next audit closes their tasks.")
    return lines


def warnings(health: Health, failed: Iterable[Intent]) -> list[str]:
    lines = [f"cannot read {problem.file}: {problem.message}" for problem in health.problems]
    if health.undecided:
        lines.append(
            f"this shallow clone leaves {counted(health.undecided, 'claim')} undecided, so no task "
            "was closed; run `git fetch --unshallow`"
        )
    elif health.partial:
        lines.append("this clone lacks the content of some files, so no task was closed")
    lines += [f"the change for task {i.task} is not written yet: {i.error}" for i in failed]
    return list(map(one_line, lines))
