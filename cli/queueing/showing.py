"""Tasks, briefs and deliveries as text."""

import shutil
from collections.abc import Iterable

from ...memories.model import Memory
from ...tasks.briefs import Brief
from ...tasks.exhibits import Exhibit
from ...tasks.model import Event, Intent, Proposal, Task
from ...tasks.states import State
from ..reports.full import render_finding
from ..reports.patch import painted
from ..terminal import Style, one_line, paint, plain

_COLOURS: dict[State, Style] = {"proposed": "cyan", "approved": "green", "parked": "yellow"}
_ACTIONS = {
    "edit": "proposes this edit",
    "confirm": "finds the memory still true",
    "archive": "proposes to archive the memory",
    "create": "proposes a new memory",
    "fix": "suggests this mechanical fix",
}


def task_lines(tasks: Iterable[Task]) -> str:
    return "\n".join(map(_task_line, tasks))


def _task_line(task: Task) -> str:
    colour = _COLOURS.get(task.state)
    state = paint(f"{task.state:9}", colour) if colour else f"{task.state:9}"
    labels = [*([task.severity] if task.severity != "none" else []), *task.kinds]
    if task.proposal and task.state != "proposed":
        labels.append("has a suggestion" if task.state != "snoozed" else "has a proposal")
    first = task.reasons[0].message
    more = f" (and {len(task.reasons) - 1} more)" if len(task.reasons) > 1 else ""
    return (
        f"{task.id:>4}  {state} {paint(one_line(_name(task)), 'bold')} [{', '.join(labels)}]\n"
        f"{'':16}{paint(one_line(first + more), 'dim')}"
    )


def _name(task: Task) -> str:
    return task.memory if "#" in task.memory or task.memory == task.file else task.title


def brief_text(brief: Brief, with_text: bool) -> str:
    task = brief.task
    blocks = [_heading(task)]
    if with_text and brief.memory:
        blocks.append(numbered(brief.memory))
    blocks += [_exhibit(exhibit, brief) for exhibit in brief.exhibits]
    others = [
        f"{paint(r.kind, 'bold', 'yellow')}: {plain(r.message)}"
        for r in task.reasons
        if not r.finding
    ]
    earlier = [plain(f"A proposal by {p.author} was rejected: {p.verdict}") for p in brief.rejected]
    blocks += ["\n".join(others), "\n".join([*earlier, *map(plain, brief.notes)])]
    if brief.proposal:
        blocks.append(proposal_text(brief.proposal))
    return "\n\n".join(filter(None, blocks))


def proposal_text(proposal: Proposal) -> str:
    lead = f"{proposal.author} {_ACTIONS[proposal.change.action]} (proposal {proposal.id})"
    text = f"{paint(one_line(lead), 'bold')}\n{one_line(proposal.reason)}"
    return f"{text}\n\n{painted(proposal.diff).rstrip()}" if proposal.diff else text


def delivery_line(intent: Intent) -> str:
    files = ", ".join(edit.path for edit in intent.edits)
    if intent.error:
        return f"Not written yet: {intent.error}. `memvet audit` tries again."
    if intent.purpose == "undo":
        return f"Took back the change to {files}."
    if intent.purpose == "dismissal":
        return f"Wrote {files}. Commit that, so that CI agrees."
    return f"Wrote {files}. Task {intent.task} is done once an audit finds that committed."


def log_lines(events: Iterable[Event]) -> str:
    return "\n".join(
        one_line(f"{e.at:%Y-%m-%d %H:%M} {e.after:9} {e.actor}{': ' if e.note else ''}{e.note}")
        for e in events
    )


def rule(label: str) -> str:
    width = min(shutil.get_terminal_size().columns, 100)
    return paint(f"── {label} ".ljust(width, "─"), "dim")


def _heading(task: Task) -> str:
    facts = [task.state, *([f"severity {task.severity}"] if task.severity != "none" else [])]
    if task.holder:
        facts.append(f"held by {task.holder}")
    if task.snoozed_until:
        facts.append(f"until {task.snoozed_until}")
    title = paint(one_line(f"Task {task.id}: {task.title}"), "bold")
    return f"{title}\n{one_line(f'{task.file}:{task.line}, ' + ', '.join(facts))}"


def _exhibit(exhibit: Exhibit, brief: Brief) -> str:
    parts = [render_finding(exhibit.finding, brief.snapshot)]
    earlier = brief.exhibits[: brief.exhibits.index(exhibit)]
    if exhibit.hunk and all(other.hunk != exhibit.hunk for other in earlier):
        lines = painted(exhibit.hunk).rstrip().split("\n")
        parts += ["", paint("  What changed in the code:", "dim"), *(f"  {line}" for line in lines)]
    return "\n".join(parts)


def numbered(memory: Memory) -> str:
    lines = enumerate(memory.text.rstrip("\n").split("\n"), memory.line)
    return "\n".join(f"{paint(f'{number:>4} |', 'blue')} {plain(line)}" for number, line in lines)
