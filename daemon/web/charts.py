"""The geometry of the chart over time, which a template draws as SVG."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

_WIDTH, _HEIGHT = 420, 150
_GRID_LINES = 4


class Point(NamedTuple):
    x: float
    y: float
    day: date
    value: int


class Timeline(NamedTuple):
    series: dict[str, list[Point]]
    # Each grid line's height and value.
    grid: list[tuple[float, int]]
    first: date
    last: date
    width: int = _WIDTH
    height: int = _HEIGHT


def timeline(days: Sequence[date], series: Mapping[str, Sequence[int]]) -> Timeline:
    """`days` ascend, and each series has a value for each. A lone day stands at the right."""
    step = _round_step(max(value for values in series.values() for value in values))
    span = max((days[-1] - days[0]).days, 1)

    def height(value: int) -> float:
        return round(_HEIGHT * (1 - value / (step * _GRID_LINES)), 1)

    def point(day: date, value: int) -> Point:
        return Point(
            round(_WIDTH * (1 - (days[-1] - day).days / span), 1), height(value), day, value
        )

    points = {name: list(map(point, days, values)) for name, values in series.items()}
    grid = [(height(line * step), line * step) for line in range(_GRID_LINES + 1)]
    return Timeline(points, grid, days[0], days[-1])


def _round_step(highest: int) -> int:
    least = max(math.ceil(highest / _GRID_LINES), 1)
    magnitude = 10 ** (len(str(least)) - 1)
    return math.ceil(least / magnitude) * magnitude
