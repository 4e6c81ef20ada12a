"""Joins the declarations of many files into the commands that a user can type."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..languages import language_of
from .model import Declarations, Link, Piece, Refs, Role


class Place(NamedTuple):
    path: str
    line: int
    # The name first, then the aliases.
    names: tuple[str, ...]


class Command(NamedTuple):
    place: Place
    role: Role
    flags: dict[str, Place]
    # Indexes of `Interface.commands`.
    subcommands: dict[str, int]
    # How many of its flags and subcommands could not be read.
    unknowns: int
    abbreviates: bool


class Interface(NamedTuple):
    commands: tuple[Command, ...]
    # Those without a parent.
    tops: tuple[int, ...]
    # By language, all that could not be placed. It might belong to any command.
    loose: dict[str, Command]


def link(files: Mapping[str, Declarations]) -> Interface:
    return _Linker(files).interface()


def children(commands: Sequence[Command], parent: Command) -> list[tuple[str, Command]]:
    """Each subcommand once, by its first name."""
    names = {index: name for name, index in reversed(parent.subcommands.items())}
    return [(name, commands[index]) for index, name in names.items()]


class _Linker:
    def __init__(self, files: Mapping[str, Declarations]) -> None:
        self._pieces: list[tuple[str, Piece]] = []
        self._first: dict[str, int] = {}
        self._symbols: dict[str, dict[str, list[str]]] = {}
        for path, declared in files.items():
            self._first[path] = len(self._pieces)
            self._pieces += [(path, piece) for piece in declared.pieces]
            for name, refs in declared.symbols:
                self._symbols.setdefault(name, {}).setdefault(path, []).extend(refs)
        self._resolved: dict[tuple[str, str], list[int]] = {}
        self._nested: dict[int, list[tuple[int, tuple[str, ...]]]] = {}
        self._lent: dict[int, list[int]] = {}
        self._unknowns = [piece.unknowns + files[path].incomplete for path, piece in self._pieces]
        self._placed: set[int] = set()
        for path, declared in files.items():
            for each in declared.links:
                self._apply(path, each)

    def interface(self) -> Interface:
        pieces = self._pieces
        whole = [i for i, (_, piece) in enumerate(pieces) if piece.role != "part"]
        numbers = {index: number for number, index in enumerate(whole)}
        commands = tuple(self._command([index], numbers) for index in whole)
        unplaced = [index for index in range(len(pieces)) if index not in self._placed]
        by_language: dict[str, list[int]] = {}
        for index in unplaced:
            if pieces[index][1].role != "program":
                by_language.setdefault(language_of(pieces[index][0]) or "", []).append(index)
        loose = {name: self._loose(indexes, numbers) for name, indexes in by_language.items()}
        return Interface(commands, tuple(numbers[i] for i in unplaced if i in numbers), loose)

    def _loose(self, indexes: list[int], numbers: dict[int, int]) -> Command:
        loose = self._command([index for index in indexes if index not in numbers], numbers)
        for index in indexes:
            if index in numbers:
                loose.subcommands.update(
                    dict.fromkeys(self._pieces[index][1].names, numbers[index])
                )
        return loose

    def _command(self, indexes: list[int], numbers: dict[int, int]) -> Command:
        """The first piece's command, with all that is lent to any of them."""
        flags: dict[str, Place] = {}
        subcommands: dict[str, int] = {}
        reached, seen = list(indexes), set(indexes)
        for index in reached:
            path, piece = self._pieces[index]
            for flag in piece.flags:
                flags |= dict.fromkeys(flag.names, Place(path, flag.line, flag.names))
            for child, names in self._nested.get(index, ()):
                subcommands |= dict.fromkeys(names, numbers[child])
            reached += [lent for lent in self._lent.get(index, ()) if lent not in seen]
            seen.update(self._lent.get(index, ()))
        unknowns = sum(self._unknowns[index] for index in seen) + ("*" in subcommands)
        path, piece = self._pieces[indexes[0]] if indexes else ("", Piece("part", 0))
        place = Place(path, piece.line, piece.names)
        return Command(place, piece.role, flags, subcommands, unknowns, piece.abbreviates)

    def _apply(self, path: str, link: Link) -> None:
        parents, children = self._resolve(path, link.parent), self._resolve(path, link.child)
        if link.how == "nests":
            children = [child for child in children if self._pieces[child][1].role != "part"]
        for parent in parents:
            self._unknowns[parent] += not children and link.how != "passes"
            for child in children:
                names = link.names or self._pieces[child][1].names
                if link.how == "nests" and names:
                    self._nested.setdefault(parent, []).append((child, names))
                else:
                    self._lent.setdefault(parent, []).append(child)
                if child != parent:
                    self._placed.add(child)

    def _resolve(self, path: str, refs: Refs) -> list[int]:
        found: list[int] = []
        for ref in refs:
            if (path, ref) not in self._resolved:
                self._resolved[path, ref] = self._follow(path, ref)
            found += self._resolved[path, ref]
        return list(dict.fromkeys(found))

    def _follow(self, start: str, first: str) -> list[int]:
        found: list[int] = []
        pending, seen = [(start, first)], {(start, first)}
        for path, ref in pending:
            if ref.startswith("#"):
                found.append(self._first[path] + int(ref[1:]))
                continue
            qualifier, _, name = ref.rpartition(".")
            defined = self._symbols.get(name, {})
            for source in _nearest(path, qualifier, list(defined)):
                steps = {(source, target): None for target in defined[source]}
                pending += [step for step in steps if step not in seen]
                seen.update(steps)
        return found


def _nearest(path: str, qualifier: str, sources: list[str]) -> list[str]:
    """Of the files that define a name, those that `path` is likely to mean by it."""
    sources = [source for source in sources if language_of(source) == language_of(path)]
    named = [s for s in sources if qualifier in posixpath.splitext(s)[0].split("/")[-2:]]
    own = [path] if path in sources else []
    beside = [s for s in sources if posixpath.dirname(s) == posixpath.dirname(path)]
    # Each command may have its own package called `add` or `list` below it.
    below = [source for source in named if source.startswith(f"{posixpath.dirname(path)}/")]
    return below or named or own or beside or sources
