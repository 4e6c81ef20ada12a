"""Stretches of a memory that are code: a fenced block as a whole, or one code span."""

from bisect import bisect_right
from itertools import accumulate

from ...codebase.languages import without_strings
from ..case import Case
from ..reading.commands import SHELL_LANGUAGES
from ..reading.statement import Mention, Statement

_NOT_SOURCE = {*SHELL_LANGUAGES - {""}, *"diff json yaml yml toml markdown md mermaid sql".split()}


class Sample:
    def __init__(self, lines: list[Mention]) -> None:
        self._lines = lines
        self._starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
        self.statement = lines[0].statement
        self.path = self.statement.sample_path
        self.text = "\n".join(line.text for line in lines)
        # One byte a character, so that offsets are the text's.
        self.content = self.text.encode("ascii", "replace")
        self.bare = without_strings(self.path, self.content).decode()

    def mention(self, start: int, end: int) -> Mention:
        """Cut off at the end of its first line."""
        index = bisect_right(self._starts, start) - 1
        line, offset = self._lines[index], self._starts[index]
        return line.part(start - offset, min(end - offset, len(line.text)))


def samples(case: Case) -> list[Sample]:
    groups: list[list[Mention]] = []
    previous: Statement | None = None
    for statement in case.statements:
        if statement.kind != "code":
            groups += [[m] for m in statement.mentions if m.form == "span" and _has_brackets(m)]
        elif statement.language not in _NOT_SOURCE:
            if not previous or statement.previous is not previous:
                groups.append([])
            groups[-1].append(statement.span(0, len(statement.text)))
            previous = statement
    return [Sample(lines) for lines in groups]


def _has_brackets(span: Mention) -> bool:
    return "(" in span.text or "{" in span.text
