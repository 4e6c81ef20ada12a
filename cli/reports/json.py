"""Everything that a check found, for programs."""

import json

from ...checks.audit import as_json
from ...checks.gate import Verdict


def render(verdict: Verdict) -> str:
    return json.dumps(document(verdict), indent=2)


def document(verdict: Verdict) -> dict[str, object]:
    return {
        "version": 1,
        "findings": [
            as_json(finding) | {"fails": finding in verdict.failing} for finding in verdict.findings
        ],
        "notices": [
            notice._asdict() | {"fails": notice in verdict.failing} for notice in verdict.notices
        ],
        "summary": {
            **verdict.tally._asdict(),
            "base": verdict.base,
            "severity": verdict.policy.severity,
            "fail_on": verdict.policy.fail_on,
            "incomplete": verdict.obstacles,
            "exit_code": verdict.exit_code,
        },
    }
