"""A memory as JSON, the same on the command line and over MCP."""

from datetime import date
from typing import Any

from .decay import Standing
from .model import Memory

_PLAIN = (
    *("id", "key", "title", "version", "source", "file", "line"),
    *("type", "lifespan", "trust", "severity", "weight", "status", "author", "editor", "origin"),
)


def memory_json(memory: Memory, standing: Standing, body: bool = False) -> dict[str, Any]:
    shown: dict[str, Any] = {name: getattr(memory, name) for name in _PLAIN}
    shown |= {
        "scope": {name: list(entries) for name, entries in memory.scope._asdict().items()},
        "relations": [relation._asdict() for relation in memory.relations],
        "anchor": memory.anchor,
        "created": _day(memory.created),
        "review_by": _day(memory.review_by),
        "last_verified": _day(memory.stamp.day if memory.stamp else None),
        "age": standing.age,
        "freshness": round(standing.freshness, 6),
        "overdue": standing.overdue,
        "expired": standing.expired,
        "verified": standing.verified,
    }
    return shown | ({"summary": memory.summary, "body": memory.body} if body else {})


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None
