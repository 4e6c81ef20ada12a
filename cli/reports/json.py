"""Everything that a check found, for programs."""

import json

from ...checks.audit import as_json
from ...checks.policy import Outcome


def render(outcome: Outcome) -> str:
    return json.dumps(document(outcome), indent=2)


def document(outcome: Outcome) -> dict[str, object]:
    return {
        "version": 1,
        "findings": [
            as_json(finding) | {"fails": finding in outcome.failing} for finding in outcome.findings
        ],
        "notices": [
            notice._asdict() | {"fails": notice in outcome.failing} for notice in outcome.notices
        ],
        "summary": {
            **outcome.tally._asdict(),
            "base": outcome.base,
            "severity": outcome.policy.severity,
            "fail_on": outcome.policy.fail_on,
            "incomplete": outcome.obstacles,
            "exit_code": outcome.exit_code,
        },
    }
