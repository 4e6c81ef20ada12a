"""Which of a snapshot's code files have a word. Rows are kept by blob, so snapshots share them."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from .cache import code_version
from .errors import Unreadable
from .filetypes import is_code, is_program
from .snapshot import Snapshot
from .words import WORD_TABLE, as_row, indexed_words, word_query

_BLOBS_PER_WRITE = 500
_ANSWERS_AT_HAND = 1000


class WordIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cache = snapshot.repository.cache
        version = code_version("codebase/word_index.py", "codebase/words.py")
        self._blobs, self._words = f"blobs_{version}", f"words_{version}"
        self._paths: tuple[int, dict[int, list[str]]] | None = None
        self._vocabulary = ""
        self.files_with = lru_cache(_ANSWERS_AT_HAND)(self._files_with)

    def prepare(self) -> None:
        self._cache.recovering(self._current_paths)

    def _files_with(self, text: str) -> list[str]:
        """The files that have every word of `text`, in any order or letter case."""

        def find() -> list[str]:
            paths = self._current_paths()
            query = f"SELECT rowid FROM {self._words} WHERE {self._words} MATCH ?"
            rows = self._cache.db.execute(query, (word_query(text),))
            return sorted(path for (row,) in rows if row in paths for path in paths[row])

        return self._cache.recovering(find)

    def words_around(self, piece: str, limit: int) -> list[str]:
        """The words of these files that have `piece` in them, in lower case, shortest first."""
        self._vocabulary = self._vocabulary or self._cache.recovering(self._read_vocabulary)
        text, words = self._vocabulary, set[str]()
        for match in re.finditer(re.escape(piece), text):
            start, end = text.rfind(" ", 0, match.start()) + 1, text.find(" ", match.end())
            words.add(text[start:end])
        ordered = sorted(filter(str.isascii, words), key=lambda word: (len(word), word))
        return list(islice(filter(self.files_with, ordered), limit))

    def _read_vocabulary(self) -> str:
        """Of every blob ever indexed."""
        self._current_paths()
        table = f"temp.vocabulary_{self._words}"
        self._cache.db.execute(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5vocab(main, {self._words}, row)"
        )
        words = self._cache.db.execute(f"SELECT group_concat(term, ' ') FROM {table}").fetchone()[0]
        return f" {words or ''} "

    def _current_paths(self) -> dict[int, list[str]]:
        if not self._paths or self._paths[0] != self._cache.generation:
            self._paths = (self._cache.generation, self._index_snapshot())
        return self._paths[1]

    def _index_snapshot(self) -> dict[int, list[str]]:
        db = self._cache.db
        db.execute(f"CREATE TABLE IF NOT EXISTS {self._blobs} (id TEXT UNIQUE)")
        db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {self._words} USING {WORD_TABLE}")
        # Data files are left out by size, so a blob's row depends on how it is used.
        files: defaultdict[str, list[str]] = defaultdict(list)
        for path, blob in self._snapshot.files.items():
            if is_code(path) and path not in self._snapshot.links:
                files[blob + ("p" if is_program(path) else "s")].append(path)
        rows = dict(db.execute(f"SELECT id, rowid FROM {self._blobs}").fetchall())
        new = [key for key in files if key not in rows]
        for done in range(0, len(new), _BLOBS_PER_WRITE):
            self._snapshot.repository.progress("reading code", done, len(new))
            batch = {key: self._read(key) for key in new[done : done + _BLOBS_PER_WRITE]}
            rows |= self._insert({key: words for key, words in batch.items() if words is not None})
        self._snapshot.repository.progress("reading code", len(new), len(new))
        return {rows[key]: paths for key, paths in files.items() if key in rows}

    def _read(self, key: str) -> str | None:
        try:
            content = self._snapshot.blob(key[:-1])
        except Unreadable:
            return None
        return as_row(indexed_words(content, is_program=key[-1] == "p"))

    def _insert(self, batch: dict[str, str]) -> dict[str, int]:
        rows: dict[str, int] = {}
        with self._cache.transaction() as db:
            for key, words in batch.items():
                # Another run may have got here first.
                added = db.execute(
                    f"INSERT OR IGNORE INTO {self._blobs} VALUES (?)", (key,)
                ).rowcount
                find = f"SELECT rowid FROM {self._blobs} WHERE id = ?"
                rows[key] = db.execute(find, (key,)).fetchone()[0]
                if added:
                    add = f"INSERT INTO {self._words} (rowid, words) VALUES (?, ?)"
                    db.execute(add, (rows[key], words))
        return rows
