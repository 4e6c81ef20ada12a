"""What every format says: findings and notices in one shape, and the closing summary."""

from collections import Counter
from typing import Literal, NamedTuple

from ...checks.findings import Evidence, Finding
from ...checks.notices import Notice
from ...checks.policy import Outcome
from ...codebase.plurals import counted

# Only what fails the check is an error.
Label = Literal["error", "warning", "note"]

_LABELS: tuple[Label, ...] = ("error", "warning", "note")


class Entry(NamedTuple):
    label: Label
    rule: str
    file: str
    line: int
    column: int
    # The column after the subject.
    end: int
    # With the evidence and the replacement, for formats that have one field for it all.
    message: str
    source: Finding | Notice


def entries(outcome: Outcome) -> list[Entry]:
    """The most important first, then by file and line."""
    found = [finding_entry(finding, finding in outcome.failing) for finding in outcome.findings]
    found += [_notice_entry(notice, notice in outcome.failing) for notice in outcome.notices]
    return sorted(found, key=lambda e: (_LABELS.index(e.label), e.file, e.line, e.column))


def fingerprints(listed: list[Entry]) -> list[str]:
    """One for each entry, free of line numbers. Services merge entries that share one."""
    import hashlib

    seen: Counter[str] = Counter()
    unique: list[str] = []
    for entry in listed:
        source = entry.source
        name = source.id if isinstance(source, Finding) else ascii(source._replace(line=0))
        seen[name] += 1
        unique.append(hashlib.sha256(f"{name}:{seen[name]}".encode()).hexdigest()[:32])
    return unique


def finding_entry(finding: Finding, fails: bool) -> Entry:
    label = "error" if fails else "warning" if finding.level == "contradiction" else "note"
    where = finding.evidence and place(finding.evidence)
    details = [
        f"see {where}" if where and where not in finding.message else None,
        finding.commit and f"since {finding.commit[:7]}",
        advice(finding),
    ]
    detail = "; ".join(filter(None, details))
    message = f"{finding.message} ({detail})" if detail else finding.message
    end = finding.column + len(finding.subject)
    return Entry(
        label, finding.rule, finding.file, finding.line, finding.column, end, message, finding
    )


def advice(finding: Finding) -> str | None:
    if finding.replacement is None:
        return None
    return f"{'replace with' if finding.fixable else 'perhaps'} `{finding.replacement}`"


def place(evidence: Evidence) -> str:
    where = f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path
    return f"{where} at {evidence.commit[:7]}" if evidence.commit else where


def summary(outcome: Outcome) -> list[str]:
    """Sentences: what was found, what was left out, and what it means for the gate."""
    tally = outcome.tally
    found = [counted(tally.contradictions, "contradiction")]
    if tally.fixable:
        found[0] += f" ({tally.fixable:,} fixable with --fix)"
    found += [counted(tally.suspects, "suspect")] if tally.suspects else []
    found += [f"{tally.overdue:,} overdue"] if tally.overdue else []
    found += [f"{counted(tally.unreadable, 'file')} unreadable"] if tally.unreadable else []
    since = f" new since {outcome.base[:7]}" if outcome.base else ""
    sentences = [
        f"{counted(tally.memories, 'memory', 'memories')}{',' if since else ''}{since}: "
        f"{', '.join(found)}.",
        f"Claims: {tally.held:,} hold, {tally.unchecked + tally.undecided:,} cannot be checked.",
    ]
    if tally.absent:
        sentences.append(f"Skipped {counted(tally.absent, 'file')} whose content is absent.")
    if tally.known:
        source = "the merge base" if outcome.base else "the baseline"
        shown = "" if outcome.policy.everything else "; --all lists them"
        sentences.append(f"{counted(tally.known, 'finding')} known from {source}{shown}.")
    if tally.silenced:
        sentences.append(f"{counted(tally.silenced, 'finding')} ignored, dismissed or answered.")
    if outcome.policy.severity != "none" and tally.guarded:
        guarded = counted(tally.guarded, "memory", "memories")
        sentences.append(f"Only {guarded} of severity {outcome.policy.severity} or above can fail.")
    return sentences


def _notice_entry(notice: Notice, fails: bool) -> Entry:
    label = "error" if fails else "warning"
    return Entry(label, notice.kind, notice.file, notice.line, 1, 1, notice.message, notice)
