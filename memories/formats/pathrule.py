"""A local Pathrule store: one SQLite database for each workspace."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from ...codebase.errors import MemvetError
from ..fields import digest, read_day, wording_of
from ..globs import covers
from ..model import Collection, Memory, Passage, Problem, Scope
from ..parsing import checked_text

_MEMORIES = """
    SELECT m.*, coalesce(n.relative_path, '/') AS path
    FROM memories AS m LEFT JOIN nodes AS n ON n.id = m.node_id
    WHERE m.workspace_id = ? ORDER BY m.created_at, m.id
"""


def read_pathrule(checkouts: Sequence[str]) -> Collection:
    """The memories of the innermost workspace that holds one of `checkouts`."""
    home = Path(os.environ.get("PATHRULE_HOME") or "~/.pathrule").expanduser().absolute()
    problems: list[Problem] = []
    found: list[tuple[str, Collection]] = []
    for file in sorted(home.glob("*/pathrule.db")):
        try:
            with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
                db.row_factory = sqlite3.Row
                found += _workspaces(db, str(file), checkouts)
        except (sqlite3.Error, IndexError) as error:
            problems.append(Problem(str(file), f"it is not a readable Pathrule store: {error}"))
    _, best = max(found, key=lambda pair: len(pair[0]), default=("", Collection(())))
    return Collection(best.memories, (*problems, *best.problems))


def _workspaces(
    db: sqlite3.Connection, file: str, checkouts: Sequence[str]
) -> Iterator[tuple[str, Collection]]:
    for workspace, written in db.execute("SELECT id, local_root_path FROM workspaces").fetchall():
        root = os.path.realpath(written) if written else None
        checkout = next((folder for folder in checkouts if root and covers(root, folder)), None)
        if root and checkout:
            yield root, _memories(db, file, workspace, os.path.relpath(checkout, root))


def _memories(db: sqlite3.Connection, file: str, workspace: str, inside: str) -> Collection:
    """`inside` is where the repository lies in the workspace."""
    related: dict[str, list[str]] = {}
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'memory_related_paths'").fetchone():
        for name, path in db.execute("SELECT memory_id, path FROM memory_related_paths"):
            related.setdefault(name, []).append(path)
    memories: list[Memory] = []
    problems: list[Problem] = []
    for row in db.execute(_MEMORIES, (workspace,)):
        places = [path.strip("/") or "." for path in (row["path"], *related.get(row["id"], ()))]
        paths = [
            "." if covers(place, inside) else os.path.relpath(place, inside)
            for place in places
            if covers(place, inside) or covers(inside, place)
        ]
        try:
            memories += [_memory(row, f"{file}#{row['id']}", paths)] if paths else []
        except MemvetError as error:
            problems.append(Problem(f"{file}#{row['id']}", str(error)))
    return Collection(tuple(memories), tuple(problems))


def _memory(row: sqlite3.Row, file: str, paths: list[str]) -> Memory:
    title, body = str(row["title"]), checked_text(str(row["content"] or "").encode())
    scope = Scope(tuple(dict.fromkeys(paths)))
    return Memory(
        id=f"pathrule:{row['id']}",
        source="pathrule",
        title=title,
        body=body,
        text=body,
        file=file,
        line=1,
        version=digest(title, body, scope),
        wording=wording_of(f"{title} {body}", scope),
        passages=(Passage(file, 1, body),),
        scope=scope,
        status="active" if row["status"] == "active" else "archived",
        author=row["created_by"],
        editor=row["last_edited_by"],
        origin="person" if row["source"] == "manual" else "assistant",
        # The time of the last edit is Pathrule's only clock.
        created=read_day("its date", row["last_edited_at"] or row["updated_at"]),
        writable=False,
    )
