"""Numbers with units, as people write them and as code does."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..reading.statement import Mention, Statement

_SECONDS = {
    "ms": 0.001,
    "millisecond": 0.001,
    "s": 1,
    "sec": 1,
    "second": 1,
    "m": 60,
    "min": 60,
    "minute": 60,
    "h": 3600,
    "hr": 3600,
    "hour": 3600,
    "d": 86400,
    "day": 86400,
}
_SIZES = {"kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3}
_UNITS = "|".join(sorted([*_SECONDS, *_SIZES, "k"], key=len, reverse=True))
_STATED = re.compile(
    r"(?<![\w.#§/,-])(?<![a-z]\.[a-z]{2}:)(?<!\w\+)"
    r"(\d{1,3}(?:,\d{3}){1,4}|\d[\d_]{0,14}(?:\.\d{1,6})?)"
    rf"(?:[ -]?(?:({_UNITS})s?\b|(%))|(?![\w]|[.,-]\d))",
    re.IGNORECASE,
)
_FACTOR = r"\d[\d_]{0,18}+(?:\.\d++)?+(?:[uif](?:8|16|32|64|size)|[lLfF])?+"
_WRITTEN = re.compile(rf"(?<![\w.]){_FACTOR}(?:\s*+(?:\*|<<)\s*+{_FACTOR})*+(?!\w|\.\d)")
_CODE_UNIT = re.compile(r"(?<![a-z])(milli|ms\b|sec|minute|mins|hour|day)", re.IGNORECASE)
_CODE_SECONDS = {
    "milli": 0.001,
    "ms": 0.001,
    "sec": 1,
    "minute": 60,
    "mins": 60,
    "hour": 3600,
    "day": 86400,
}


class Quantity(NamedTuple):
    # The digits alone.
    mention: Mention
    number: float
    unit: str

    def scales(self, line: str = "") -> tuple[float, ...]:
        """What the number may be multiplied by where that line of code has it."""
        if self.unit in _SECONDS:
            seconds = _SECONDS[self.unit]
            if units := _CODE_UNIT.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", line)):
                return (seconds / _CODE_SECONDS[units[-1].lower()],)
            return (seconds, seconds * 1000) if line else (1, seconds, seconds * 1000)
        if self.unit in _SIZES:
            in_bytes = (1024 ** _SIZES[self.unit], 1000 ** _SIZES[self.unit])
            return (1, *in_bytes) if not line or self.unit in line.lower() else in_bytes
        return {"k": (1000, 1024), "%": (1, 0.01)}.get(self.unit, (1,))

    def scale_to(self, value: float, line: str) -> float | None:
        """The scale at which `value`, on that line of code, is this quantity."""
        return next((s for s in self.scales(line) if math.isclose(self.number * s, value)), None)

    def spellings(self) -> set[str]:
        """One of these is on any line of code that has this quantity."""
        values = [self.number * scale for scale in self.scales()]
        values += [1024] if self.unit in _SIZES else []
        whole = {f"{int(value):_}" for value in values if value == int(value)}
        return whole | {spell(value) for value in values}

    def restated(self, number: float) -> str:
        """Another number, grouped as this one is."""
        mark = next((mark for mark in ",_" if mark in self.mention.text), "")
        return f"{round(number):{mark}}" if mark and number == round(number) else spell(number)


def quantities(statement: Statement) -> Iterator[Quantity]:
    for match in _STATED.finditer(statement.text):
        # Blanked text is a link's destination or a comment.
        if statement.prose[match.start()] != " ":
            number = float(re.sub(r"[,_]", "", match[1]))
            unit = (match[2] or match[3] or "").lower()
            yield Quantity(statement.span(*match.span(1)), number, unit)


def values_on(line: str) -> list[float]:
    """The numbers on a line of code, with products such as `10 * 1024` worked out."""
    return [_evaluate(match[0]) for match in _WRITTEN.finditer(line)]


def without_values(line: str) -> str:
    return " ".join(_WRITTEN.sub("#", line).split())


def spell(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _evaluate(expression: str) -> float:
    value = 1.0
    for operator, digits in re.findall(r"(^|\*|<<)\s*([\d_.]+)", expression)[:8]:
        number = float(digits.replace("_", ""))
        value *= 2 ** min(number, 64) if operator == "<<" else number
    return value
