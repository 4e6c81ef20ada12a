"""The versions that a requirement allows, in the operators that all ecosystems share."""

import re
from typing import NamedTuple

Version = tuple[int, ...]

_CLAUSE = re.compile(r"(?<![\w.-])(~[>=]|[<>=!]=?=?|[~^])?\s?v?(\d{1,9}(?:\.\d{1,9}){0,3})(?!\d)")
_NOT_A_VERSION = re.compile(r"[:/$#{]|^(?:nightly|stable|beta)")
_MAX_LENGTH = 200


class Bounds(NamedTuple):
    # As many parts as were written: a pin of (3, 11) allows 3.11.4.
    low: Version
    # The first version that is not allowed. None for a floor.
    high: Version | None
    pinned: bool = False

    def names(self, stated: Version) -> bool:
        """Whether the requirement is written with that version, as far as both go."""
        return self.low[: len(stated)] == stated[: len(self.low)]

    def allows(self, stated: Version) -> bool:
        return self.names(stated) or (self.low < stated and not (self.high and stated >= self.high))


def as_version(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def as_written(version: Version) -> str:
    return ".".join(map(str, version))


def bounds(spec: str) -> list[Bounds]:
    """One for each alternative. Empty where no lowest version is written."""
    if len(spec) > _MAX_LENGTH or _NOT_A_VERSION.search(spec):
        return []
    return [found for part in spec.split("|") if (found := _alternative(part))]


def _alternative(spec: str) -> Bounds | None:
    clauses = [(operator, as_version(number)) for operator, number in _CLAUSE.findall(spec)]
    lows = [clause for clause in clauses if not clause[0].startswith(("<", "!"))]
    if not lows:
        return None
    operator, low = lows[0]
    if len(lows) == 2 and not operator:
        # "1.2 - 1.4", or Maven's "[1.2,1.4]".
        return Bounds(low, _after(lows[1][1]))
    if operator.startswith(">"):
        highs = [_after(v) if "=" in op else v for op, v in clauses if op.startswith("<")]
        return Bounds(low, min(highs, default=None))
    if operator == "^":
        zeros = next((index for index, part in enumerate(low) if part), len(low))
        return Bounds(low, _after(low[: zeros + 1]))
    if operator.startswith("~"):
        return Bounds(low, _after(low[:2] if operator == "~" else low[:-1] or low))
    return Bounds(low, _after(low), pinned=True)


def _after(version: Version) -> Version:
    return (*version[:-1], version[-1] + 1)
