"""Works from the diff: a line that had the stated number has since been given another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_built, is_test
from ...codebase.history import Change
from ...codebase.languages import without_comments
from ...memories.globs import covers
from ..case import Case
from ..paths.moves import present_place
from ..symbols.spelling import parts_of
from ..symbols.uses import presence
from ..verdicts import Broken
from .quantities import Quantity, quantities, values_on, without_values
from .topics import topic_near, topic_of

_NOT_A_SETTING = re.compile(r"^\s*(?:#|//|/?\*|--)|assert|expect\(|print|log\.|warn")
_CONSTANT = re.compile(r"\b(\w{6,})(?:: ?\w+)? = \d")
_MAX_CANDIDATES = 6


class _Lost(NamedTuple):
    # How many words the line shares with the sentence; a whole name counts as several.
    overlap: int
    change: Change
    line: str
    # Which of the line's numbers it was, and what the stated one is multiplied by there.
    place: int
    scale: float


def changed_line(case: Case, quantity: Quantity) -> Broken | None:
    ranked = sorted(_lost_lines(case, quantity), key=lambda lost: (-lost.overlap, lost.change))
    for lost in ranked[:_MAX_CANDIDATES]:
        path = present_place(case.code, lost.change.path)
        blob = case.code.blob(path) if path else None
        if lost.overlap < ranked[0].overlap or not path or not blob:
            continue
        lines = case.code.derived(path, blob, without_comments).decode(errors="replace").split("\n")
        if _still_there(quantity, lost, lines):
            return None
        if verdict := _judge(case, quantity, lost, path, lines):
            return verdict
    return None


def _lost_lines(case: Case, quantity: Quantity) -> Iterator[_Lost]:
    mention = quantity.mention
    topic = topic_near(mention.statement, mention.start)
    if not topic:
        return
    about = "|".join(sorted(topic)) + (r"|:\d{4}" if "port" in topic else "")
    names = {m.text for m in mention.statement.mentions if len(parts_of(m.text)) > 1}
    since = case.line_written(mention) + 1
    for spelling in sorted(quantity.spellings()):
        for change, line in _removed_settings(case.code, spelling, about, since):
            named = not names.isdisjoint(re.findall(r"\w+", line))
            overlap = len(topic & topic_of(line)) + 2 * named
            for place, value in enumerate(values_on(line)):
                if overlap and (scale := quantity.scale_to(value, line)):
                    yield _Lost(overlap, change, line, place, scale)


@shared
def _removed_settings(code: Code, number: str, about: str, since: int) -> list[tuple[Change, str]]:
    """The lines that match `about`, of the changes that removed this number somewhere."""
    is_about = re.compile(about, re.IGNORECASE).search
    return [
        (change, line)
        for change, lines in code.removed_numbers(number, since)
        if not is_test(change.path) and not is_built(change.path)
        for line in filter(is_about, lines)
        if not _NOT_A_SETTING.search(line)
    ]


def _still_there(quantity: Quantity, lost: _Lost, lines: list[str]) -> bool:
    """Whether any line of the file on the same subject has the number now."""
    topic = topic_of(lost.line) & topic_near(quantity.mention.statement, quantity.mention.start)
    spellings = quantity.spellings()
    return any(
        quantity.scale_to(value, line)
        for line in lines
        if any(spelling in line for spelling in spellings) and not _NOT_A_SETTING.search(line)
        if 2 * len(topic & topic_of(line)) > len(topic)
        for value in values_on(line)
    )


def _judge(
    case: Case, quantity: Quantity, lost: _Lost, path: str, lines: list[str]
) -> Broken | None:
    mention, position = quantity.mention, lost.change.position
    old = without_comments(path, lost.line.encode()).decode()
    heirs = [n for n, line in enumerate(lines, 1) if without_values(line) == without_values(old)]
    if not heirs and (heirs := _new_constants(case, quantity, lost, lines)):
        lost = lost._replace(overlap=lost.overlap + 1, place=0)
    values = {tuple(values_on(lines[n - 1])[lost.place : lost.place + 1]) for n in heirs}
    # A number such as a port is as good as a name, once no code has it any more.
    digits = re.sub(r"\D", "", mention.text).strip("0")
    rare = len(digits) >= 3 and presence(case.code, mention.text) == "none"
    if len(values) != 1 or values == {()}:
        if lost.overlap < 2 or not rare:
            return None
        before = case.code.text(lost.change.path, lost.change.old).split("\n")
        number = next((n for n, line in enumerate(before, 1) if line == lost.line.rstrip("\r")), 1)
        uncommented = case.code.derived(lost.change.path, lost.change.old or "", without_comments)
        if not uncommented.split(b"\n")[number - 1].strip():
            return None
        evidence = case.quote_removed(lost.change, number, "the line that set it")
        message = f"the code no longer sets {mention.text} here"
        return Broken(mention, message, position, evidence=evidence, sure=False)
    value = values.pop()[0]
    if any(other.scale_to(value, old) for other in quantities(mention.statement)):
        return None
    # Two shared words are enough only where they are all that the line is called. Small numbers
    # match by chance, and a variable starts at nought whatever it comes to be.
    called = topic_of(lines[heirs[0] - 1].partition("=")[0])
    alone = called <= topic_near(mention.statement, mention.start)
    telling = value and max(quantity.number, quantity.number * lost.scale) >= 10
    if lost.overlap < (2 if telling and alone else 3) and not (rare and telling):
        return None
    replacement = quantity.restated(value / lost.scale)
    evidence = case.quote(path, heirs[0], "its present value")
    message = f"the code has changed this from {mention.text} to {replacement}"
    # A project has a port for each place where it runs.
    sure = rare or "port" not in topic_near(mention.statement, mention.start)
    # A few shared words tie it to that line only where the memory speaks of that part of the code.
    named = lost.overlap >= 4
    sure = sure and (rare or named or _is_close_by(case, path) or alone)
    return Broken(mention, message, position, replacement, named, evidence, sure)


def _is_close_by(case: Case, path: str) -> bool:
    folders = {case.memory.folder, *case.scoped_to} - {"", "."}
    return any(covers(folder, path) for folder in folders)


def _new_constants(case: Case, quantity: Quantity, lost: _Lost, lines: list[str]) -> list[int]:
    """The lines on which the same change gave the number a name, in the sentence's words."""
    change, mention = lost.change, quantity.mention
    topic = topic_near(mention.statement, mention.start)
    before = case.code.text(change.path, change.old)
    after = case.code.text(change.path, change.new) if change.new else ""
    return [
        number
        for number, line in enumerate(lines, 1)
        if (name := _CONSTANT.search(line)) and name[1] in after and name[1] not in before
        if len(topic & topic_of(name[1])) >= 2 and topic_of(name[1]) & topic_of(lost.line)
        if len(values_on(line)) == 1
    ]
