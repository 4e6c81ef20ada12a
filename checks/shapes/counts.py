"""Numbers that count something: "four states", "19 supported languages"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..reading.statement import CODE_MASK, Mention, Statement

_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()
_COUNT = re.compile(
    rf"(?<![\w.,~#<>≥≤/–-])(?P<number>[1-9]\d{{0,2}}|{'|'.join(_NUMBERS[2:])})"
    rf"(?=\s++(?P<words>(?:(?!of\b|and\b|or\b)(?:[a-z][\w-]*+|{CODE_MASK}++)\s++){{0,2}}?"
    r"[a-z]{2,}s)\b)",
    re.IGNORECASE,
)
# These make it a bound, an estimate or a part.
_INEXACT = re.compile(
    r"\b(?:over|about|around|roughly|nearly|least|most|than|to|first|last|top|other|next|these"
    r"|those|of|new|add(?:s|ed)?|remaining|only|in)\s+(?:the\s+)?$",
    re.IGNORECASE,
)


class Count(NamedTuple):
    mention: Mention
    number: int
    # The words after it, up to the plural.
    words: tuple[str, ...]

    def respelled(self, number: int) -> str:
        """Another number, written as this one is."""
        if self.mention.text.isdigit() or number >= len(_NUMBERS):
            return str(number)
        return _NUMBERS[number].title() if self.mention.text.istitle() else _NUMBERS[number]


def counts_in(statement: Statement) -> Iterator[Count]:
    for found in _COUNT.finditer(statement.prose):
        mention, written = statement.span(*found.span("number")), found["number"].lower()
        if not _INEXACT.search(mention.before[-30:]):
            number = int(written) if written.isdigit() else _NUMBERS.index(written)
            words = re.findall(r"\w+", statement.text[slice(*found.span("words"))])
            yield Count(mention, number, tuple(words))


def singulars(plural: str) -> list[str]:
    """What the word might be the plural of."""
    word = plural.lower()
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
