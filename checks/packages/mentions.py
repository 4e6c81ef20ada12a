"""Where a memory names a package, in code or in plain prose."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...codebase.manifests.names import fold
from ..case import Case
from ..reading.statement import Mention, Statement

_WORD = re.compile(r"@?[A-Za-z0-9](?:[\w./-]*[A-Za-z0-9])?", re.ASCII)
_SPAN = re.compile(r"(@?[\w.-]++(?:[/:][\w.-]++)*+)(?:\[.*\])?(?: ?[@=~^<>].*)?", re.ASCII)
_IMPORT = re.compile(
    r"""(?:\bfrom|\bimport|\brequire)[ (]++["'](@[\w.-]++/[\w.-]++|[\w-][\w.-]*+)["'/]"""
    r"""|^\s*+(?:from|import|use) (\w++)(?=[.:]| import | as |$)"""
)
_LAUNCHERS = {"npx", "bunx", "uvx", "run", "exec", "-m"}
_MAX_WORDS = 3


class Naming(NamedTuple):
    mention: Mention
    folded: str


def namings(case: Case) -> list[Naming]:
    """Every stretch that could be a package's name; of those that overlap, the longest first."""
    found = [m for statement in case.statements for m in _in_statement(statement)]
    for words, _ in case.commands:
        if len(words) > 1:
            launched = [b for a, b in pairwise(words[:4]) if a.text in _LAUNCHERS]
            found += [word._replace(form="span") for word in (words[0], *launched)]
    return [Naming(mention, fold(mention.text)) for mention in found]


def named_among(case: Case, names: Container[str], others: Container[str] = ()) -> Iterator[Naming]:
    """The namings of `names`, but for parts of a longer name, which may be one of `others`."""
    last: Mention | None = None
    for naming in case.once(namings):
        mention = naming.mention
        if last and last.statement is mention.statement and last.start <= mention.start < last.end:
            continue
        if naming.folded in names:
            yield naming
        if naming.folded in names or naming.folded in others:
            last = mention


def _in_statement(statement: Statement) -> Iterator[Mention]:
    if statement.kind == "code":
        if match := _IMPORT.search(statement.text):
            yield statement.span(*match.span(match.lastindex or 0), "span")
        if statement.language != "tree":
            return
    for span in statement.mentions:
        if span.form == "span" and (match := _SPAN.fullmatch(span.text)):
            yield span.part(*match.span(1))
    prose = statement.prose
    words = [match.span() for match in _WORD.finditer(prose)]
    for index, (start, _) in enumerate(words):
        for _, end in reversed(words[index : index + _MAX_WORDS]):
            phrase = prose[start:end].split(" ")
            titled = all(word[:1].isupper() and word.isalnum() for word in phrase)
            if (len(phrase) == 1 or titled) and "/" not in prose[start - 1 : start] + prose[end:][
                :1
            ]:
                yield statement.span(start, end)
