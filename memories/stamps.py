"""Stamps: a new small file for each verification, so that branches merge without conflict."""

import posixpath
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from .fields import digest, read_day
from .identity import Identity, identity_of, reidentify
from .model import STAMPS, Memory, Plan, Problem, Stamp
from .parsing import parse_each, read_text

FORMAT = 1


class Filed(NamedTuple):
    identity: Identity
    stamp: Stamp
    # Orders the stamps of one day.
    number: int


def attach_stamps(
    snapshot: Snapshot, files: Iterable[str], memories: Sequence[Memory]
) -> tuple[list[Memory], list[Problem]]:
    filed, problems = _read(snapshot, files)
    owners = reidentify({file: entry.identity for file, entry in filed.items()}, memories)
    latest: dict[str, Stamp] = {}
    for file in sorted(owners, key=lambda file: _order(filed[file], owners[file])):
        latest[owners[file].id] = filed[file].stamp
    return [_stamped(m, latest[m.id]) if m.id in latest else m for m in memories], problems


def stamp_file(snapshot: Snapshot, memory: Memory, stamp: Stamp) -> Plan:
    """The new file, and the removal of this memory's stamps from after its day."""
    import json

    from .formats.sections import slug

    identity = identity_of(memory)
    filed = _read_all(snapshot)
    record = {
        "format": FORMAT,
        "day": stamp.day.isoformat(),
        "number": 1
        + max((f.number for f in filed.values() if f.stamp.day == stamp.day), default=0),
        "commit": stamp.commit,
        "wording": stamp.wording,
        "memory": identity._asdict(),
        "cited": dict(stamp.cited),
        "answered": sorted(set(stamp.answered)),
    }
    # Not by heading: stamps are committed, and CLAUDE.local.md is private.
    name = slug(posixpath.basename(memory.file) if memory.is_section else memory.key or memory.id)
    path = f"{STAMPS}{name[:40]}-{stamp.day}-{digest(record)[:8]}.json"
    later = [file for file, day in stamp_days(snapshot, memory).items() if day > stamp.day]
    return {**dict.fromkeys(later), path: json.dumps(record, indent=2).encode() + b"\n"}


def stamp_days(snapshot: Snapshot, memory: Memory) -> dict[str, date]:
    """The day of each of its stamp files."""
    place = identity_of(memory)[:2]
    return {file: f.stamp.day for file, f in _read_all(snapshot).items() if f.identity[:2] == place}


def _read_all(snapshot: Snapshot) -> dict[str, Filed]:
    return _read(snapshot, [path for path in snapshot.files if path.startswith(STAMPS)])[0]


def _order(filed: Filed, memory: Memory) -> tuple[object, ...]:
    return filed.stamp.day, filed.stamp.wording == memory.wording, filed.number


def _stamped(memory: Memory, stamp: Stamp) -> Memory:
    if memory.source == "doctrine":
        # doctrine's own commands verify and withdraw too, and leave no file of ours.
        if memory.stamp and memory.stamp.day > stamp.day:
            return memory
        if not memory.verified:
            stamp = stamp._replace(wording=None)
    return memory._replace(stamp=stamp)


def _read(snapshot: Snapshot, files: Iterable[str]) -> tuple[dict[str, Filed], list[Problem]]:
    inputs = {file: snapshot.files[file] for file in files if file.endswith(".json")}
    return parse_each(snapshot, inputs, lambda file: _parse(read_text(snapshot, file)))


def _parse(text: str) -> Filed:
    import json

    try:
        record = json.loads(text)
        if record["format"] != FORMAT:
            raise MemvetError(f"it has format {record['format']}; upgrade memvet to read it")
        stamp = Stamp(
            read_day("day", record["day"]),
            str(record["commit"]) if record["commit"] else None,
            str(record["wording"]) if record["wording"] else None,
            tuple((key, str(value)) for key, value in record["cited"].items()),
            tuple(map(str, record["answered"])),
        )
        identity = Identity(*(str(record["memory"][name]) for name in Identity._fields))
        return Filed(identity, stamp, int(record["number"]))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        raise MemvetError(f"it is not a stamp ({e}); delete it and verify again") from e
