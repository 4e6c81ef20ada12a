"""Where a memory names a package, in code or in plain prose."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...codebase.manifests.names import fold
from ..case import Case
from ..reading.statement import Mention, Statement

# A path is one word, so that none of its parts is taken for a package.
_WORD = re.compile(r"[@/]?[A-Za-z0-9](?:[\w./-]*[A-Za-z0-9/])?", re.ASCII)
_TITLE = re.compile(r"(\w++ [A-Z]\w*+)(?: [A-Z]\w*+)?", re.ASCII)
_SPAN = re.compile(r"(@?[\w.-]++(?:[/:][\w.-]++)*+)(?:\[.*\])?(?: ?[@=~^<>].*)?", re.ASCII)
_IMPORT = re.compile(
    r"""(?:\bfrom|\bimport|\brequire)[ (]++["'](@[\w.-]++/[\w.-]++|[\w-][\w.-]*+)["'/]"""
    r"""|^\s*+(?:from|import|use) (\w++)(?=[.:]| import | as |$)"""
)
_INTRODUCED = re.compile(r"\b(?:uses?|using|via|(?:built|\w+ed) (?:with|by|on))\s+$", re.IGNORECASE)
_LAUNCHERS = {"npx", "bunx", "uvx", "run", "exec", "-m"}


class Naming(NamedTuple):
    mention: Mention
    folded: str


def named_among(case: Case, names: Container[str], others: Container[str] = ()) -> Iterator[Naming]:
    """Where one of the folded `names` stands, unless inside a longer one of them or of `others`."""
    for statement in case.statements:
        yield from _in_statement(statement, names, others)
    for words, _ in case.commands:
        launched = [b for a, b in pairwise(words[:4]) if a.text in _LAUNCHERS]
        for word in (words[0], *launched) if len(words) > 1 else ():
            if (folded := fold(word.text)) in names:
                yield Naming(word._replace(form="span"), folded)


def is_put_to_use(mention: Mention) -> bool:
    """Whether the sentence treats a word as a tool: "uses black", "formatted with black"."""
    return bool(_INTRODUCED.search(mention.before))


def _in_statement(
    statement: Statement, names: Container[str], others: Container[str]
) -> Iterator[Naming]:
    for mention in _in_code(statement):
        if (folded := fold(mention.text)) in names:
            yield Naming(mention, folded)
    taken = 0
    for start, end in _phrases(statement):
        folded = fold(statement.prose[start:end])
        if start >= taken and (folded in names or folded in others):
            taken = end
            if folded in names:
                yield Naming(statement.span(start, end), folded)


def _in_code(statement: Statement) -> Iterator[Mention]:
    if statement.kind == "code" and (match := _IMPORT.search(statement.text)):
        yield statement.span(*match.span(match.lastindex or 0), "span")
    for span in statement.mentions:
        if span.form == "span" and (match := _SPAN.fullmatch(span.text)):
            yield span.part(*match.span(1))


def _phrases(statement: Statement) -> Iterator[tuple[int, int]]:
    """Each word, after the runs of capitalised words that start with it."""
    if statement.in_sample:
        return
    for word in _WORD.finditer(statement.prose):
        if run := word[0][0].isupper() and _TITLE.match(statement.prose, word.start()):
            yield run.span()
            yield run.span(1)
        yield word.span()
