"""Changes as listings, with the words that differ marked."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from markupsafe import Markup
from rapidfuzz.distance import Levenshtein

from .markup import Line, joined, short_path, visible, wrapped

_CONTEXT_LINES = 2
# Only Latin words are kept whole: scripts without spaces are compared by character.
_TOKEN = re.compile(r"[0-9A-Za-z_À-ɏ]+|[ \t]+|.", re.DOTALL)
_HUNK_START = re.compile(r"@@ -\d+(?:,(?P<old>\d+))? \+(?P<first>\d+)(?:,(?P<new>\d+))?")
_KINDS = {"+": "added", "-": "removed", " ": ""}
_GAP = Line("gap", None, Markup())


def word_diff(old: str, new: str, first: int = 1) -> list[Line]:
    """Every changed line with a little context, numbered as in the new text."""
    before, after = _lines(old), _lines(new)
    rows: list[Line] = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES):
        rows += [_GAP] if rows else []
        for tag, old_start, old_end, start, end in group:
            if tag == "equal":
                rows += _unchanged(after[start:end], first + start)
            else:
                rows += _changed(before[old_start:old_end], after[start:end], first + start)
    return rows


def diff_listing(diff: str) -> list[Line]:
    """A unified diff in the same form."""
    rows: list[Line] = []
    lines = iter(_lines(diff))
    path = ""
    for line in lines:
        if line.startswith(("--- ", "+++ ")) and line[4:] != "/dev/null":
            path = re.sub("^[ab]/", "", line[4:])
        elif start := _HUNK_START.match(line):
            rows += [Line("file", None, short_path(path)) if path else _GAP]
            length = int(start["old"] or 1) + int(start["new"] or 1)
            rows += _hunk(_body(lines, length), int(start["first"]))
            path = ""
        elif not line.startswith(("--- ", "+++ ")):
            # Evidence may tell of a rename, or be cut from the middle of a hunk.
            text = line[1:] if line[:1] in _KINDS else line
            rows.append(Line(_KINDS.get(line[:1], ""), None, visible(text)))
    return rows


def _body(lines: Iterator[str], length: int) -> Iterator[str]:
    """By count, since a removed "-- " or an added "++ " looks like the next file's header."""
    while length > 0 and (line := next(lines, None)) is not None:
        if not line.startswith("\\"):
            length -= 1 if line.startswith(("+", "-")) else 2
            yield line


def _hunk(body: Iterator[str], number: int) -> Iterator[Line]:
    for changed, group in groupby(body, lambda line: line.startswith(("+", "-"))):
        lines = list(group)
        old, new = ([line[1:] for line in lines if line[:1] != sign] for sign in "+-")
        yield from _changed(old, new, number) if changed else _unchanged(new, number)
        number += len(new)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _unchanged(lines: list[str], first: int) -> list[Line]:
    return [Line("", number, visible(line)) for number, line in enumerate(lines, first)]


def _changed(removed: list[str], added: list[str], first: int) -> list[Line]:
    old, new = _TOKEN.findall("\n".join(removed)), _TOKEN.findall("\n".join(added))
    old_runs: list[tuple[bool, str]] = []
    new_runs: list[tuple[bool, str]] = []
    for step in Levenshtein.opcodes(old, new):
        was = "".join(old[step.src_start : step.src_end])
        # A lone space between two changed words would chop one change into many.
        differs = bool(old and new) and (step.tag != "equal" or was == " ")
        old_runs.append((differs, was))
        new_runs.append((differs, "".join(new[step.dest_start : step.dest_end])))
    gone = _marked_lines(old_runs, "del")[: len(removed)]
    come = _marked_lines(new_runs, "ins")[: len(added)]
    return [Line("removed", None, html) for html in gone] + [
        Line("added", number, html) for number, html in enumerate(come, first)
    ]


def _marked_lines(runs: list[tuple[bool, str]], tag: str) -> list[Markup]:
    lines: list[list[Markup]] = [[]]
    for differs, group in groupby(runs, lambda run: run[0]):
        for index, part in enumerate("".join(text for _, text in group).split("\n")):
            lines += [[]] if index else []
            lines[-1].append(wrapped(tag, part) if differs else visible(part))
    return [joined(parts) for parts in lines]
