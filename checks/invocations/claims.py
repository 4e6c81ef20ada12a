"""Which commands start the project's own programs, and with which words."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from ...codebase.programs.names import has_parser, parser_names
from ..case import Case
from ..reading.statement import Mention, Statement

_RUNNER = re.compile(
    r"(?:(?:uv|poetry|pipenv|pdm|hatch|rye|go|bun|deno) run|(?:pnpm|npm|yarn) exec"
    r"|npx|bunx|uvx|python[\d.]*|node|tsx|ts-node|bun)(?: |$)"
)
_WORD = re.compile(r"\[?(-{0,2}[A-Za-z0-9?][\w:.-]*)(?:=.*|\]|,)?", re.DOTALL)
_START = re.compile(r"[\w.~$/{}-]+")


class Word(NamedTuple):
    """A word after the program's name. `name` is empty for quoted text, paths and placeholders."""

    mention: Mention
    name: str
    # As in `--level=3`.
    has_value: bool = False


class Invocation(NamedTuple):
    # A key of `parsers`.
    program: str
    words: tuple[Word, ...]
    # "guessed": the program's name does not stand before the words. "listed": nor does it, but
    # the last word is in a list of that program's subcommands.
    source: Literal["written", "guessed", "listed"] = "written"

    @property
    def typed(self) -> tuple[str, ...]:
        """The words as `steps_at` takes them."""
        return tuple(word.name + "=" * word.has_value for word in self.words)


def invocations(case: Case) -> list[Invocation]:
    found: list[Invocation] = []
    nameless: list[Sequence[Mention]] = []
    last: tuple[Statement, Invocation] | None = None
    for words, folders in case.commands:
        statement = words[0].statement
        if words[0].text.startswith("--"):
            if last and last[0] in (statement, statement.previous, statement.parent):
                found.append(_continued(last[1], words))
        elif invocation := _started(case, words, folders):
            found.append(invocation)
            last = statement, invocation
        elif len(words) > 1:
            last = None
            nameless += [words] if statement.kind != "code" else []
    return found + _guessed(case, nameless, {invocation.program for invocation in found})


def _started(case: Case, words: Sequence[Mention], folders: Sequence[str]) -> Invocation | None:
    if not _START.fullmatch(words[0].text) or len(words) == 1:
        return None
    bases = [posixpath.join(base, folder) for base in case.folders for folder in (*folders, "")]
    for program, arguments in _programs(words, bases):
        if arguments and has_parser(case.code, program):
            return Invocation(program, _words(arguments))
    return None


def _guessed(case: Case, commands: list[Sequence[Mention]], used: set[str]) -> list[Invocation]:
    """A memory that has named a program, and a command scope, may leave the name out."""
    found: list[Invocation] = []
    for words in commands:
        names = parser_names(case.code) if words[0].statement.kind == "declaration" else used
        found += [Invocation(n, _words(words), "guessed") for n in sorted(names) if n[0] != "."]
    return found


def _continued(command: Invocation, flags: Sequence[Mention]) -> Invocation:
    """Flags in a span of their own go with the command just before them."""
    route = takewhile(lambda word: word.name and word.name[0] != "-", command.words)
    return Invocation(command.program, (*route, *_words(flags)[:1]), "guessed")


def _programs(
    words: Sequence[Mention], bases: list[str]
) -> Iterator[tuple[str, Sequence[Mention]]]:
    """What the command might start, each with its arguments."""
    texts = [word.text for word in words]
    if texts[:2] == ["cargo", "run"] and "--" in texts:
        end = texts.index("--")
        chosen = [b for a, b in pairwise(texts[:end]) if a in ("--bin", "-p", "--example")]
        yield from ((name, words[end + 1 :]) for name in chosen[-1:] or _places(["."], bases))
        return
    start = 0
    while runner := _RUNNER.match(" ".join(texts[start : start + 2])):
        start += len(runner[0].split())
    paths = texts[start : start + 1]
    if paths == ["-m"] and texts[start + 1 :]:
        start += 1
        module = texts[start].replace(".", "/")
        paths = [f"{top}{module}{end}.py" for top in ("", "src/") for end in ("", "/__main__")]
    is_path = start > 0 or "/" in texts[0]
    places = _places(paths, bases) if is_path else []
    for name in (*places, *map(posixpath.basename, texts[start : start + 1])):
        yield name, words[start + 1 :]


def _places(paths: list[str], bases: list[str]) -> list[str]:
    places = (posixpath.normpath(posixpath.join(base, path)) for base in bases for path in paths)
    return [f"./{place}".removesuffix("/.") for place in places]


def _words(mentions: Sequence[Mention]) -> tuple[Word, ...]:
    words: list[Word] = []
    for mention in mentions:
        if mention.text in ("--", ">", ">>", "<", "→", "->", "-", "—"):
            break
        if plain := _WORD.fullmatch(mention.text):
            words.append(Word(mention.part(*plain.span(1)), plain[1], "=" in mention.text))
        else:
            words.append(Word(mention, ""))
    return tuple(words)
