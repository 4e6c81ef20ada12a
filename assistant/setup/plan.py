"""The files that `memvet init` would change, with their new bytes."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...codebase.errors import MemvetError
from ...codebase.snapshot import Snapshot, ancestors, as_text
from ...memories.formats.locations import decision_records
from ...memories.model import Problem
from ...memories.rewriting import rewrite
from ...memories.settings import SETTINGS_FILE, Settings
from ...memories.writer import content_of
from .editors import EDITORS
from .toml import parse, table_at


class Setup(NamedTuple):
    # It also has the files that git ignores, as editors' settings often are.
    snapshot: Snapshot
    files: dict[str, bytes]
    # Files that are left as they are, and why.
    problems: list[Problem]


def plan_setup(
    snapshot: Snapshot, settings: Settings, editors: Sequence[str], memvet: Sequence[str]
) -> Setup:
    additions: dict[str, Callable[[str], str]] = {
        name: partial(addition, memvet)
        for editor in editors
        for name, addition in EDITORS[editor].items()
    }
    if not settings.decision_records and decision_records(snapshot):
        additions[settings.file or SETTINGS_FILE] = _watch_decision_records
    setup = Setup(snapshot, {}, [])
    for name, addition in additions.items():
        try:
            path = _real_path(snapshot, name)
            old = setup.files.get(path) or content_of(snapshot, path) or b""
            if (text := addition(as_text(old))) != as_text(old):
                setup.files[path] = rewrite(old, text)
        except MemvetError as error:
            setup.problems.append(Problem(name, str(error)))
    return setup


def _real_path(snapshot: Snapshot, name: str) -> str:
    root = snapshot.repository.root
    path = os.path.relpath(os.path.realpath(os.path.join(root, name)), root)
    if path.partition("/")[0] in ("..", ".git"):
        raise MemvetError("it links out of the repository")
    if os.path.isdir(os.path.join(root, path)):
        raise MemvetError("it is a folder")
    for folder in ancestors(path):
        if os.path.isfile(os.path.join(root, folder)):
            raise MemvetError(f"{folder} is a file, where a folder is needed")
    snapshot.add_from_disk(path)
    return path


def _watch_decision_records(text: str) -> str:
    document = parse(text)
    table = table_at(document, "tool", "memvet")
    table = document if table is None else table
    # An explicit `false` is somebody's answer to this very proposal.
    if all(key.lower().replace("_", "-") != "decision-records" for key in table):
        table["decision-records"] = True
    return document.as_string()
