"""First-parent history in the cache: what each commit changed, and which words it removed.

Rows depend on a commit alone, so branches share them and a rewrite invalidates none.
"""

import os
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from .cache import code_version
from .filetypes import HISTORY_PATHSPECS
from .git import GitFailed
from .words import WORD_TABLE, distinct_words, word_query

if TYPE_CHECKING:
    from .repository import Repository

_SCHEMA = (
    "CREATE TABLE commits (n INTEGER PRIMARY KEY, id TEXT UNIQUE, parent INTEGER,"
    " position INTEGER, time INTEGER, author TEXT, subject TEXT, worded INTEGER DEFAULT 0)",
    "CREATE TABLE changes (n INTEGER PRIMARY KEY, made_in INTEGER, path BLOB, old TEXT, new TEXT)",
    "CREATE INDEX changes_by_path ON changes (path)",
    "CREATE INDEX changes_by_commit ON changes (made_in)",
    "CREATE INDEX deletions ON changes (made_in) WHERE new IS NULL",
    f"CREATE VIRTUAL TABLE removed USING {WORD_TABLE}",
)
_LOG = ("log", "--first-parent", "--diff-merges=first-parent", "--no-renames", "--no-notes")
_PATCH = ("-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv", "--diff-filter=MD")
_RECENT_COMMITS = 100
_COMMITS_PER_PIECE = 400
_BLOB_PAIR = re.compile(rb"\nindex (\w+)\.\.(\w+)")
_REMOVED_LINE = re.compile(rb"\n-(.*)")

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

    def removals(self, text: str, since: int) -> list[ChangeRow]:
        """Changes to code from position `since` on whose removed lines have the words of `text`."""
        self._add_words(max(since, 1))
        matching = "n IN (SELECT rowid FROM removed WHERE removed MATCH ?)"
        return [row for row in self.changes(matching, word_query(text)) if row[0] >= since]

    def _prepare_tables(self) -> None:
        """Start again when other code filled the tables, or a shallow clone was deepened."""
        sources = ("codebase/commit_index.py", "codebase/filetypes.py", "codebase/words.py")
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
        return self._git.run(*_LOG, *options, header, span, "--")

    def _add_words(self, since: int) -> None:
        if since >= self._worded_from:
            return
        known = dict(self.select("SELECT n, id FROM commits"))
        waiting = {n for (n,) in self.select("SELECT n FROM commits WHERE NOT worded")}
        pieces: list[list[int]] = []
        for position in range(since, self._worded_from):
            if self.chain[position] in waiting:
                last = pieces[-1] if pieces else []
                if last and last[-1] == position - 1 and len(last) < _COMMITS_PER_PIECE // 4:
                    last.append(position)
                else:
                    pieces.append([position])
        spans = [_span(known[self.chain[p[0] - 1]], known[self.chain[p[-1]]]) for p in pieces]
        results = self._in_parallel("reading past code", self._removed_words, spans)
        for piece, words in zip(pieces, results, strict=True):
            with self._cache.transaction() as db:
                for position in piece:
                    _insert_words(db, self.chain[position], words)
        self._worded_from = since

    def _removed_words(self, span: str) -> dict[tuple[str, str | None], str]:
        command = (*_LOG, *_PATCH, "--format=", span, "--", *HISTORY_PATHSPECS)
        try:
            patch = self._git.run(*command)
        except GitFailed:
            # One absent blob ends `git log`, so leave out the files that have one.
            patch = self._git.run(*command, *self._paths_with_absent_blobs(span))
        words: dict[tuple[str, str | None], str] = {}
        for diff in patch.split(b"\ndiff --git "):
            if pair := _BLOB_PAIR.search(diff):
                lines = _REMOVED_LINE.findall(diff, diff.find(b"\n@@"))
                blobs = (pair[1].decode(), _blob_or_none(pair[2]))
                words[blobs] = distinct_words(b" ".join(lines))
        return words

    def _paths_with_absent_blobs(self, span: str) -> list[str]:
        changes = [c for _, changed in _parse_raw_log(self._raw_log(span)) for c in changed]
        absent = self._git.absent({blob for _, *blobs in changes for blob in blobs if blob})
        paths = {path for path, old, new in changes if old in absent or new in absent}
        return [f":(exclude,literal){os.fsdecode(path)}" for path in sorted(paths)]

    def _in_parallel(self, step: str, read: Any, spans: Sequence[str]) -> Iterator[Any]:
        """`read` of each span, in order, with a few git processes at work ahead."""
        if len(spans) <= 1:
            yield from map(read, spans)
            return
        from concurrent.futures import ThreadPoolExecutor

        workers = min(os.cpu_count() or 1, 4)
        with ThreadPoolExecutor(workers) as pool:
            ahead = [pool.submit(read, span) for span in spans[: 2 * workers]]
            for done in range(len(spans)):
                self._repository.progress(step, done, len(spans))
                if done + 2 * workers < len(spans):
                    ahead.append(pool.submit(read, spans[done + 2 * workers]))
                yield ahead.pop(0).result()
        self._repository.progress(step, len(spans), len(spans))


_Changed = list[tuple[bytes, str | None, str | None]]


def _span(after: str | None, last: str | None) -> str:
    return f"{after}..{last}" if after else f"{last}"


def _blob_or_none(blob: bytes) -> str | None:
    return blob.decode() if blob.strip(b"0") else None


def _parse_raw_log(output: bytes) -> list[tuple[list[str], _Changed]]:
    commits: list[tuple[list[str], _Changed]] = []
    fields = iter(output.split(b"\0")[:-1])
    for field in fields:
        if field.lstrip(b"\n").startswith(b":"):
            _, _, old, new, _ = field.split()
            commits[-1][1].append((next(fields), _blob_or_none(old), _blob_or_none(new)))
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
    db.executemany(f"INSERT INTO changes VALUES (NULL, {row}, ?, ?, ?)", changes)
    return row, position


def _insert_words(
    db: sqlite3.Connection, commit: int, words: dict[tuple[str, str | None], str]
) -> None:
    # Another run may have got here first.
    if db.execute("UPDATE commits SET worded = 1 WHERE n = ? AND NOT worded", (commit,)).rowcount:
        changes = db.execute("SELECT n, old, new FROM changes WHERE made_in = ?", (commit,))
        rows = [(n, words[old, new]) for n, old, new in changes if (old, new) in words]
        db.executemany("INSERT INTO removed (rowid, words) VALUES (?, ?)", rows)
