"""Numbers that count something: "four states", "19 supported languages"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..reading.statement import CODE_MASK, Mention, Statement

_NUMBERS: Sequence[
    str
] = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()
_COUNT = re.compile(
    rf"(?<![\w.,~#<>≥≤/–-])(?P<number>[1-9]\d{{0,2}}|{'|'.join(_NUMBERS[2:])})"
    rf"(?=\s++(?P<words>(?:(?!of\b|and\b|or\b)(?:[a-z][\w-]*+|{CODE_MASK}++)\s++){{0,2}}?"
    r"[a-z]{2,}s)\b)",
    re.IGNORECASE,
)
# These make it a bound, an estimate or a part.
_INEXACT = re.compile(
    r"\b(?:over|about|around|roughly|nearly|least|most|than|(?:up|\d+) to|first|last|top"
    r"|other|next|these|those|of|new|add(?:s|ed)?|remaining|only|in)\s+(?:the\s+)?$",
    re.IGNORECASE,
)


class Count(NamedTuple):
    # From the number to the plural.
    mention: Mention
    number: int
    # Those after the number.
    words: tuple[str, ...]

    def respelled(self, number: int) -> str:
        """The phrase with another number, written as this one is."""
        written = self.mention.text.split()[0]
        new = str(number) if written.isdigit() or number >= len(_NUMBERS) else _NUMBERS[number]
        return (new.title() if written.istitle() else new) + self.mention.text[len(written) :]


def counts_in(statement: Statement) -> Iterator[Count]:
    for found in _COUNT.finditer(statement.prose):
        mention = statement.span(found.start(), found.end("words"))
        if not _INEXACT.search(mention.before[-30:]):
            written = found["number"].lower()
            number = int(written) if written.isdigit() else _NUMBERS.index(written)
            yield Count(mention, number, tuple(re.findall(r"\w+", mention.text)[1:]))


def singulars(plural: str) -> list[str]:
    """What the word might be the plural of."""
    word = plural.lower()
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
