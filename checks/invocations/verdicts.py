"""What can be said of each word of a command."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ...codebase.history import Change
from ...codebase.languages import language_of
from ...codebase.programs.index import interface
from ...codebase.programs.linking import children
from ..case import Case
from ..reading.statement import Statement
from ..symbols.claims import is_stand_in
from ..verdicts import Broken, Doubted, Holds, Unresolved, Verdict
from .claims import Invocation, invocations
from .lists import listed_invocations
from .past import Withdrawal, withdrawal
from .steps import Standing, Step, standings, steps_at

_PLAIN_WORD = re.compile(r"[a-z][a-z-]+")


def word_verdicts(case: Case) -> list[Verdict]:
    found = (*invocations(case), *listed_invocations(case))
    return [verdict for each in found for verdict in _judge(case, each)]


def _judge(case: Case, invocation: Invocation) -> Iterator[Verdict]:
    program, words, source = invocation
    written = source == "written"
    found = standings(case.code, program, invocation.typed)
    route = tuple(word.name for word in found if word.declared and not word.is_flag)
    for index, word in enumerate(found):
        mention = words[word.at].mention
        if source == "guessed" and not _may_be_ours(invocation, word):
            continue
        if word.declared:
            yield Holds(mention)
        elif gone := withdrawal(case.code, program, (*route, word.name), case.horizon(mention)):
            if not gone.hidden and (written or _held_whole(case, invocation, gone)):
                yield _withdrawn(case, invocation, _step(case, invocation, index), gone)
        elif written and not word.unsure:
            yield Unresolved(mention)
            if not is_stand_in(word.name):
                yield from _doubt(case, invocation, _step(case, invocation, index))


def _step(case: Case, invocation: Invocation, index: int) -> Step:
    return steps_at(case.code, None, invocation.program, invocation.typed)[index]


def _may_be_ours(invocation: Invocation, word: Standing) -> bool:
    """Without the program's name, `git log` and a project's own `git log` look the same."""
    if word.is_flag:
        return not word.known_flag
    return word.at > 0 or invocation.words[0].mention.statement.kind == "declaration"


def _held_whole(case: Case, invocation: Invocation, gone: Withdrawal) -> bool:
    steps = steps_at(case.code, gone.position - 1, invocation.program, invocation.typed)
    return len(steps) == len(invocation.words) and all(step.place for step in steps)


def _withdrawn(case: Case, invocation: Invocation, step: Step, gone: Withdrawal) -> Broken:
    path, line, _ = gone.place
    change = Change(gone.position, path, case.code.blob_at(path, gone.position - 1), None)
    moved = _one_level_down(case, step, beside=gone.place.path)
    replacement = gone.successor or _only(moved)
    return Broken(
        invocation.words[step.at].mention,
        f"{_whose(invocation, step)} no longer has the {_kind(step)} `{step.name}`",
        gone.position,
        replacement,
        evidence=case.quote_removed(change, line, "its last declaration"),
        sure=not _a_namesake_has_it(case, step),
    )


def _a_namesake_has_it(case: Case, step: Step) -> bool:
    """Commands of one name are easily linked to the wrong parent."""
    names = set(step.path[-1].place.names)
    namesakes = (c for c in interface(case.code).commands if names.intersection(c.place.names))
    return any(step.name in command.flags for command in namesakes)


def _doubt(case: Case, invocation: Invocation, step: Step) -> Iterator[Doubted]:
    mention = invocation.words[step.at].mention
    near = get_close_matches(step.name, step.choices, 1, 0.8) if len(step.name) > 3 else []
    guesses = near or _one_level_down(case, step)
    # Further down, a word may be an argument; and a block without a language may be prose.
    plainly_a_claim = step.name.startswith("--") or (
        step.at == 0 and _PLAIN_WORD.fullmatch(step.name) and not _in_plain_block(mention.statement)
    )
    path, line, _ = step.path[-1].place
    # What a package's built `bin` starts cannot be seen, so the parser may not be the only one.
    if guesses or (plainly_a_claim and language_of(path) != "typescript"):
        message = f"{_whose(invocation, step)} has no {_kind(step)} `{step.name}`"
        yield Doubted(mention, message, None, _only(guesses), case.quote(path, line, "its parser"))


def _in_plain_block(statement: Statement) -> bool:
    return statement.kind == "code" and statement.language in ("", "text")


def _one_level_down(case: Case, step: Step, beside: str | None = None) -> list[str]:
    """`db sync` for `sync`, if asked only where it is declared in the file `beside`."""
    commands = interface(case.code).commands
    return [
        f"{name} {step.name}"
        for name, group in children(commands, step.path[-1])
        if step.name in group.subcommands
        if beside in (None, commands[group.subcommands[step.name]].place.path)
    ]


def _only(guesses: list[str]) -> str | None:
    return guesses[0] if len(guesses) == 1 else None


def _whose(invocation: Invocation, step: Step) -> str:
    names = [command.place.names[0] for command in step.path[1:] if command.place.names]
    return f"`{' '.join([invocation.program.removeprefix('./'), *names])}`"


def _kind(step: Step) -> str:
    return "flag" if step.is_flag else "subcommand"
