"""The files in which a command's runner would look for a script."""

import posixpath
import re
from fnmatch import fnmatchcase

from ...codebase.code import Code, shared
from ...codebase.manifests.index import is_sample, manifests
from ...codebase.manifests.scripts import Removal, file_names, offer, removal
from ...codebase.manifests.timeline import Kind
from ...codebase.snapshot import ancestors
from ..case import Case
from ..reading.commands import Command
from .invocations import Invocation

# These may be reached in ways that only running the runner would show.
_FRAGMENTS = {"make": r"\.(?:mk|make)$|(?:^|/)Makefile\.[^/]+$", "just": r"\.just$"}


def script_files(case: Case, command: Command, invocation: Invocation) -> list[str]:
    """Every file, present or gone, that some fair reading of the command leads to."""
    if invocation.packages:
        return _selected(case.code, invocation.packages)
    folders = [
        posixpath.normpath(posixpath.join(start, entered, invocation.folder))
        for start in case.folders
        for entered in (*command.folders, "")
    ]
    if invocation.kind != "make":
        folders += [above for folder in folders for above in ancestors(folder)]
    names = [invocation.file] if invocation.file else file_names(invocation.kind)
    paths = (posixpath.normpath(posixpath.join(f, name)) for f in folders for name in names)
    return [path for path in dict.fromkeys(paths) if case.code.changes(path)]


@shared
def everywhere(code: Code, kind: Kind) -> dict[str, list[str]]:
    """Each name that the runner finds from some folder, with the files that offer it."""
    offering: dict[str, list[str]] = {}
    names = "|".join(map(re.escape, file_names(kind)))
    fragments = code.matching(_FRAGMENTS[kind]) if kind in _FRAGMENTS else []
    for path in (*code.matching(rf"(?:^|/)(?:{names})$"), *fragments):
        foreign = is_sample(path) or "node_modules/" in path
        for name in () if foreign else offer(code, kind, path).scripts:
            offering.setdefault(name, []).append(path)
    return offering


def latest_removal(code: Code, kind: Kind, paths: list[str], name: str) -> Removal | None:
    removals = (removal(code, kind, path, name) for path in paths)
    return max(filter(None, removals), key=lambda r: r.change.position, default=None)


def runs_elsewhere(case: Case, command: Command) -> bool:
    """Whether a `cd` has led to a folder that this repository never had."""
    places = [posixpath.join(start, f) for start in case.folders for f in command.folders]
    inside = (posixpath.normpath(place) for place in places)
    code = case.code
    return bool(places) and not any(p == "." or code.exists(p) or code.deletion(p) for p in inside)


def _selected(code: Code, selectors: tuple[str, ...]) -> list[str]:
    patterns = [selector.strip(".^{}/") for selector in selectors]
    return [
        path
        for path, manifest in manifests(code).items()
        if manifest.runner == "npm"
        for name in (manifest.name or "", posixpath.dirname(path))
        if any(fnmatchcase(name, p) or fnmatchcase(name, f"*/{p}") for p in patterns)
    ]
