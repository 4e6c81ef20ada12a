"""Telling new findings from those that were already there, in a commit or in the baseline file."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..codebase.errors import MemvetError, Unreadable
from ..codebase.snapshot import Snapshot
from ..memories.formats.locations import LOCAL_FILE
from .findings import Finding
from .records import read_record, record_bytes

BASELINE = ".memvet/baseline.json"


class Known(NamedTuple):
    """As much of a finding as it takes to recognise it. Line numbers move, so there is none."""

    file: str
    rule: str
    level: str
    subject: str
    text: str


# Tried in turn: the line as it was; moved to another file; reworded; both.
_LIKENESSES: tuple[Callable[[Known | Finding], tuple[str, ...]], ...] = (
    lambda f: (f.rule, f.subject, f.text.strip(), f.file),
    lambda f: (f.rule, f.subject, f.text.strip()),
    lambda f: (f.rule, f.subject, f.file),
    lambda f: (f.rule, f.subject),
)


def new_findings(findings: Sequence[Finding], known: Sequence[Known | Finding]) -> list[Finding]:
    """Each known finding excuses one finding, and a suspect excuses no contradiction."""
    sure = [finding for finding in findings if finding.level == "contradiction"]
    doubts = [finding for finding in findings if finding.level == "suspect"]
    new, spare = _unmatched(sure, [k for k in known if k.level == "contradiction"])
    new += _unmatched(doubts, [*spare, *(k for k in known if k.level == "suspect")])[0]
    return list(filter(set(new).__contains__, findings))


def _unmatched(
    findings: list[Finding], known: list[Known | Finding]
) -> tuple[list[Finding], list[Known | Finding]]:
    for likeness in _LIKENESSES:
        waiting: dict[tuple[str, ...], list[Known | Finding]] = defaultdict(list)
        for entry in known:
            waiting[likeness(entry)].append(entry)
        left: list[Finding] = []
        for finding in findings:
            if matches := waiting[likeness(finding)]:
                matches.pop()
            else:
                left.append(finding)
        findings, known = left, [entry for entries in waiting.values() for entry in entries]
    return findings, known


def is_personal(file: str) -> bool:
    """Such a file is kept out of git, and so must its lines be."""
    return file.rpartition("/")[2] == LOCAL_FILE


def plan_baseline(findings: Sequence[Finding]) -> dict[str, bytes | None]:
    shared = [finding for finding in findings if not is_personal(finding.file)]
    known = sorted(Known(f.file, f.rule, f.level, f.subject, f.text) for f in shared)
    return {BASELINE: record_bytes({"findings": [k._asdict() for k in known]}) if known else None}


def load_baseline(snapshot: Snapshot) -> list[Known]:
    if BASELINE not in snapshot.files:
        return []
    way_out = "mend it, or write it anew with `memvet check --write-baseline`"
    try:
        entries = read_record(snapshot, BASELINE)["findings"]
        return [Known(*(str(entry[key]) for key in Known._fields)) for entry in entries]
    except Unreadable as error:
        raise MemvetError(f"{BASELINE} cannot be read: {error}; {way_out}") from error
    except (KeyError, TypeError) as error:
        raise MemvetError(f"{BASELINE} is not a list of findings ({error}); {way_out}") from error
