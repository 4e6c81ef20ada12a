"""What a runner finds in one file and in those that it includes, now and earlier."""

import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..code import Code, shared
from ..history import Change, last_by
from . import formats
from .model import Include, Manifest, Script
from .timeline import Entries, Kind, renames

_PARSERS: dict[Kind, Callable[[str, bytes], Manifest | None]] = {
    "make": formats.parse_makefile,
    "just": formats.parse_justfile,
    "task": formats.parse_taskfile,
    "poe": formats.parse_poe_tasks,
}
_MAX_FILES = 200
_SETTINGS_FILE = re.compile(r"(?:^|/)[^/]*\benv\b[^/]*$|\.d$")


class Offer(NamedTuple):
    """The names that can be run, each with the file that defines it."""

    scripts: dict[str, tuple[str, Script]]
    # Every file that was looked for.
    files: tuple[str, ...]

    def may_have(self, name: str) -> bool:
        patterns = (pattern for pattern in self.scripts if "*" in pattern)
        return name in self.scripts or any(fnmatchcase(name, pattern) for pattern in patterns)


class Removal(NamedTuple):
    # To the file that defined the script, or else to the one that included it.
    change: Change
    line: int | None
    successor: str | None


def file_names(kind: Kind) -> tuple[str, ...]:
    """The files in which a runner, or an installer of programs, looks."""
    runners: dict[Kind, tuple[str, ...]] = {**formats.RUNNER_FILES}
    return runners.get(kind, ("pyproject.toml", "setup.cfg", "package.json", "Cargo.toml"))


@shared
def offer(code: Code, kind: Kind, path: str) -> Offer:
    return _Reading(code, kind, code.now).read(path)


@shared
def removal(code: Code, kind: Kind, path: str, name: str) -> Removal | None:
    """The latest change after which `path` no longer offered `name`."""
    position = code.now
    present = offer(code, kind, path)
    if name in present.scripts:
        return None
    files = present.files
    while changes := _latest_changes(code, files, position):
        position = changes[0].position - 1
        # Without includes, a script is offered only by a file that spells it out.
        if kind == "npm" and not any(_had(code, change, name) for change in changes):
            continue
        before = _Reading(code, kind, position).read(path)
        if name in before.scripts:
            after = _Reading(code, kind, position + 1).read(path)
            file, script = before.scripts[name]
            own = next((change for change in changes if change.path == file), None)
            successor = renames(_entries(kind, before), _entries(kind, after)).get((kind, name))
            successor = successor if successor in present.scripts else None
            return Removal(own or changes[0], script.line if own else None, successor)
        files = before.files
    return None


def _had(code: Code, change: Change, name: str) -> bool:
    key = re.compile(rf'"{re.escape(name)}"\s*:')
    return bool(change.old and key.search(code.text(change.path, change.old)))


def _latest_changes(code: Code, files: tuple[str, ...], position: int) -> list[Change]:
    changes = [c for file in files if (c := last_by(code.changes(file), position))]
    latest = max((change.position for change in changes), default=0)
    return [change for change in changes if change.position == latest]


def _entries(kind: Kind, offered: Offer) -> Entries:
    return {(kind, name): script for name, (_, script) in offered.scripts.items()}


class _Reading:
    """Whatever cannot be read might define anything, and so adds a `*`."""

    def __init__(self, code: Code, kind: Kind, position: int) -> None:
        self._code = code
        self._kind: Kind = kind
        self._position = position
        self._scripts: dict[str, tuple[str, Script]] = {}
        self._files: dict[str, None] = {}
        self._read: set[tuple[str, str]] = set()

    def read(self, path: str) -> Offer:
        self._add(path, "", posixpath.dirname(path))
        return Offer(self._scripts, (*self._files,))

    def _add(self, path: str, prefix: str, top: str) -> None:
        target = self._code.follow(path)
        blob = self._blob(target) if target else None
        if (target and not blob) or (path, prefix) in self._read:
            return
        self._read.add((path, prefix))
        parse = _PARSERS.get(self._kind, formats.parse_manifest)
        manifest = self._code.fact(target, blob, parse) if target and blob else None
        if not target or not manifest or len(self._read) > _MAX_FILES:
            self._add_unknown(path, prefix)
        elif self._kind == "program":
            self._scripts |= {program.name: (target, program) for program in manifest.programs}
        else:
            self._add_scripts(target, prefix, manifest)
            self._add_includes(path, prefix, top, manifest)

    def _add_scripts(self, target: str, prefix: str, manifest: Manifest) -> None:
        for script in manifest.scripts:
            self._scripts.setdefault(prefix + script.name, (target, script))
            if self._kind == "task" and prefix and script.name == "default":
                self._scripts.setdefault(prefix[:-1], (target, script))

    def _add_includes(self, path: str, prefix: str, top: str, manifest: Manifest) -> None:
        # make resolves an include from where it runs, the others from the including file.
        base = top if self._kind == "make" else posixpath.dirname(path)
        for include in manifest.includes:
            found = self._find(include, base)
            for other in found:
                self._add(other, prefix + include.prefix, top)
            if not found and not _is_harmless(include):
                self._add_unknown(path, prefix + include.prefix)

    def _find(self, include: Include, base: str) -> list[str]:
        for written in include.paths:
            if written.startswith("*/") and "*" not in written[2:]:
                # A computed folder is most often one of the repository's own.
                return self._matching(f"(?:.*/)?{re.escape(written[2:])}")
            path = posixpath.normpath(posixpath.join(base, written))
            start, *rest = path.split("*")
            if len(rest) == 1 and rest[0]:
                return self._matching(f"{re.escape(start)}[^/]*{re.escape(rest[0])}")
            if self._blob(path):
                return [path]
        return []

    def _matching(self, pattern: str) -> list[str]:
        gone = [change.path for change in self._code.gone_matching(f"^{pattern}$")]
        paths = [*self._code.matching(f"^{pattern}$"), *gone]
        return [path for path in paths[:_MAX_FILES] if self._blob(path)]

    def _blob(self, path: str) -> str | None:
        self._files[path] = None
        if self._position == self._code.now:
            return self._code.blob(path)
        return self._code.blob_at(path, self._position)

    def _add_unknown(self, path: str, prefix: str) -> None:
        self._scripts[f"{prefix}*"] = (path, Script("*", 1))


def _is_harmless(missing: Include) -> bool:
    """A developer's own settings, as opposed to rules that a build fetches or generates."""
    path = missing.paths[0]
    fetched = "*" in path or (path.count("/") > 1 and "local" not in path)
    return bool(_SETTINGS_FILE.search(path)) or (missing.optional and not fetched)
