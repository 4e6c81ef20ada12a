"""The code behind a finding: the hunk that broke or rewrote it, and how it reads now."""

import re
from typing import NamedTuple

from ..checks.findings import Evidence, Finding
from ..codebase.errors import Unreadable
from ..codebase.history import Change, Commit
from ..codebase.languages import can_parse
from ..codebase.languages.model import Definition
from ..codebase.languages.outlines import outline
from ..codebase.snapshot import Snapshot, as_text
from .patches import line_now, unified

_MAX_LINES = 60
_MAX_WIDTH = 240
_AROUND = 5
_MAX_FILES_SEARCHED = 50
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n(?:[-+ ].*\n)*", re.MULTILINE)


class Excerpt(NamedTuple):
    path: str
    # Of its first line.
    line: int
    text: str


class Exhibit(NamedTuple):
    finding: Finding
    commit: Commit | None = None
    # A unified diff; empty if no commit is known to have broken the claim.
    hunk: str = ""
    code: Excerpt | None = None


def exhibit(snapshot: Snapshot, finding: Finding) -> Exhibit:
    position = snapshot.history.position_of(finding.commit) if finding.commit else None
    commit = None if position is None else snapshot.history.commit(position)
    try:
        hunk = "" if position is None else _hunk(snapshot, finding, position)
        return Exhibit(finding, commit, hunk, _code_now(snapshot, finding))
    except Unreadable:
        return Exhibit(finding, commit)


def _hunk(snapshot: Snapshot, finding: Finding, position: int) -> str:
    changes = snapshot.history.changes_at(position)
    name = _last_name(finding.subject)
    for change in _likely_files(finding, changes):
        if change.new is None and (successor := snapshot.history.renamed(change)):
            moved = f"rename from {change.path}\nrename to {successor}\n"
            new = next(other.new for other in changes if other.path == successor)
            return moved + _chosen(snapshot, change._replace(path=successor, new=new), finding)
        if hunks := _chosen(snapshot, change, finding):
            decides = finding.evidence and finding.evidence.path == change.path
            if decides or change.new is None or name in hunks:
                return hunks
    return ""


def _likely_files(finding: Finding, changes: list[Change]) -> list[Change]:
    named = finding.subject.strip("./")
    evidence = finding.evidence.path if finding.evidence else None

    def distance(change: Change) -> tuple[bool, bool]:
        return not (change.new is None and named in change.path), change.path != evidence

    others = [change for change in changes if change.path != finding.file]
    likely = [c for c in others if not all(distance(c)) or (c.old and c.new)]
    return sorted(likely, key=distance)[:_MAX_FILES_SEARCHED]


def _chosen(snapshot: Snapshot, change: Change, finding: Finding) -> str:
    """The hunks in the definition that the evidence points at, or else those with its name."""
    old, new = (as_text(snapshot.blob(blob)) if blob else None for blob in (change.old, change.new))
    if "\0" in (old or "") + (new or ""):
        return ""
    diff = unified(change.path, old, new)
    hunks = list(_HUNK.finditer(diff))
    name = _last_name(finding.subject)
    spans = [(d.line, d.end_line) for d in _definitions(change.path, old) if d.name == name]
    inside = [h for h in hunks if any(_overlaps(h, *span) for span in spans)]
    naming = re.compile(rf"^[-+].*{re.escape(name)}", re.MULTILINE)
    chosen = inside or [h for h in hunks if naming.search(h[0])] or hunks
    if not chosen:
        return ""
    return diff[: hunks[0].start()] + _cut("".join(h[0] for h in chosen).split("\n")[:-1], naming)


def _overlaps(hunk: re.Match[str], first: int, last: int) -> bool:
    start = int(hunk[1])
    return start <= last and first < start + int(hunk[2] or 1)


def _code_now(snapshot: Snapshot, finding: Finding) -> Excerpt | None:
    evidence = finding.evidence
    if not evidence or evidence.path not in snapshot.files:
        return None
    text = snapshot.text(evidence.path)
    if "\0" in text:
        return None
    line = _present_line(snapshot, evidence)
    if line is None:
        return None
    here = [d for d in _definitions(evidence.path, text) if d.line == line and not evidence.commit]
    last = max([line + _AROUND, *(definition.end_line for definition in here)])
    first = max(1, line - (0 if here else _AROUND))
    lines = text.removesuffix("\n").split("\n")[first - 1 : last]
    return Excerpt(evidence.path, first, _cut(lines)) if lines else None


def _present_line(snapshot: Snapshot, evidence: Evidence) -> int | None:
    if not evidence.commit:
        return evidence.line or 1
    position = snapshot.history.position_of(evidence.commit)
    blob = None if position is None else snapshot.history.blob_at(evidence.path, position)
    if not blob or not evidence.line:
        return None
    return line_now(evidence.line, snapshot.blob(blob), snapshot.read(evidence.path))


def _definitions(path: str, text: str | None) -> tuple[Definition, ...]:
    return outline(path, text.encode()).definitions if text and can_parse(path) else ()


def _last_name(subject: str) -> str:
    return (re.findall(r"[\w-]+", subject.partition("(")[0]) or [subject])[-1]


def _cut(lines: list[str], wanted: re.Pattern[str] | None = None) -> str:
    """At most `_MAX_LINES`, from near the first line that is `wanted`."""
    found = next((i for i, line in enumerate(lines) if wanted and wanted.search(line)), 0)
    start = found - _AROUND if found > _MAX_LINES - _AROUND else 0
    kept = [line[:_MAX_WIDTH] for line in lines[start : start + _MAX_LINES]]
    if start:
        kept.insert(0, f" [{start} lines left out]")
    if (more := len(lines) - start - _MAX_LINES) > 0:
        kept.append(f" [{more} more lines]")
    return "".join(f"{line}\n" for line in kept)
