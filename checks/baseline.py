"""Telling new findings from those that were already there, in a commit or in the baseline file."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..codebase.errors import MemvetError, Unreadable
from ..codebase.snapshot import Snapshot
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
    new, spare = list(findings), list(known)
    for level in ("contradiction", "suspect"):
        for likeness in _LIKENESSES:
            offered = Counter(likeness(k) for k in spare if level in ("suspect", k.level))
            taken: Counter[tuple[str, ...]] = Counter()
            unmatched: list[Finding] = []
            for finding in new:
                if finding.level == level and taken[key := likeness(finding)] < offered[key]:
                    taken[key] += 1
                else:
                    unmatched.append(finding)
            new, unused = unmatched, list[Known | Finding]()
            for entry in spare:
                if level in ("suspect", entry.level) and taken[key := likeness(entry)]:
                    taken[key] -= 1
                else:
                    unused.append(entry)
            spare = unused
    return new


def plan_baseline(findings: Sequence[Finding]) -> dict[str, bytes | None]:
    known = sorted(Known(f.file, f.rule, f.level, f.subject, f.text) for f in findings)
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
