"""Reads a command's words as the program's parser would."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...codebase.code import Code, shared
from ...codebase.languages import language_of
from ...codebase.programs.index import interface
from ...codebase.programs.linking import Command, Interface, Place
from ...codebase.programs.names import parsers

# The frameworks add these themselves.
_BUILT_IN = frozenset(
    "help completion --help -h --version -V --install-completion --show-completion".split()
)


class Step(NamedTuple):
    """A word that must be a flag, or a subcommand, of the last command of `path`."""

    # Among the words.
    at: int
    name: str
    path: tuple[Command, ...]
    # Where it is declared.
    place: Place | None

    @property
    def is_flag(self) -> bool:
        return self.name[0] == "-"

    @property
    def unknowns(self) -> int:
        return self.path[-1].unknowns

    @property
    def choices(self) -> list[str]:
        if self.is_flag:
            return [name for command in self.path for name in command.flags]
        return list(self.path[-1].subcommands)


class Standing(NamedTuple):
    """What most verdicts need of a present step. It outlasts changes to other commands."""

    at: int
    name: str
    declared: bool
    # Some command on the way has names that could not be read.
    unsure: bool
    # It is a flag, and some command has it.
    known_flag: bool

    @property
    def is_flag(self) -> bool:
        return self.name[0] == "-"


@shared
def standings(code: Code, program: str, words: tuple[str, ...]) -> list[Standing]:
    commands = interface(code).commands
    return [
        Standing(
            step.at,
            step.name,
            declared=bool(step.place),
            unsure=any(command.unknowns for command in step.path),
            known_flag=step.is_flag and any(step.name in command.flags for command in commands),
        )
        for step in steps_at(code, None, program, words)
    ]


def steps_at(code: Code, position: int | None, program: str, words: Sequence[str]) -> list[Step]:
    """By the parser that makes most sense of the words, if the name has several.

    A flag that carries its value ends in "=", and a word that can be no name is empty.
    """
    declared = interface(code, position)
    roots = parsers(code, declared).get(program, ())
    readings = [list(_steps(declared, root, words)) for root in roots]
    return max(readings, key=_sense) if readings else []


def _sense(steps: list[Step]) -> tuple[int, int]:
    return sum(bool(step.place) for step in steps), -len(steps)


def _steps(declared: Interface, root: Command, words: Sequence[str]) -> Iterator[Step]:
    loose = declared.loose.get(language_of(root.place.path) or "")
    path = (root,)
    flags: list[int] = []
    for index, word in enumerate(words):
        if word.startswith("-"):
            flags.append(index)
            continue
        after_flag = index > 0 and words[index - 1].startswith("-") and "=" not in words[index - 1]
        known = (loose.subcommands if loose else {}) | path[-1].subcommands
        if not path[-1].subcommands or (after_flag and word not in path[-1].subcommands):
            continue
        if not word or "=" in word or word in _BUILT_IN - known.keys():
            return
        command = declared.commands[known[word]] if word in known else None
        yield Step(index, word, path, command and command.place)
        if not command:
            return
        path = (*path, command)
    # A lone subcommand is the program itself to typer.
    only = {*path[-1].subcommands.values()} if len(path) == 1 else set[int]()
    others = [*(declared.commands[i] for i in only if len(only) == 1), *([loose] if loose else [])]
    for index in flags:
        if (name := words[index].removesuffix("=")) not in _BUILT_IN:
            yield Step(index, name, path, _flag(name, [*reversed(path), *others]))


def _flag(name: str, commands: list[Command]) -> Place | None:
    """Some frameworks hand a flag down to subcommands, so any command on the way may have it."""
    exact = (command.flags[name] for command in commands if name in command.flags)
    shortened = (
        place
        for command in commands
        if command.abbreviates and name.startswith("--")
        for whole, place in command.flags.items()
        if whole.startswith(name)
    )
    return next(exact, None) or next(shortened, None)
