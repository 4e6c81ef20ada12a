"""A line for each finding, in the form that editors jump to."""

from ...checks.findings import Finding
from ...checks.policy import Outcome
from ..terminal import Style, one_line, paint
from .entries import Entry, Label, entries, summary

COLOURS: dict[Label, Style] = {"error": "red", "warning": "yellow", "note": "cyan"}


def render(outcome: Outcome) -> str:
    return "\n".join([*map(entry_line, entries(outcome)), " ".join(summary(outcome))])


def entry_line(entry: Entry) -> str:
    # GitHub takes a log line that starts with "::" for a command.
    file = f"./{entry.file}" if entry.file.lstrip().startswith(":") else entry.file
    return f"{one_line(file)}:{entry.line}:{entry.column}: {tag(entry)} {one_line(entry.message)}"


def tag(entry: Entry) -> str:
    suspect = isinstance(entry.source, Finding) and entry.source.level == "suspect"
    word = "suspect" if suspect and entry.label == "note" else entry.label
    return paint(f"{word}[{entry.rule}]:", "bold", COLOURS[entry.label])
