"""Which files each assistant reads as instructions."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...codebase.snapshot import Snapshot
from ..globs import covers, matches_any
from ..model import Fields, Problem
from ..settings import Settings
from .configured_names import configured_names

Kind = Literal[
    "always", "gemini", "claude", "cursor", "copilot", "windsurf", "cline", "kiro",
    "serena", "notes", "plans", "decision", "imported",
]  # fmt: skip


class Location(NamedTuple):
    """How a file comes to be read."""

    kind: Kind
    # The folder that holds its CLAUDE.md or `.cursor/`.
    folder: str
    # What its place, its importer and the settings say of it.
    fields: Fields
    key: str | None = None
    writable: bool = True


# The first that fits decides.
_PLACES: dict[Kind, str] = {
    "claude": r"\.claude/rules/.+\.md",
    "cursor": r"\.cursor/rules/(?!imported/).+\.mdc",
    "copilot": r"\.github/instructions/.+\.instructions\.md",
    "windsurf": r"\.(?:windsurf|devin)/rules/.+\.md",
    "cline": r"\.clinerules(?:/.+\.(?:md|txt))?",
    "kiro": r"\.kiro/steering/.+\.md",
    "serena": r"\.serena/memories/.+\.md",
    "plans": r"memory-bank/(?:activeContext|progress)\.md",
    "notes": r"memory-bank/[^/]+\.md|\.claude/agent-memory/.+\.md",
    "always": r"(?:\.claude/)?(?:CLAUDE|AGENTS)\.md|CLAUDE\.local\.md|AGENTS\.override\.md"
    r"|\.github/copilot-instructions\.md|\.cursorrules|\.windsurfrules",
    "gemini": r"GEMINI\.md",
}
_PLACE = re.compile(
    rf"(?P<folder>(?:.*?/)??)(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _PLACES.items())})",
    re.DOTALL,
)
# Each place has a name that starts with one of these, which is far quicker to look for.
_MARKS = (
    *(".claude", ".cursor", ".github", ".windsurf", ".devin", ".clinerules", ".kiro", ".serena"),
    *("memory-bank", "CLAUDE.", "AGENTS.", "GEMINI.md"),
)
# A whole document can have been committed as a link's target.
_MAX_SHOWN = 120
_FOREIGN = re.compile(
    r"(?:^|/)(?:node_modules|vendors?|third_party|testdata|(?:__)?fixtures(?:__)?"
    r"|(?:[\w-]+[_-])?templates?|scaffolds?|(?:\.\w+|agents)/skills/[^/]+|\.claude/worktrees)/"
)
_DECISION = re.compile(
    r"(?:^|/)(?:adrs?|decisions|decision[-_]records|architecture[-_]decisions)/"
    r"(?:.*/)?(?:adr[-_]?)?\d{3,}[^/]*\.md$",
    re.IGNORECASE,
)
_TEXT_SUFFIXES = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt")
LOCAL_FILE = "CLAUDE.local.md"


def locate(snapshot: Snapshot, settings: Settings) -> tuple[dict[str, Location], list[Problem]]:
    """The files to read, with symlinks resolved. Of several names, the outermost decides."""
    found: dict[str, Location] = {}
    others, problems = configured_names(snapshot)
    problems = [problem for problem in problems if not matches_any(settings.exclude, problem.file)]
    for name, location in sorted(_named(snapshot, settings, others), key=_outermost_first):
        file = snapshot.follow(name)
        if matches_any(settings.exclude, name) or (file and matches_any(settings.exclude, file)):
            continue
        if file and file in snapshot.files:
            found.setdefault(file, location)
        elif file is None:
            cause = "it links out of the repository, or in a circle; mend it, or `exclude` it"
            problems.append(Problem(name, cause))
        elif not _is_folder_or_elsewhere(snapshot, file):
            cause = f"it links to {file[:_MAX_SHOWN]!r}, which is not in the repository"
            problems.append(Problem(name, cause))
    return found, problems


def decision_records(snapshot: Snapshot) -> list[str]:
    """The files that `decision-records = true` would read."""
    found = [path for path in snapshot.files if path.endswith(".md") and _DECISION.search(path)]
    return [path for path in found if not _FOREIGN.search(path)]


def is_named_by_assistants(path: str) -> bool:
    """Like CLAUDE.md, and unlike one file in a folder of rules."""
    place = _PLACE.fullmatch(path)
    return bool(place and (place["always"] or place["gemini"]))


def is_text(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _TEXT_SUFFIXES


def _is_folder_or_elsewhere(snapshot: Snapshot, path: str) -> bool:
    in_submodule = any(covers(submodule, path) for submodule in snapshot.submodules)
    return in_submodule or any(covers(path, file) for file in snapshot.files)


def _outermost_first(named: tuple[str, Location]) -> tuple[int, bool, str]:
    name, location = named
    return len(location.folder), location.kind != "always", name


def _named(
    snapshot: Snapshot, settings: Settings, others: set[str]
) -> Iterator[tuple[str, Location]]:
    placed: set[str] = set()
    for name in _candidates(snapshot):
        place = _PLACE.fullmatch(name)
        if place and not _FOREIGN.search(place["folder"]):
            placed.add(name)
            kind: Kind = next(kind for kind in _PLACES if place[kind])
            yield name, Location(kind, place["folder"].rstrip("/"), {})
    for name in snapshot.files if others else ():
        folder, _, base = name.rpartition("/")
        if base in others and name not in placed and not _FOREIGN.search(name):
            placed.add(name)
            yield name, Location("always", folder, {})
    for name in decision_records(snapshot) if settings.decision_records else ():
        placed.add(name)
        yield name, Location("decision", "", {})
    for name in snapshot.files if settings.include else ():
        if name not in placed and is_text(name) and matches_any(settings.include, name):
            yield name, Location("notes", "", {})


def _candidates(snapshot: Snapshot) -> list[str]:
    names = _marked(snapshot)
    if snapshot.on_disk:
        names |= _take_local_files(snapshot, names)
    for link in names & snapshot.links:
        folder = snapshot.follow(link)
        if folder and folder not in snapshot.files:
            inside = [path for path in snapshot.files if path.startswith(folder + "/")]
            names.update(link + path[len(folder) :] for path in inside)
    return sorted(names)


def _marked(snapshot: Snapshot) -> set[str]:
    listing = "\0".join(["", *snapshot.files, ""])
    names: set[str] = set()
    for mark in _MARKS:
        end = 0
        while (at := listing.find(mark, end)) >= 0:
            end = at + len(mark)
            if listing[at - 1] in "\0/":
                end = listing.index("\0", at)
                names.add(listing[listing.rindex("\0", 0, at) + 1 : end])
    return names


def _take_local_files(snapshot: Snapshot, names: set[str]) -> set[str]:
    """CLAUDE.local.md is meant to be ignored by git, so no listing has it."""
    folders = {"", *(n.rpartition("/")[0] for n in names if n.endswith(("CLAUDE.md", "AGENTS.md")))}
    local = {os.path.join(folder.removesuffix(".claude"), LOCAL_FILE) for folder in folders}
    for path in local - snapshot.files.keys() - snapshot.uncommitted.keys():
        snapshot.add_from_disk(path)
    return local & snapshot.files.keys()
