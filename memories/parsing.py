"""Parsing many files at the cost of a few cache reads."""

import zlib
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from ..codebase.cache import code_version
from ..codebase.errors import MemvetError, Unreadable
from ..codebase.snapshot import Snapshot, as_text
from .fields import digest
from .keeping import Recent, same_cache
from .model import Problem

T = TypeVar("T")

MAX_MEMORY_BYTES = 1 << 20
# A read for each file would cost more than the rest of a warm check, and one read for all
# would have every edit parse everything again.
_BATCHES = 32
_KEPT = Recent[dict[str, Any]](8 * _BATCHES)


def parse_each(
    snapshot: Snapshot, inputs: Mapping[str, object], parse: Callable[[str], T]
) -> tuple[dict[str, T], list[Problem]]:
    """`parse` of each file, whose value in `inputs` says all that the result depends on."""
    batches: dict[int, list[str]] = {}
    for file in sorted(inputs):
        batches.setdefault(zlib.crc32(file.encode(errors="replace")) % _BATCHES, []).append(file)
    results: dict[str, T | Problem] = {}
    place = same_cache(snapshot) if batches else None
    for files in batches.values():
        contents = digest([(file, inputs[file]) for file in files])
        results |= _parse_batch(snapshot, place, files, contents, parse)
    problems = [result for result in results.values() if isinstance(result, Problem)]
    return {file: r for file, r in sorted(results.items()) if not isinstance(r, Problem)}, problems


def read_text(snapshot: Snapshot, file: str) -> str:
    if file in snapshot.links:
        raise MemvetError(f"{file} is a symlink; a store holds its own files")
    return checked_text(snapshot.read(file))


def checked_text(content: bytes) -> str:
    if len(content) > MAX_MEMORY_BYTES:
        raise MemvetError(f"it is larger than the limit of {MAX_MEMORY_BYTES >> 20} MiB; split it")
    if b"\0" in content:
        raise MemvetError("it is binary or UTF-16; save it as UTF-8 text")
    if b"\r" in content.strip() and b"\n" not in content.strip():
        raise MemvetError("its lines end in CR alone, which git takes for one line; use LF or CRLF")
    return as_text(content)


def _parse_batch(
    snapshot: Snapshot, place: Hashable, files: list[str], contents: str, parse: Callable[[str], T]
) -> dict[str, T | Problem]:
    cache = snapshot.repository.cache
    key = f"parsed:{code_version('memories')}:{parse.__qualname__}:{contents}"
    here = place, key
    if stored := _KEPT.get(here) or cache.get(key):
        return _KEPT.put(here, stored)
    results: dict[str, T | Problem] = {}
    lasting = True
    for file in files:
        try:
            results[file] = parse(file)
        except MemvetError as error:
            results[file] = Problem(file, str(error))
            # A later fetch may bring what is absent now.
            lasting = lasting and not isinstance(error, Unreadable)
    if lasting:
        cache.put(key, _KEPT.put(here, results))
    return results
