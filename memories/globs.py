"""Globs as rule files write them: `*` stays in one folder, `**` crosses folders, braces expand."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

# Claude Code's own budget for one rule.
_MAX_ALTERNATIVES = 1000
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[{]")


def matches(glob: str, path: str) -> bool:
    """Whether `glob` names `path` or a folder above it."""
    if covers(glob, path):
        return True
    if not path.startswith(_WILDCARD.split(glob, maxsplit=1)[0]):
        return False
    return any(_match(parts, path.split("/")) for parts in _alternatives(glob))


def matches_any(globs: Iterable[str], path: str) -> bool:
    return any(matches(glob, path) for glob in globs)


def covers(folder: str, path: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def _match(parts: list[str], names: list[str]) -> bool:
    # Every way to match advances at once, so no pattern can make this backtrack.
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and _fits(part, names[n])}
        if not reached:
            return False
    # `src/*` is the files in `src`, where `*/tests` is everything in those folders.
    return len(names) in reached or not _WILDCARD.search(parts[-1])


def _fits(part: str, name: str) -> bool:
    # Routers name folders like `[id]`.
    return part == name or (bool(_WILDCARD.search(part)) and fnmatchcase(name, part))


@lru_cache(maxsize=4096)
def _alternatives(glob: str) -> list[list[str]]:
    done: list[list[str]] = []
    pending = [glob]
    while pending and len(done) + len(pending) <= _MAX_ALTERNATIVES:
        pattern = pending.pop()
        if braces := _BRACES.search(pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            pending += [before + choice.strip() + after for choice in braces[1].split(",")]
        else:
            done.append(pattern.split("/"))
    return done
