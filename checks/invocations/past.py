"""The commit since which a program no longer takes a word."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from ...codebase.code import Code, lasting, shared
from ...codebase.filetypes import is_program, is_test
from ...codebase.history import Change
from ...codebase.languages import without_comments
from ...codebase.programs.declarations import declarations, has_sign, may_declare
from ...codebase.programs.index import interface
from ...codebase.programs.linking import Place
from ...codebase.programs.model import Declarations
from ...codebase.words import surplus
from .steps import Step, steps_at

_MAX_CHANGES_READ = 300
_MAX_COMMITS_TRIED = 6
_NEGATION = re.compile(r"-*(?:no-|disable|without|skip|exclude)")


class Withdrawal(NamedTuple):
    position: int
    # Its declaration just before.
    place: Place
    successor: str | None
    # It may still be taken, in a way that cannot be read.
    hidden: bool


@shared
def withdrawal(code: Code, program: str, words: tuple[str, ...], since: int) -> Withdrawal | None:
    """For subcommands that lead to a last word which is not declared now."""

    def at(position: int | None) -> Step | None:
        found = steps_at(code, position, program, words)
        return next((step for step in found if step.at == len(words) - 1), None)

    now = at(None)
    if not now or now.place:
        return None
    for position in islice(_suspected_positions(code, now, since), _MAX_COMMITS_TRIED):
        before = at(position - 1)
        if not before or not before.place:
            continue
        after = at(position)
        if after and after.place:
            # It went later, in a way that left no trace under its name.
            return None
        successor = after and _successor(before, after, now)
        hidden = _only_hidden(code, position, before, after or now)
        return Withdrawal(position, before.place, successor, hidden)
    return None


def _suspected_positions(code: Code, step: Step, since: int) -> Iterator[int]:
    """Latest first, the commits that removed a line which declared or attached such a name."""
    bare = step.name.lstrip("-")
    parts = bare.split("-")
    variables = _variables(code, step)
    spellings = {bare, "_".join(parts), "".join(parts), *variables}
    if len(bare) == 1:
        # clap takes the letter from a field's name.
        spellings.add("short")
    changes = {c for word in spellings for c in code.removals(word, since) if may_declare(c.path)}
    declaring = _declaring_line(step, variables)
    latest = sorted(changes, key=lambda change: change[:2], reverse=True)[:_MAX_CHANGES_READ]
    seen: set[int] = set()
    for change in latest:
        if change.position in seen or not any(map(declaring.search, _removed(code, change))):
            continue
        if _takes_away(code, change, step.name, variables):
            seen.add(change.position)
            yield change.position


def _declaring_line(step: Step, variables: list[str]) -> re.Pattern[bytes]:
    """Spares most parses: a name is declared in quotes, or as a function, field or variant."""
    bare = step.name.lstrip("-")
    quoted = rf"""["'`]{re.escape(bare)}["'`{"" if step.is_flag else " "}]"""
    snake, camel = (
        re.escape(name) for name in (bare.replace("-", "_"), bare.title().replace("-", ""))
    )
    if step.is_flag:
        shapes = [rf"{re.escape(step.name)}\b", rf"\b{snake}\s*[:=]" if bare[1:] else r"\bshort\b"]
    else:
        shapes = [rf"def {snake}", rf"^\s*(?=[A-Z])(?i:{camel})\s*(?:[{{(,]|$)"]
    return re.compile("|".join([quoted, *shapes, *map(re.escape, variables)]).encode())


@lasting
def _removed(code: Code, change: Change) -> list[bytes]:
    """The lines that the change took out of a file with a parser in it."""
    old, new = (code.content(change.path, blob) if blob else b"" for blob in change[2:])
    if not has_sign(change.path, old):
        return []
    return surplus(Counter(old.split(b"\n")), Counter(new.split(b"\n")))


def _variables(code: Code, step: Step) -> list[str]:
    """The variables of commands that have this name now, under another parent."""
    places = [c.place for c in interface(code).commands if step.name in c.place.names]
    found: list[str] = []
    for path, line, _ in places[:_MAX_COMMITS_TRIED]:
        declared = code.fact(path, code.blob(path, whole=False) or "", declarations)
        refs = {f"#{i}" for i, piece in enumerate(declared.pieces) if piece.line == line}
        found += [name for name, targets in declared.symbols if refs.intersection(targets)]
    return found


def _takes_away(code: Code, change: Change, name: str, variables: list[str]) -> bool:
    old, new = (
        Counter(_uses(code.fact(change.path, blob, declarations), name, variables) if blob else ())
        for blob in (change.old, change.new)
    )
    return bool(old - new)


def _uses(declared: Declarations, name: str, variables: list[str]) -> Iterator[tuple[str, ...]]:
    """For each place that declares or attaches the name, roughly which command gets it."""
    refs, command = set(variables), ()
    for index, piece in enumerate(declared.pieces):
        if any(name in each.names for each in (piece, *piece.flags)):
            refs.add(f"#{index}")
            yield command
        command = piece.names or command
    for link in declared.links:
        if name in link.names or any(ref.rpartition(".")[2] in refs for ref in link.child):
            yield link.parent


def _only_hidden(code: Code, position: int, before: Step, after: Step) -> bool:
    """Whether the commit may only have declared the name in a way that cannot be read."""
    if after.unknowns > before.unknowns:
        return True
    literal = re.compile(rf"""["'`]-{{0,2}}{re.escape(before.name.lstrip("-"))}["'` /]""".encode())

    def unexplained(path: str, blob: str | None) -> int:
        content = code.content(path, blob) if blob else b""
        if not blob or not literal.search(content):
            return 0
        pieces = code.fact(path, blob, declarations).pieces if may_declare(path) else ()
        names = [name for p in pieces for each in (p, *p.flags) for name in each.names]
        written = len(literal.findall(without_comments(path, content)))
        return max(written - names.count(before.name), 0)

    changes = [c for c in code.changes_at(position) if is_program(c.path) and not is_test(c.path)]
    return sum(unexplained(c.path, c.new) - unexplained(c.path, c.old) for c in changes) > 0


def _successor(before: Step, after: Step, now: Step) -> str | None:
    """The name that came as this one went, if the program still takes it."""
    is_long = before.name.startswith("--")
    gained, lost = (
        [
            n
            for n in dict.fromkeys(a.choices)
            if n not in b.choices and n.startswith("--") == is_long
        ]
        for a, b in ((after, before), (before, after))
    )
    if len(gained) != 1 or len(lost) != 1:
        gained = get_close_matches(before.name, gained, 1, 0.7)
    # `--no-color` is no new name for `--color`.
    alike = (n for n in gained if bool(_NEGATION.match(n)) == bool(_NEGATION.match(before.name)))
    return next((name for name in alike if name in now.choices), None)
