"""The versioned JSON files in which dismissals and the baseline are kept."""

import json
from typing import Any

from ..codebase.errors import Unreadable
from ..codebase.snapshot import Snapshot

_VERSION = 1


def record_bytes(fields: dict[str, Any]) -> bytes:
    text = json.dumps({"version": _VERSION, **fields}, indent=2, ensure_ascii=False)
    # A file name that is not UTF-8 holds surrogates, which this spells as JSON does.
    return f"{text}\n".encode(errors="backslashreplace")


def read_record(snapshot: Snapshot, path: str) -> dict[str, Any]:
    """Raises `Unreadable`."""
    try:
        record: Any = json.loads(snapshot.text(path))
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not JSON ({error})") from error
    match record:
        case {"version": version} if version == _VERSION:
            return dict[str, Any](record)
        case {"version": version}:
            raise Unreadable(f"its format is version {version}, and this memvet reads {_VERSION}")
        case _:
            raise Unreadable('it has no "version"')
