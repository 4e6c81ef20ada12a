"""Globs as rule files write them: `*` stays in one folder, `**` crosses folders, braces expand.

Brackets are a set of characters, and also stand for themselves: routers name folders like `[id]`.
"""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache

# Claude Code's own budget for one rule.
_MAX_ALTERNATIVES = 1000
_MAX_EXPANDED_LENGTH = 1 << 15
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[{]")
_WITH_SETS, _AS_WRITTEN = r"(?s)\[[!^]?+\]?+[^\]]{0,99}\]|.", r"(?s)."
_ANY_FOLDERS = "(?:[^/]++/)*?"


def matches(glob: str, path: str) -> bool:
    """Whether `glob` names `path` or a folder above it."""
    if covers(glob, path):
        return True
    start, *wild = _WILDCARD.split(glob, maxsplit=1)
    compiled = _compiled(glob) if wild and f"{path}/".startswith(start) else None
    return bool(compiled and compiled.match(path))


def matches_any(globs: Iterable[str], path: str) -> bool:
    return any(matches(glob, path) for glob in globs)


def covers(folder: str, path: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def fixed_folder(glob: str) -> str:
    """The folder that all matches are below."""
    return _WILDCARD.split(glob, maxsplit=1)[0].rpartition("/")[0]


def as_regex(glob: str) -> str | None:
    """None if its braces expand too far. Its groups are atomic, so no glob can make it slow."""
    alternatives = _expanded(glob)
    return f"^(?:{'|'.join(map(_path_regex, alternatives))})" if alternatives else None


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> re.Pattern[str] | None:
    regex = as_regex(glob)
    return re.compile(regex) if regex else None


def _expanded(glob: str) -> list[str]:
    done: list[str] = []
    pending = [glob]
    most = min(_MAX_ALTERNATIVES, _MAX_EXPANDED_LENGTH // (len(glob) + 1))
    while pending:
        if len(done) + len(pending) > most:
            return []
        pattern = pending.pop()
        if braces := _BRACES.search(pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            pending += [before + choice.strip() + after for choice in braces[1].split(",")]
        else:
            done.append(pattern)
    return done


def _path_regex(glob: str) -> str:
    parts = glob.rstrip("/").split("/")
    runs = [""]
    for part in parts:
        if part == "**":
            runs.append("")
        else:
            runs[-1] += _name_regex(part)
    # `src/*` is the files in `src`, where `*/tests` is everything in those folders.
    ends_there = parts[-1] != "**" and ("*" in parts[-1] or "?" in parts[-1])
    return _spaced(runs, _ANY_FOLDERS) + (r"\Z" if ends_there else "")


def _name_regex(part: str) -> str:
    pieces = part.split("*")
    readings = (
        _spaced(["".join(map(_character_regex, re.findall(cut, p))) for p in pieces], "[^/]*?")
        for cut in (_WITH_SETS, _AS_WRITTEN)
    )
    return rf"(?!\Z)(?>(?:{'|'.join(dict.fromkeys(readings))})(?:/|\Z))"


def _character_regex(written: str) -> str:
    if len(written) == 1:
        return "[^/]" if written == "?" else re.escape(written)
    # fnmatch knows only `!` for "none of these", and ends what it makes with an anchor.
    return "(?!/)" + translate(re.sub(r"^\[\^", "[!", written))[:-2]


def _spaced(runs: list[str], gap: str) -> str:
    """The first place where a run fits is as good as any, so only the last one tries others."""
    first, *later = runs
    inner = "".join(f"(?>{gap}{run})" for run in later[:-1] if run)
    return first + inner + (gap + later[-1] if later else "")
