"""Serena's memories: their names, and the patterns that hide or protect them."""

import posixpath
import re
from typing import Any, cast

from ...codebase.errors import MemvetError
from ...codebase.snapshot import Snapshot
from ..fields import as_list
from ..model import Problem
from ..parsing import parse_each, read_text
from .locations import Location

_MAX_REPEATS = 4


def apply_serena_settings(snapshot: Snapshot, found: dict[str, Location]) -> list[Problem]:
    projects = {
        file: posixpath.join(location.folder, ".serena/project.yml")
        for file, location in found.items()
        if location.kind == "serena"
    }
    present = {p: snapshot.files[p] for p in projects.values() if p in snapshot.files}
    patterns, problems = parse_each(snapshot, present, lambda p: _patterns(read_text(snapshot, p)))
    for file, project in projects.items():
        name = file.rpartition(".serena/memories/")[2].removesuffix(".md")
        ignored, read_only = (
            any(re.fullmatch(pattern, name) for pattern in group)
            for group in patterns.get(project, ((), ()))
        )
        found[file] = found[file]._replace(
            key=name, writable=not read_only, fields={"status": "archived"} if ignored else {}
        )
    return problems


def _patterns(text: str) -> tuple[list[str], list[str]]:
    from .front_matter import read_front_matter

    lines = [line for line in text.split("\n") if line.strip()[:1] != "#" and line != "---"]
    settings = read_front_matter(["---", *lines, "---"])
    return (
        _checked(settings.get("ignored_memory_patterns")),
        _checked(settings.get("read_only_memory_patterns")),
    )


def _checked(value: Any) -> list[str]:
    patterns = as_list(cast(object, value))
    for pattern in patterns:
        # Matching has no time limit, and nested repeats can take for ever.
        if re.search(r"\)[*+{]", pattern) or len(re.findall("[*+{]", pattern)) > _MAX_REPEATS:
            raise MemvetError(f"the pattern {pattern!r} repeats too much to be matched safely")
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise MemvetError(f"the pattern {pattern!r} is not valid: {error}") from error
    return patterns
