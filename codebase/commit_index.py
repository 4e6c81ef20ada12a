"""First-parent history in the cache: what each commit changed, and which words it removed.

Rows depend on a commit alone, so branches share them and a rewrite invalidates none.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from .cache import code_version
from .filetypes import is_test, is_traced
from .git import FIRST_PARENT_LOG, blob_or_none
from .losses import Edit, read_losses, scopes
from .words import WORD_TABLE, word_query

if TYPE_CHECKING:
    from .repository import Repository

_SCHEMA = (
    "CREATE TABLE commits (n INTEGER PRIMARY KEY, id TEXT UNIQUE, parent INTEGER,"
    " position INTEGER, time INTEGER, author TEXT, subject TEXT, worded INTEGER DEFAULT 0)",
    "CREATE TABLE changes (n INTEGER PRIMARY KEY, made_in INTEGER, path BLOB, old TEXT, new TEXT,"
    " numbers BLOB)",
    "CREATE INDEX changes_by_path ON changes (path)",
    "CREATE INDEX changes_by_commit ON changes (made_in)",
    "CREATE INDEX deletions ON changes (made_in) WHERE new IS NULL",
    f"CREATE VIRTUAL TABLE removed USING {WORD_TABLE}",
)
_RECENT_COMMITS = 100
_COMMITS_PER_PIECE = 400
_PIECES_AHEAD = 12

T = TypeVar("T")
R = TypeVar("R")
ChangeRow = tuple[int, bytes, str | None, str | None]


class CommitIndex:
    """Commits are known by row number; `chain` lists those that lead to `tip`, oldest first."""

    def __init__(self, repository: "Repository", tip: str) -> None:
        self._repository = repository
        self._git = repository.git
        self._cache = repository.cache
        self._prepare_tables()
        if not self._row_of(tip):
            self._add_commits(tip)
        self.chain: list[int] = [
            n
            for (n,) in self.select(
                "WITH RECURSIVE up(n, parent) AS (SELECT n, parent FROM commits WHERE id = ?"
                " UNION ALL SELECT c.n, c.parent FROM commits c JOIN up ON c.n = up.parent)"
                " SELECT n FROM up",
                tip,
            )
        ][::-1]
        self.positions = {n: position for position, n in enumerate(self.chain)}
        self._worded_from = len(self.chain)

    def select(self, query: str, *values: object) -> list[Any]:
        return self._cache.db.execute(query, values).fetchall()

    def changes(self, condition: str, *values: object) -> list[ChangeRow]:
        """(position, path, old blob, new blob) of the chain's changes that meet `condition`."""
        query = f"SELECT made_in, path, old, new FROM changes WHERE {condition}"
        rows = self.select(query, *values)
        at = self.positions
        return sorted((at[n], path, old, new) for n, path, old, new in rows if n in at)

    def removals(self, text: str, since: int) -> list[tuple[ChangeRow, bytes]]:
        """Changes from position `since` on whose removed lines have the words of `text`.

        Each comes with those of its removed lines that hold a number.
        """
        self.add_words(since)
        rows = self.select(
            "SELECT made_in, path, old, new, numbers FROM changes"
            " WHERE n IN (SELECT rowid FROM removed WHERE removed MATCH ?)",
            word_query(text),
        )
        return sorted(
            ((position, path, old, new), numbers or b"")
            for n, path, old, new, numbers in rows
            if (position := self.positions.get(n, -1)) >= max(since, 0)
        )

    def _prepare_tables(self) -> None:
        """Start again when other code filled the tables, or a shallow clone was deepened."""
        sources = ("codebase/commit_index.py", "codebase/filetypes.py", "codebase/losses.py")
        version = zlib.crc32((code_version(*sources) + self._repository.boundary).encode()) >> 1
        if self.select("PRAGMA user_version")[0][0] == version:
            return
        with self._cache.transaction() as db:
            if self.select("PRAGMA user_version")[0][0] != version:
                for table in ("commits", "changes", "removed"):
                    db.execute(f"DROP TABLE IF EXISTS {table}")
                for statement in (*_SCHEMA, f"PRAGMA user_version = {version}"):
                    db.execute(statement)

    def _row_of(self, commit: str) -> tuple[int, int] | None:
        rows = self.select("SELECT n, position FROM commits WHERE id = ?", commit)
        return rows[0] if rows else None

    def _add_commits(self, tip: str) -> None:
        unknown, base = self._unknown_commits(tip)
        ids = [base, *unknown]
        spans = [
            _span(ids[start], ids[min(start + _COMMITS_PER_PIECE, len(unknown))])
            for start in range(0, len(unknown), _COMMITS_PER_PIECE)
        ]
        parent = self._row_of(base) if base else None
        for output in self._in_parallel("reading history", self._raw_log, spans):
            with self._cache.transaction() as db:
                for header, changes in _parse_raw_log(output):
                    parent = self._row_of(header[0]) or _insert(db, parent, header, changes)

    def _unknown_commits(self, tip: str) -> tuple[list[str], str | None]:
        """The commits to add, oldest first, and the known one that they follow."""
        listed: list[str] = []
        for limit in (_RECENT_COMMITS, -1):
            listed = self._git.line("rev-list", "--first-parent", f"-n{limit}", tip, "--").split()
            for count, commit in enumerate(listed):
                if self._row_of(commit):
                    return listed[:count][::-1], commit
            if len(listed) < limit:
                break
        return listed[::-1], None

    def _raw_log(self, span: str) -> bytes:
        header = "--format=%H%x00%at%x00%an%x00%s"
        options = ("--reverse", "--raw", "-z", "--no-abbrev", "--ignore-submodules=none")
        return self._git.run(*FIRST_PARENT_LOG, *options, header, span, "--")

    def add_words(self, since: int, meanwhile: Callable[[], object] = lambda: None) -> None:
        """`meanwhile` is other work for this thread, to be done while git reads."""
        if (since := max(since, 1)) >= self._worded_from:
            meanwhile()
            return
        wanted = set(self.chain[since : self._worded_from])
        rows = self.select("SELECT n, id FROM commits WHERE NOT worded")
        waiting = sorted(row for row in rows if row[0] in wanted)
        size = _COMMITS_PER_PIECE // 2
        pieces = [dict(waiting[start : start + size]) for start in range(0, len(waiting), size)]
        edits = [self._code_edits(piece) for piece in pieces]
        read = partial(read_losses, self._git)
        losses = self._in_parallel("reading past code", read, edits, meanwhile)
        for piece, edited, lost in zip(pieces, edits, losses, strict=True):
            with self._cache.transaction() as db:
                # Another run may have got here first.
                claim = "UPDATE commits SET worded = 1 WHERE n = ? AND NOT worded"
                ours = {commit for n, commit in piece.items() if db.execute(claim, (n,)).rowcount}
                found = [(e.row, lost[e.row]) for e in edited if e.commit in ours and e.row in lost]
                words = [(row, loss.words) for row, loss in found]
                db.executemany("INSERT INTO removed (rowid, words) VALUES (?, ?)", words)
                numbers = [(loss.numbers, row) for row, loss in found if loss.numbers]
                db.executemany("UPDATE changes SET numbers = ? WHERE n = ?", numbers)
        self._worded_from = since

    def _code_edits(self, commits: dict[int, str]) -> list[Edit]:
        rows = self.select(
            "SELECT n, made_in, path, old, new FROM changes"
            f" WHERE made_in IN ({','.join(map(str, commits))}) AND old IS NOT NULL"
        )
        paths = {row[2] for row in rows}
        traced = {path for path in paths if is_traced(os.fsdecode(path))}
        tests = {path for path in traced if is_test(os.fsdecode(path))}
        scope = scopes(tests, paths - tests) | scopes(traced - tests, paths - (traced - tests))
        return [
            Edit(n, commits[at], path, scope[path], path in tests, old, new)
            for n, at, path, old, new in rows
            if path in traced
        ]

    def _in_parallel(
        self,
        step: str,
        read: Callable[[T], R],
        spans: Sequence[T],
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Iterator[R]:
        """`read` of each span, in order, with a few git processes at work ahead."""
        if len(spans) <= 1:
            meanwhile()
            yield from map(read, spans)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            ahead = [pool.submit(read, span) for span in spans[:_PIECES_AHEAD]]
            meanwhile()
            for done in range(len(spans)):
                self._repository.progress(step, done, len(spans))
                ahead += [pool.submit(read, span) for span in spans[done + _PIECES_AHEAD :][:1]]
                yield ahead.pop(0).result()
        self._repository.progress(step, len(spans), len(spans))


_Changed = list[tuple[bytes, str | None, str | None]]


def _span(after: str | None, last: str | None) -> str:
    return f"{after}..{last}" if after else f"{last}"


def _parse_raw_log(output: bytes) -> list[tuple[list[str], _Changed]]:
    commits: list[tuple[list[str], _Changed]] = []
    fields = iter(output.split(b"\0")[:-1])
    for field in fields:
        if field.lstrip(b"\n").startswith(b":"):
            _, _, old, new, _ = field.split()
            commits[-1][1].append((next(fields), blob_or_none(old), blob_or_none(new)))
        else:
            header = (field.strip(), next(fields), next(fields), next(fields))
            commits.append(([part.decode(errors="replace") for part in header], []))
    return commits


def _insert(
    db: sqlite3.Connection, parent: tuple[int, int] | None, header: list[str], changes: _Changed
) -> tuple[int, int]:
    commit, time, author, subject = header
    parent_row, position = (parent[0], parent[1] + 1) if parent else (None, 0)
    row = db.execute(
        "INSERT INTO commits (id, parent, position, time, author, subject) VALUES (?,?,?,?,?,?)",
        (commit, parent_row, position, int(time or 0), author, subject[:200]),
    ).lastrowid
    assert row
    db.executemany(f"INSERT INTO changes VALUES (NULL, {row}, ?, ?, ?, NULL)", changes)
    return row, position
