"""The lines of manifests that decide the version of a tool or dependency."""

import posixpath
from bisect import bisect_left
from typing import NamedTuple

from ...codebase.code import Code, shared
from ...codebase.history import Change
from ...codebase.manifests import locks
from ...codebase.manifests.index import is_sample, manifests, read_manifest
from ...codebase.manifests.model import Manifest, Requirement
from ...codebase.manifests.names import fold, nicknames, spellings
from ...codebase.manifests.versions import Bounds, Version, as_written, bounds
from ...codebase.snapshot import ancestors


class Source(NamedTuple):
    path: str
    requirement: Requirement
    bounds: list[Bounds]
    # A language, package manager or image, as opposed to a library.
    tool: bool = False

    def names(self, version: Version) -> bool:
        return any(alternative.names(version) for alternative in self.bounds)

    def allows(self, version: Version) -> bool:
        return any(alternative.allows(version) for alternative in self.bounds)


@shared
def sources_by_name(code: Code) -> dict[str, list[Source]]:
    """A tool takes a name from a library, and a library from those that it only resembles."""
    ranks: list[dict[str, list[Source]]] = [{}, {}, {}]
    for path, manifest in manifests(code).items():
        for source in () if is_sample(path) else _sources(path, manifest):
            name = source.requirement.name
            called = [(), (), {fold(name)}] if source.tool else [nicknames(name), spellings(name)]
            for rank, names in zip(ranks, called, strict=False):
                for folded in names:
                    rank.setdefault(folded, []).append(source)
    return ranks[0] | ranks[1] | ranks[2]


def resolved(code: Code, source: Source) -> list[Source]:
    """What the lock files and catalogs beside and above a manifest make of its requirement."""
    if source.tool:
        return []
    folders = ["", *ancestors(source.path)]
    names = (*locks.PATTERNS, "pnpm-workspace.yaml", "package.json", "go.mod")
    paths = [posixpath.join(folder, name) for folder in folders for name in names]
    name = fold(source.requirement.name)
    return [
        Source(path, requirement, bounds(requirement.spec))
        for path in paths
        if (manifest := read_manifest(code, path, code.blob(path)))
        for requirement in manifest.resolved
        if fold(requirement.name) == name
    ]


def departure(code: Code, source: Source, version: Version, since: int) -> Change | None:
    """The last change, after `since`, by which the source stopped naming `version`."""
    name, digits = fold(source.requirement.name), as_written(version[:2]).encode()
    for change in reversed(code.versions(source.path)):
        if change.position <= since:
            break
        # Most versions of a file can be passed over without parsing them.
        if not change.old or digits not in code.content(change.path, change.old):
            continue
        if _names_in(read_manifest(code, change.path, change.old), name, version):
            return change
    return None


def lock_departure(code: Code, source: Source, version: Version, since: int) -> Change | None:
    """As `departure`, if it named `version` at `since`. Lock files are too long to read all."""
    name = fold(source.requirement.name)
    changes = [c for c in code.changes(source.path) if c.position > since]

    def named_before(change: Change) -> bool:
        return _names_in(read_manifest(code, change.path, change.old), name, version)

    if not changes or not named_before(changes[0]):
        return None
    return changes[bisect_left(changes, True, key=lambda change: not named_before(change)) - 1]


def _names_in(manifest: Manifest | None, name: str, version: Version) -> bool:
    listed = (*manifest.tools, *manifest.dependencies, *manifest.resolved) if manifest else ()
    specs = [requirement.spec for requirement in listed if fold(requirement.name) == name]
    return any(alternative.names(version) for spec in specs for alternative in bounds(spec))


def _sources(path: str, manifest: Manifest) -> list[Source]:
    tools = [Source(path, r, bounds(r.spec), tool=True) for r in manifest.tools]
    libraries = [Source(path, r, bounds(r.spec)) for r in manifest.dependencies]
    return [*(tool for tool in tools if tool.bounds), *libraries]
