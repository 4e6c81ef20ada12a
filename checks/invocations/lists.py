"""Lists of subcommands: "Commands: run, list, stop" and `tool db dump|load|sync`."""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.programs.index import interface
from ...codebase.programs.linking import Command, Interface, children
from ...codebase.programs.names import parsers
from ..case import Case
from ..shapes.lists import listings
from .claims import Invocation, Word

_ABOUT_COMMANDS = re.compile(r"(?<!slash )\b(?:(?:sub-?)?commands|verbs)\b|\w\|\w", re.IGNORECASE)
_MAX_DEPTH = 3


def listed_invocations(case: Case) -> Iterator[Invocation]:
    """One for each item of a list in which most items are subcommands of one command."""
    for listing in case.once(listings):
        items = listing.items
        if len(items) < 3 or not _ABOUT_COMMANDS.search(listing.lead.text):
            continue
        if found := _command_with(case.code, tuple(sorted({item.text for item in items}))):
            program, route = found
            for item in items:
                words = tuple(Word(item, name) for name in (*route, item.text))
                yield Invocation(program, words, "listed")


@shared
def _command_with(code: Code, names: tuple[str, ...]) -> tuple[str, tuple[str, ...]] | None:
    """The program, and the words that lead to the command, that has most of these subcommands."""
    declared = interface(code)
    groups = [
        (len(group.subcommands.keys() & names), program, route)
        for program, roots in sorted(parsers(code, declared).items(), reverse=True)
        for root in roots
        for route, group in _groups(declared, root)
    ]
    count, program, route = max(groups, key=lambda group: group[0], default=(0, "", ()))
    return (program, route) if count * 3 >= len(names) * 2 else None


def _groups(declared: Interface, root: Command) -> list[tuple[tuple[str, ...], Command]]:
    """The root and the commands below it, each after the words that lead to it."""
    found: list[tuple[tuple[str, ...], Command]] = [((), root)]
    for route, command in found:
        if len(route) < _MAX_DEPTH:
            found += [((*route, n), below) for n, below in children(declared.commands, command)]
    return found
