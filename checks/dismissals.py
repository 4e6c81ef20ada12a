"""Findings that a person has called false alarms: a small file each, so that branches merge."""

from collections.abc import Iterable
from datetime import date
from functools import partial
from typing import NamedTuple

from ..codebase.cache import code_version
from ..codebase.errors import Unreadable
from ..codebase.snapshot import Snapshot
from .findings import Finding
from .notices import Notice
from .records import read_record, record_bytes

FOLDER = ".memvet/dismissals/"


class Dismissal(NamedTuple):
    # The finding's fingerprint, so a dismissal lapses when the evidence changes.
    id: str
    rule: str
    file: str
    subject: str
    text: str
    reason: str
    by: str
    day: str


def dismissal_path(finding_id: str) -> str:
    return f"{FOLDER}{finding_id}.json"


def plan_dismissals(
    findings: Iterable[Finding], reason: str, by: str, day: date
) -> dict[str, bytes]:
    """The files that dismiss `findings`. Nothing is written."""
    return {
        dismissal_path(f.id): record_bytes(
            Dismissal(f.id, f.rule, f.file, f.subject, f.text, reason, by, str(day))._asdict()
        )
        for f in findings
    }


class Dismissals:
    """Those of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.by_id: dict[str, Dismissal] = {}
        self.notices: list[Notice] = []
        version = code_version("checks/dismissals.py", "checks/records.py")
        for path in [p for p in snapshot.files if p.startswith(FOLDER) and p.endswith(".json")]:
            try:
                key = f"dismissal:{version}:{snapshot.files[path]}"
                dismissal = snapshot.repository.cache.remember(key, partial(_read, snapshot, path))
                self.by_id[dismissal.id] = dismissal
            except Unreadable as error:
                message = f"this dismissal has no effect: {error}"
                self.notices.append(Notice(path, 1, "invalid-dismissal", message))
        # A fingerprint includes the file's name, so after a rename the line itself is matched.
        self._moved = {
            (d.rule, d.subject, d.text): d
            for d in self.by_id.values()
            if d.file not in snapshot.files or d.file in snapshot.links
        }

    def of(self, finding: Finding) -> Dismissal | None:
        line = finding.rule, finding.subject, finding.text
        return self.by_id.get(finding.id) or self._moved.get(line)


def _read(snapshot: Snapshot, path: str) -> Dismissal:
    record = read_record(snapshot, path)
    if missing := [key for key in Dismissal._fields if not isinstance(record.get(key), str)]:
        raise Unreadable(f"it lacks the text field {missing[0]!r}")
    return Dismissal(*(record[key] for key in Dismissal._fields))
