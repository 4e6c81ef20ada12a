"""SARIF 2.1.0, with the fields that GitHub code scanning requires."""

import json
import os
from importlib.metadata import version
from urllib.parse import quote

from ...checks.findings import Finding
from ...checks.notices import KINDS
from ...checks.policy import Outcome
from ...checks.rules import describe
from ..terminal import one_line
from .entries import Entry, entries, fingerprints

_MAX_DESCRIPTION = 1024


def render(outcome: Outcome) -> str:
    listed = entries(outcome)
    rules = [_rule(name) for name in sorted({entry.rule for entry in listed})]
    obstacles = [{"level": "error", "message": _message(text)} for text in outcome.obstacles]
    run = {
        "tool": {"driver": {"name": "memvet", "version": version("memvet"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not obstacles, "toolExecutionNotifications": obstacles}
        ],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, listed, fingerprints(listed))),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(name: str) -> dict[str, object]:
    explanation = KINDS.get(name) or describe(name)
    return {
        "id": name,
        "shortDescription": {"text": explanation.partition("\n")[0]},
        "fullDescription": {"text": explanation[:_MAX_DESCRIPTION]},
        "help": {"text": explanation},
    }


def _result(entry: Entry, fingerprint: str) -> dict[str, object]:
    line = entry.line
    region = {
        "startLine": line,
        "startColumn": entry.column,
        "endLine": line,
        "endColumn": entry.end,
    }
    result: dict[str, object] = {
        "ruleId": entry.rule,
        "level": entry.label,
        "message": _message(entry.message),
        "locations": [_location(entry.file, region)],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    }
    if not isinstance(finding := entry.source, Finding):
        return result
    result["properties"] = {"level": finding.level, "memorySeverity": finding.severity}
    if (evidence := finding.evidence) and evidence.line and not evidence.commit:
        result["relatedLocations"] = [_location(evidence.path, {"startLine": evidence.line})]
    if finding.fixable:
        replacement = {"deletedRegion": region, "insertedContent": {"text": finding.replacement}}
        change = {"artifactLocation": _artifact(entry.file), "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _location(path: str, region: dict[str, int]) -> dict[str, object]:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> dict[str, str]:
    # In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(text).translate(str.maketrans(escapes))}
