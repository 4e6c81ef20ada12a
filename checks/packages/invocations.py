"""The script, target or program that a command asks a runner for."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...codebase.manifests.timeline import Kind
from ..reading.statement import Mention


class Invocation(NamedTuple):
    kind: Kind
    name: Mention
    # From the runner's own options.
    folder: str = ""
    file: str = ""
    # Workspace selectors; `*` is all of them.
    packages: tuple[str, ...] = ()
    # Whether the runner would also take a dependency's binary, or a command of its own.
    or_binary: bool = False


class _Syntax(NamedTuple):
    """A runner's options that take a value."""

    folder: str = ""
    file: str = ""
    package: str = ""
    other: str = ""
    # With these, the words that follow are not names of this repository's scripts.
    foreign: str = ""


class _Arguments(NamedTuple):
    words: list[Mention]
    folder: str
    file: str
    packages: tuple[str, ...]


_SYNTAX = {
    "npm": _Syntax("--prefix -C", "", "-w --workspace", "--loglevel", "--if-present -g"),
    "pnpm": _Syntax("-C --dir", "", "-F --filter", "--reporter --loglevel", "--if-present -g"),
    "yarn": _Syntax("--cwd"),
    "bun": _Syntax("--cwd", "", "-F --filter", "--env-file", "--if-present -e"),
    "make": _Syntax("-C --directory", "-f --file --makefile", "", "-I -o -W"),
    "just": _Syntax("", "-f --justfile", "", "-d --working-directory", "-g --set -c --evaluate"),
    "task": _Syntax("-d --dir", "-t --taskfile", "", "-o --output -C", "-g --global"),
    "poe": _Syntax("-C --directory --root", "", "", "-e --executor"),
    "composer": _Syntax("-d --working-dir"),
    "cargo": _Syntax(),
}
_ENVIRONMENTS = _Syntax(
    "--directory --project -C",
    other="--package --extra --group --only-group --python -p --env-file",
    foreign="-m --module --with --script",
)
_BUILT_IN = frozenset(
    """add approve-builds audit bin cache ci config create dedupe deploy dlx doctor env exec fetch
    global help i import info init install licenses link list login ls outdated pack patch pkg pm
    prune publish rebuild remove rm root self-update server set setup store un uninstall unlink up
    update upgrade version view why workspaces x
    archive browse bump check-platform-reqs clear-cache depends diagnose dump-autoload fund require
    search show status suggests validate""".split()
)
_EVERY_PACKAGE = {"-r", "--recursive", "--workspaces", "-ws"}
_NAME = re.compile(r"[A-Za-z_][\w:.-]*+(?<![:.-])", re.ASCII)


def invocations(words: Sequence[Mention]) -> Iterator[Invocation]:
    if words[0].text in ("uv", "poetry", "pdm", "pipenv", "rye"):
        found = _in_environment(words)
    else:
        found = _by_runner(words)
    return (invocation for invocation in found if _NAME.fullmatch(invocation.name.text))


def _in_environment(words: Sequence[Mention]) -> Iterator[Invocation]:
    arguments = _read(words[1:], _ENVIRONMENTS, count=2)
    if arguments and len(arguments.words) == 2 and arguments.words[0].text == "run":
        name = arguments.words[1]
        for invocation in _by_runner(words[words.index(name) :]):
            yield invocation._replace(folder=invocation.folder or arguments.folder)


def _by_runner(words: Sequence[Mention]) -> Iterator[Invocation]:
    runner = words[0].text
    if runner not in _SYNTAX:
        yield Invocation("program", words[0], or_binary=True)
    elif runner == "cargo":
        names = [b for a, b in pairwise(words) if a.text == "--bin"]
        yield from (Invocation("program", name, or_binary=True) for name in names[:1])
    elif arguments := _read(words[1:], _SYNTAX[runner], count=_own_words(runner, words)):
        names, folder, file, _ = arguments
        if runner in ("make", "task"):
            yield from (Invocation(runner, name, folder, file) for name in names)
        elif runner in ("just", "poe"):
            yield from (Invocation(runner, name, folder, file) for name in names[:1])
        elif names:
            yield from _package_script(runner, arguments)


def _own_words(runner: str, words: Sequence[Mention]) -> int:
    """After this many words, options are the script's and no longer the runner's."""
    if runner in ("npm", "make", "task"):
        return 20
    texts = {word.text for word in words}
    return 1 + bool(texts & {"run", "run-script"}) + 2 * ("workspace" in texts)


def _package_script(runner: str, arguments: _Arguments) -> Iterator[Invocation]:
    names, folder, _, packages = arguments
    kind = "composer" if runner == "composer" else "npm"
    if runner == "yarn" and names[0].text == "workspace" and len(names) > 2:
        names, packages = names[2:], (names[1].text,)
    verb = names[0].text
    if verb in ("run", "run-script"):
        or_binary = runner in ("yarn", "bun")
        yield from (Invocation(kind, n, folder, "", packages, or_binary) for n in names[1:2])
    elif runner == "npm":
        if verb in ("test", "start"):
            yield Invocation(kind, names[0], folder, "", packages, or_binary=True)
    elif verb not in _BUILT_IN and not (runner == "bun" and verb in ("test", "build")):
        yield Invocation(kind, names[0], folder, "", packages, or_binary=True)


def _read(words: Sequence[Mention], syntax: _Syntax, count: int) -> _Arguments | None:
    """The first `count` words that are no options. None if they cannot be told from values."""
    names: list[Mention] = []
    values: dict[str, list[str]] = {role: [] for role in _Syntax._fields}
    roles = {o: role for role, options in syntax._asdict().items() for o in options.split()}
    remaining = iter(words)
    for word in remaining:
        option, equals, value = word.text.partition("=")
        if option == "--" or len(names) == count or option.lstrip("012").startswith((">", "<")):
            break
        if role := roles.get(option):
            values[role].append((value if equals else next(remaining, word).text).strip("'\""))
        elif option in _EVERY_PACKAGE:
            values["package"].append("*")
        elif not equals and not option.startswith("-"):
            names.append(word)
    folder, file = ("".join(values[role][-1:]) for role in ("folder", "file"))
    return None if values["foreign"] else _Arguments(names, folder, file, (*values["package"],))
