"""GitLab Code Quality."""

import json

from ...checks.findings import Finding
from ...checks.policy import Outcome
from ..terminal import one_line
from .entries import Entry, entries, fingerprints

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(outcome: Outcome) -> str:
    listed = entries(outcome)
    return json.dumps(list(map(_issue, listed, fingerprints(listed))), indent=2)


def _issue(entry: Entry, fingerprint: str) -> dict[str, object]:
    critical = isinstance(entry.source, Finding) and entry.source.severity == "critical"
    severity = "critical" if critical and entry.label == "error" else _SEVERITIES[entry.label]
    return {
        "description": one_line(entry.message),
        "check_name": entry.rule,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": entry.file, "lines": {"begin": entry.line}},
    }
