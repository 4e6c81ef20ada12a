"""Each finding with the memory's line, the code, the commit that broke it and the replacement."""

import unicodedata

from ...checks.findings import Evidence, Finding
from ...checks.policy import Outcome
from ...codebase.plurals import counted
from ...codebase.snapshot import Snapshot
from ..terminal import Style, one_line, paint
from .concise import COLOURS, entry_line, tag
from .entries import Entry, advice, entries, finding_entry, place, summary

# More would push the contradictions off the screen.
_SUSPECTS_SHOWN = 5
# Characters quoted on each side of the subject; a paragraph is often one line.
_CONTEXT = 60


def render(outcome: Outcome) -> str:
    blocks: list[str] = []
    lines: list[str] = []
    suspects: list[str] = []
    for entry in entries(outcome):
        if not isinstance(entry.source, Finding):
            lines.append(entry_line(entry))
        elif entry.label == "note" and not outcome.policy.everything:
            suspects.append(entry_line(entry))
        else:
            blocks.append(_diagnostic(entry, entry.source, outcome.snapshot))
    if (hidden := len(suspects) - _SUSPECTS_SHOWN) > 0:
        suspects[_SUSPECTS_SHOWN:] = [f"and {counted(hidden, 'more suspect')}; --all shows each"]
    headline, *rest = summary(outcome)
    closing = [paint(headline, "bold"), *rest]
    return "\n\n".join([*blocks, *("\n".join(part) for part in (lines, suspects, closing) if part)])


def render_finding(finding: Finding, snapshot: Snapshot | None = None) -> str:
    """With a snapshot, the commit that broke the claim is given with its date and subject."""
    return _diagnostic(finding_entry(finding, finding.level == "contradiction"), finding, snapshot)


def _diagnostic(entry: Entry, finding: Finding, snapshot: Snapshot | None) -> str:
    evidence = finding.evidence
    margin = " " * len(str(max(finding.line, (evidence and evidence.line) or 0)))
    lines = [
        f"{tag(entry)} {paint(one_line(finding.message), 'bold')}",
        f"{margin}{_frame('-->')} {one_line(finding.file)}:{finding.line}:{finding.column}",
        f"{margin} {_frame('|')}",
        *_memory_lines(finding, margin, COLOURS[entry.label]),
        *(_evidence_lines(evidence, margin) if evidence else ()),
    ]
    remarks = {
        "note": evidence.note if evidence and not evidence.text else None,
        "commit": finding.commit and _describe_commit(finding.commit, snapshot),
        "severity": finding.severity if finding.severity != "none" else None,
        "help": advice(finding),
    }
    lines += [
        f"{margin} {_frame('=')} {name}: {one_line(text)}" for name, text in remarks.items() if text
    ]
    return "\n".join(lines)


def _memory_lines(finding: Finding, margin: str, colour: Style) -> list[str]:
    start = max(finding.column - 1, 0)
    end = start + len(finding.subject)
    before, after = finding.text[:start], finding.text[end:].rstrip()
    before = _visible(before if len(before) <= _CONTEXT else f"...{before[-_CONTEXT:]}")
    after = _visible(after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}...")
    subject = _visible(finding.text[start:end])
    underline = paint("^" * max(_width(subject), 1), "bold", colour)
    return [
        f"{_frame(f'{finding.line:>{len(margin)}} |')} {before}{subject}{after}",
        f"{margin} {_frame('|')} {' ' * _width(before)}{underline}",
    ]


def _evidence_lines(evidence: Evidence, margin: str) -> list[str]:
    lines = [f"{margin}{_frame(':::')} {one_line(place(evidence))}"]
    if code := evidence.text.strip():
        code = _visible(code if len(code) <= 2 * _CONTEXT else f"{code[: 2 * _CONTEXT]}...")
        number = str(evidence.line or "").rjust(len(margin))
        lines.append(f"{_frame(f'{number} |')} {code}")
        if evidence.note:
            lines.append(f"{margin} {_frame('|')} {_frame(f'--- {one_line(evidence.note)}')}")
    return lines


def _describe_commit(commit_id: str, snapshot: Snapshot | None) -> str:
    if snapshot is None:
        return commit_id[:7]
    key = f"commit-caption:{commit_id}"
    if caption := snapshot.repository.cache.get(key):
        return caption
    position = snapshot.history.position_of(commit_id)
    if position is None or not (commit := snapshot.history.commit(position)):
        return commit_id[:7]
    caption = f'{commit_id[:7]} "{commit.subject}" ({commit.author}, {commit.day})'
    snapshot.repository.cache.put(key, caption)
    return caption


def _frame(text: str) -> str:
    return paint(text, "bold", "blue")


def _visible(text: str) -> str:
    return one_line(text).replace("\t", "    ")


def _width(text: str) -> int:
    """Terminal cells: two for a wide character, none for a combining one."""
    spacing = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return len(spacing) + sum(unicodedata.east_asian_width(c) in "WF" for c in spacing)
