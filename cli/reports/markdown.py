"""A pull-request comment, or a job's summary."""

import re

from ...checks.findings import Finding
from ...checks.policy import Outcome
from ...codebase.plurals import counted
from ..terminal import one_line
from .entries import Entry, entries, summary

# GitHub refuses a comment of more than 65,536 characters.
_MAX_CHARACTERS = 60_000
_VERDICTS = ("passed", "failed", "could not check")
_HEADINGS = {
    "error": "What fails",
    "waiver": "What this change waives",
    "warning": "Warnings",
    "note": "Suspects",
}


def render(outcome: Outcome) -> str:
    lines = [f"### memvet: {_VERDICTS[outcome.exit_code]}", "", " ".join(summary(outcome))]
    lines += [f"\n> {_text(obstacle)}" for obstacle in outcome.obstacles]
    listed = entries(outcome)
    room, left_out = _MAX_CHARACTERS, len(listed)
    for group, heading in _HEADINGS.items():
        items: list[str] = []
        for item in (_item(entry) for entry in listed if _group(entry) == group):
            if (room := room - len(item) - 1) < 0:
                break
            items.append(item)
        lines += ["", f"#### {heading}", "", *items] if items else []
        left_out -= len(items)
    if left_out:
        lines += ["", f"{counted(left_out, 'entry', 'entries')} left out; run `memvet check`."]
    return "\n".join(lines)


def _group(entry: Entry) -> str:
    return "waiver" if entry.rule == "waiver" else entry.label


def _item(entry: Entry) -> str:
    item = f"- {_code(f'{entry.file}:{entry.line}')} **{entry.rule}**: {_text(entry.message)}"
    if isinstance(entry.source, Finding) and entry.label == "error":
        return f"{item}\n  > {_code(entry.source.text.strip()[:300])}"
    return item


def _text(message: str) -> str:
    """Code spans stay. Nothing else can become markup, a link, or a mention that pings someone."""
    parts = re.split(r"`([^`]+)`", one_line(message))
    return "".join(_code(part) if index % 2 else _prose(part) for index, part in enumerate(parts))


def _prose(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>&~$|]", r"\\\g<0>", text)
    # An invisible word joiner keeps the forge from linking what follows.
    return re.sub(r"[@#!]|:(?=//)|(?<=www)\.", r"\g<0>&#8288;", escaped)


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{one_line(text)}{padding}{fence}"
