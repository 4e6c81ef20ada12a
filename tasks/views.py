"""The queue's values as JSON, the same for the command line and for MCP."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..checks.audit import as_json
from .health import Health
from .model import Event, Intent, Proposal, Task

if TYPE_CHECKING:
    from .briefs import Brief
    from .exhibits import Exhibit


def task_json(task: Task) -> dict[str, Any]:
    plain = "id state memory title file line severity attempts holder proposal note".split()
    times = "lease_until snoozed_until opened_at updated_at".split()
    return (
        {name: getattr(task, name) for name in plain}
        | {"reasons": task.kinds, "details": [reason.message for reason in task.reasons]}
        | {name: (when := getattr(task, name)) and when.isoformat() for name in times}
    )


def proposal_json(proposal: Proposal) -> dict[str, Any]:
    plain = "id task state reason author diff version commit verdict".split()
    change = asdict(proposal.change)
    return {name: getattr(proposal, name) for name in plain} | change


def intent_json(intent: Intent) -> dict[str, Any]:
    plain = "task purpose state place link error".split()
    files = [edit.path for edit in intent.edits]
    return {name: getattr(intent, name) for name in plain} | {"files": files}


def event_json(event: Event) -> dict[str, Any]:
    return asdict(event) | {"at": event.at.isoformat()}


def brief_json(brief: "Brief") -> dict[str, Any]:
    memory = brief.memory
    shown = "id title file line text version source severity lifespan writable".split()
    return {
        "task_id": brief.task.id,
        "task": task_json(brief.task),
        "memory": memory and {name: getattr(memory, name) for name in shown},
        "findings": [_exhibit_json(exhibit) for exhibit in brief.exhibits],
        "proposal": brief.proposal and proposal_json(brief.proposal),
        "rejected": [proposal_json(proposal) for proposal in brief.rejected],
        "notes": brief.notes,
    }


def health_json(health: Health) -> dict[str, Any]:
    problems = [problem._asdict() for problem in health.problems]
    return asdict(health) | {"at": health.at.isoformat(), "problems": problems}


def _exhibit_json(exhibit: "Exhibit") -> dict[str, Any]:
    return as_json(exhibit.finding) | {
        "commit_subject": exhibit.commit and exhibit.commit.subject,
        "hunk": exhibit.hunk,
        "code": exhibit.code and exhibit.code._asdict(),
    }
