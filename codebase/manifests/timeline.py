"""When each name came to a manifest and left it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..code import Code, lasting, shared
from ..history import Change
from ..words import surplus
from .formats import MANIFEST_PATH, is_lock
from .index import read_manifest
from .model import Manifest, Runner, Script

Kind = Literal["dependency", "package", "program"] | Runner

_WORD = re.compile(rb"[A-Za-z][\w-]*")
_COMMENT = re.compile(rb"#.*|(?<!\S)//.*")
_XML_COMMENT = re.compile(rb"<!--(?s:.*?)(?:-->|\Z)")


class Tenure(NamedTuple):
    """One unbroken stay of a name in one manifest."""

    kind: Kind
    name: str
    path: str
    # Its line when last seen.
    line: int
    # Where it came; a stay older than the stretch that was asked for starts before it.
    start: int
    # What took it away. None while it lasts, or while the file cannot be parsed.
    end: Change | None = None
    successor: str | None = None


Entries = dict[tuple[Kind, str], Script]


def reach(code: Code, position: int) -> int:
    """`position`, rounded down a little so that memories of a similar age share their answers."""
    step = max(1 << (code.now - position).bit_length() >> 2, 64)
    return position - position % step


@shared
def tenures(code: Code, since: int) -> dict[str, list[Tenure]]:
    """By name, every stay that had not ended before `since`."""
    gone = [c.path for c in code.gone_matching(MANIFEST_PATH) if c.position >= since]
    by_name: dict[str, list[Tenure]] = {}
    for path in (*code.matching(MANIFEST_PATH), *gone):
        for tenure in () if is_lock(path) else _follow(code, code.changes(path), since):
            by_name.setdefault(tenure.name, []).append(tenure)
    return by_name


def _follow(code: Code, changes: list[Change], since: int) -> Iterator[Tenure]:
    if not changes:
        return
    first = max((i for i, change in enumerate(changes) if change.position < since), default=0)
    held: Entries = {}
    starts: dict[tuple[Kind, str], int] = {}
    for change, growth in _turning_points(code, changes[first:]):
        manifest = read_manifest(code, change.path, change.new) if change.new else Manifest()
        if manifest is None:
            continue
        entries = _entries(manifest)
        successors = renames(held, entries) if change.new else _moved(code, change, held)
        for key in sorted(held.keys() - entries.keys()):
            start = starts.pop(key)
            yield Tenure(*key, change.path, held[key].line, start, change, successors.get(key))
        for key in entries.keys() - held.keys():
            words = _WORD.findall(key[1].encode(errors="replace"))
            came = (growth.get(word, change.position) for word in words)
            starts[key] = max(came, default=change.position)
        held = entries
    for key, entry in held.items():
        yield Tenure(*key, changes[-1].path, entry.line, starts[key])


def _turning_points(code: Code, changes: list[Change]) -> Iterator[tuple[Change, dict[bytes, int]]]:
    """The versions worth parsing: the first, the last, and those on either side of a loss.

    Each comes with the position at which a word first grew more frequent since the one before.
    """
    growth: dict[bytes, int] = {}
    gained, after_loss = _shift(code, changes[0]._replace(old=None))[0], True
    for change, following in zip(changes, [*changes[1:], None], strict=True):
        growth = dict.fromkeys(gained, change.position) | growth
        gained, before_loss = _shift(code, following) if following else ([], True)
        if after_loss or before_loss:
            yield change, growth
            growth = {}
        after_loss = before_loss


@lasting
def _shift(code: Code, change: Change) -> tuple[list[bytes], bool]:
    """The words that it made more frequent, and whether it made any less so."""
    old, new = (code.content(change.path, blob) if blob else b"" for blob in change[2:])
    had, has = (Counter(_XML_COMMENT.sub(b"", content).split(b"\n")) for content in (old, new))
    before, after = (
        Counter(_WORD.findall(_COMMENT.sub(b"", b"\n".join(lines))))
        for lines in (surplus(had, has), surplus(has, had))
    )
    return [*(after - before)], not before <= after


def _moved(code: Code, deletion: Change, held: Entries) -> dict[tuple[Kind, str], str]:
    """A package often changes its folder along with its name."""
    if not any(kind == "package" for kind, _ in held):
        return {}
    ending = deletion.path.split("/")[-2:]
    added = (change.path for change in code.changes_at(deletion.position) if not change.old)
    target = next((p for p in added if p.split("/")[-2:] == ending), None) or code.renamed(deletion)
    if not target or not re.match(MANIFEST_PATH, target):
        return {}
    manifest = read_manifest(code, target, code.blob_at(target, deletion.position))
    return renames(held, _entries(manifest)) if manifest else {}


def _entries(manifest: Manifest) -> Entries:
    """Dependencies share one recipe, so that a swap of one for one reads as a rename."""
    entries: Entries = {
        ("dependency", d.name): Script(d.name, d.line, "dependency") for d in manifest.dependencies
    }
    entries |= {("program", program.name): program for program in manifest.programs}
    if manifest.runner:
        entries |= {(manifest.runner, script.name): script for script in manifest.scripts}
    if manifest.name:
        entries["package", manifest.name] = Script(manifest.name, manifest.name_line, "package")
    return entries


def renames(before: Entries, after: Entries) -> dict[tuple[Kind, str], str]:
    """The new name wherever one entry left and one came with the same recipe."""
    came: dict[tuple[Kind, str], list[str]] = {}
    left: dict[tuple[Kind, str], list[str]] = {}
    for group, entries, others in ((came, after, before), (left, before, after)):
        for key in entries.keys() - others.keys():
            group.setdefault((key[0], entries[key].recipe), []).append(key[1])
    return {
        (kind, names[0]): came[kind, recipe][0]
        for (kind, recipe), names in left.items()
        if recipe and len(names) == len(came.get((kind, recipe), ())) == 1
    }
