"""GitHub Actions annotations, and the job's summary.

An annotation shows in a pull request's diff only on a changed line, and drift is mostly on lines
that nobody touched. The summary lists them all.
"""

import os
from collections import Counter

from ...checks.policy import Outcome
from ..terminal import plain
from . import markdown
from .concise import entry_line
from .entries import Entry, entries, summary

# GitHub keeps this many of each level in a step, and drops the rest without a word.
_KEPT = 10
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(outcome: Outcome) -> str:
    if summary_file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary_file, "a", encoding="utf-8") as file:
            print(markdown.render(outcome), file=file)
    lines = [f"::error title=memvet::{_data(obstacle)}" for obstacle in outcome.obstacles]
    shown = Counter(error=len(lines))
    left_out: list[str] = []
    for entry in entries(outcome):
        shown[entry.label] += 1
        if shown[entry.label] <= _KEPT:
            lines.append(_annotation(entry))
        else:
            # The runner also obeys its older form of command, anywhere in a line.
            left_out.append(entry_line(entry).replace("##[", "## ["))
    if left_out:
        lines += [f"{len(left_out):,} more than GitHub annotates:", *left_out]
    return "\n".join([*lines, " ".join(summary(outcome))])


def _annotation(entry: Entry) -> str:
    properties = {
        "file": entry.file,
        "line": entry.line,
        "col": entry.column,
        "endColumn": entry.end,
        "title": f"memvet ({entry.rule})",
    }
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    # The log shows the message alone, so it names the place too.
    message = f"{entry.file}:{entry.line}: {entry.message}"
    return f"::{_COMMANDS[entry.label]} {listed}::{_data(message)}"


def _data(text: str) -> str:
    return plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
