"""Why a memory needs a task, how urgent that makes it, and the row that says so."""

from collections.abc import Iterable
from datetime import date
from typing import Any, get_args

from ..checks.findings import Citation, Finding
from ..memories.decay import Standing
from ..memories.globs import fixed_folder
from ..memories.identity import identity_of
from ..memories.model import SEVERITIES, Memory
from .model import Reason, ReasonKind
from .rows import reason_columns

_STRONGEST_FIRST: tuple[ReasonKind, ...] = get_args(ReasonKind)


def of_finding(finding: Finding) -> Reason:
    return Reason(finding.level, finding.id, finding.message, finding)


def of_age(memory: Memory, standing: Standing) -> Reason | None:
    # The words leave out the age, so that a task does not change from day to day.
    start = f"{'verified' if memory.stamp else 'written'} on {standing.since}"
    if standing.expired:
        message = f"this thread, {start}, has expired: archive it, or promote what should last"
        return Reason("expired", f"expired {standing.since}", message)
    if standing.past_review:
        message = f"it was due for review by {memory.review_by}"
        return Reason("overdue", f"review by {memory.review_by}", message)
    if standing.overdue:
        message = f"it was {start}, too long ago for its lifespan ({memory.lifespan})"
        return Reason("overdue", f"overdue {standing.since}", message)
    return None


def with_change(age: Reason, changed: Citation) -> Reason:
    """Where age alone is not enough, the change is what to look at, so it leads."""
    what = f"`{changed.name}` in {changed.path}" if changed.name else changed.path
    return age._replace(message=f"{what} has changed since {age.message}")


def age_is_enough(memory: Memory, standing: Standing) -> bool:
    """Whether age alone opens a task. Nobody should re-approve hundreds of notes a month."""
    urgent = memory.severity in ("high", "critical") or memory.lifespan == "working"
    return urgent or standing.expired or standing.past_review


def is_soft(severity: str, kinds: Iterable[str]) -> bool:
    """Resting only on age or suspicion, and so fed in a few at a time."""
    return severity != "critical" and set(kinds) <= {"suspect", "overdue"}


def urgency(memory: Memory, reasons: Iterable[Reason]) -> int:
    strength = min(map(_strength, reasons), default=len(_STRONGEST_FIRST))
    return 10 * SEVERITIES[::-1].index(memory.severity) + strength


def in_order(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(dict.fromkeys(reasons), key=_strength))


def task_row(
    memory: Memory, reasons: Iterable[Reason], since: date, uncommitted: bool
) -> dict[str, Any]:
    reasons = in_order(reasons)
    evidence = [r.finding.evidence.path for r in reasons if r.finding and r.finding.evidence]
    stems = map(fixed_folder, memory.scope.globs)
    paths = dict.fromkeys([memory.file, *memory.scope.paths, *stems, *evidence])
    return reason_columns(reasons) | {
        "memory": memory.id,
        "title": memory.title,
        "file": memory.file,
        "line": memory.line,
        "version": memory.version,
        "identity": identity_of(memory),
        "severity": memory.severity,
        "uncommitted": uncommitted,
        "paths": "".join(f"\n{path.strip('/')}/" for path in paths) + "\n",
        "urgency": urgency(memory, reasons),
        "since": since,
    }


def _strength(reason: Reason) -> int:
    return _STRONGEST_FIRST.index(reason.kind)
