"""When a name left the code, and what took its place."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...codebase.code import Code, lasting
from ...codebase.filetypes import is_program, is_test
from ...codebase.history import Change
from ...codebase.languages import can_parse, language_of
from ...codebase.languages.outlines import new_definitions
from .bodies import likeness, tokens
from .parts import Defined, definitions_in
from .spelling import parts_of
from .uses import definitions, definitions_now, presence, presence_in

_MAX_CHANGES_READ = 60
_MAX_FILES_COMPARED = 25
_MAX_RENAMES = 5
_ALIKE = 0.7
_PROVEN = 0.9
# Shorter bodies, such as `pass` or one constant, are alike by chance.
_TELLING_TOKENS = 8
_PACKAGE = re.compile(
    rb"""\b(?:from|import|require\w*)\b[^"'\n]{0,20}["']([^"'.~#$][^"'\n]+)["']"""
)


class Loss(NamedTuple):
    change: Change
    defined: Defined


class Successor(NamedTuple):
    defined: Defined
    proven: bool


def lost_definition(
    code: Code,
    name: str,
    changes: Iterable[Change],
    wanted: Callable[[Defined], bool] = lambda _: True,
) -> Loss | None:
    """The latest of `changes` after which its file no longer defined `name`."""
    readable = [change for change in changes if can_parse(change.path)]
    for change in sorted(readable, key=lambda c: (-c.position, is_test(c.path)))[
        :_MAX_CHANGES_READ
    ]:
        before = list(filter(wanted, definitions_in(code, change.path, change.old, name)))
        if before and not any(map(wanted, definitions_in(code, change.path, change.new, name))):
            return None if _was_only_untracked(code, change) else Loss(change, before[0])
    return None


def lost_use(code: Code, name: str, changes: Iterable[Change]) -> Change | None:
    """The latest of `changes` that took `name` out of a file's code or strings, tests aside."""
    candidates = [change for change in changes if not is_test(change.path)]
    return next(
        (
            change
            for change in candidates[::-1][:_MAX_CHANGES_READ]
            if presence_in(code, change.path, change.old, name) != "none"
            and presence_in(code, change.path, change.new, name) == "none"
            and not _was_only_untracked(code, change)
        ),
        None,
    )


def _was_only_untracked(code: Code, change: Change) -> bool:
    return not change.new and code.ignored(change.path)


def may_have_gone_to_a_library(code: Code, change: Change) -> bool:
    """Whether the change left a shell of its file, around something that it newly imports."""
    if not change.old or not change.new or not is_program(change.path):
        return False
    old, new = (code.content(change.path, blob) for blob in change[2:])
    return 2 * len(new) < len(old) and any(name not in old for name in _PACKAGE.findall(new))


def successor(code: Code, loss: Loss) -> Successor | None:
    """The present definition that the lost one was renamed to, judged by their bodies."""
    proven = True
    for _ in range(_MAX_RENAMES):
        found = _renamed_in_commit(code, loss)
        if not found:
            return None
        proven = proven and found.proven
        name, path = found.defined.definition.name, found.defined.path
        present = definitions_now(code, path, name) or definitions(code, name)
        if present:
            return Successor(present[0], proven)
        later = lost_definition(code, name, code.removals(name, loss.change.position + 1))
        if not later:
            return None
        loss = later
    return None


def _renamed_in_commit(code: Code, loss: Loss) -> Successor | None:
    old, body = loss.defined.definition, tokens(code, loss.defined)
    language = language_of(loss.change.path)
    changes = [
        change
        for change in code.changes_at(loss.change.position)
        if change.new and language_of(change.path) == language
        if is_test(change.path) == is_test(loss.change.path)
    ]
    changes.sort(key=lambda change: (change.path != loss.change.path, change.old is not None))
    scored = sorted(
        (
            (likeness(body, tokens(code, new)), new)
            for change in changes[:_MAX_FILES_COMPARED]
            for new in _new_definitions(code, change)
            if new.definition.kind == old.kind and new.definition.name != old.name
        ),
        key=lambda pair: -pair[0],
    )
    if not scored or scored[0][0] < _ALIKE:
        return None
    best, winner = scored[0]
    unrivalled = len(scored) == 1 or scored[1][0] < best - 0.05
    telling = len(body) >= _TELLING_TOKENS
    swapped = swapped_word(code, old.name, [loss.change]) == winner.definition.name
    if not (swapped or (unrivalled and (telling or best == 1))):
        return None
    # Where one definition became several, the body and the name may go different ways.
    kept = [_words_kept(old.name, new.definition.name) for _, new in scored]
    proven = best >= _PROVEN and (swapped or (unrivalled and telling)) and kept[0] == max(kept)
    return Successor(winner, proven)


def _words_kept(old: str, new: str) -> int:
    return len(set(parts_of(old)) & set(parts_of(new)))


@lasting
def _new_definitions(code: Code, change: Change) -> list[Defined]:
    earlier, later = (code.content(change.path, blob) if blob else b"" for blob in change[2:])
    found = new_definitions(change.path, later, earlier)
    return [Defined(change.path, change.new or "", definition) for definition in found]


def swapped_word(code: Code, name: str, changes: Iterable[Change]) -> str | None:
    """The word that these changes put in place of `name`, on lines that are otherwise the same."""
    votes: Counter[str] = Counter()
    for change in changes:
        if not change.old or not change.new:
            continue
        old_text = code.text(change.path, change.old)
        old = set(old_text.split("\n"))
        added = [line for line in code.text(change.path, change.new).split("\n") if line not in old]
        for lead, *tails in sorted(
            re.split(rf"\b{re.escape(name)}\b", x) for x in old if name in x
        ):
            if len(tails) == 1 and len((lead + tails[0]).strip()) > 3:
                between = [
                    line[len(lead) : len(line) - len(tails[0])]
                    for line in added
                    if line.startswith(lead) and line.endswith(tails[0])
                ]
                votes.update(
                    w for w in between if w.isidentifier() and not re.search(rf"\b{w}\b", old_text)
                )
    words = [word for word in votes if presence(code, word) != "none"]
    # Lines of one shape, as in a settings file, can trade unrelated words.
    return words[0] if len(words) == 1 and _words_kept(name, words[0]) else None
