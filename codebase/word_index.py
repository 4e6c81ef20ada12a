"""Which of a snapshot's code files have a word. Rows are kept by blob, so snapshots share them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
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
        version = code_version(
            "codebase/word_index.py", "codebase/words.py", "codebase/filetypes.py"
        )
        self._blobs, self._words = f"blobs_{version}", f"words_{version}"
        self._indexed_generation: int | None = None
        self._vocabulary = ""
        self._paths_of = cache(self._find_paths)
        self.files_with = lru_cache(_ANSWERS_AT_HAND)(self._files_with)

    def prepare(self) -> None:
        self._cache.recovering(self._index)

    def _files_with(self, text: str) -> list[str]:
        """The files that have every word of `text`, in any order or letter case."""

        def find() -> list[str]:
            self._index()
            query = (
                f"SELECT id FROM {self._blobs} WHERE rowid IN"
                f" (SELECT rowid FROM {self._words} WHERE {self._words} MATCH ?)"
            )
            rows = self._cache.db.execute(query, (word_query(text),))
            return sorted(path for (key,) in rows for path in self._paths_of(key))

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
        self._index()
        table = f"temp.vocabulary_{self._words}"
        self._cache.db.execute(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5vocab(main, {self._words}, row)"
        )
        words = self._cache.db.execute(f"SELECT group_concat(term, ' ') FROM {table}").fetchone()[0]
        return f" {words or ''} "

    def _find_paths(self, key: str) -> list[str]:
        paths, links = self._by_blob.get(key[:-1], ()), self._snapshot.links
        return [path for path in paths if _key(path, key[:-1]) == key and path not in links]

    @cached_property
    def _by_blob(self) -> dict[str, list[str]]:
        paths: defaultdict[str, list[str]] = defaultdict(list)
        for path, blob in self._snapshot.files.items():
            paths[blob].append(path)
        return paths

    def _index(self) -> None:
        if self._indexed_generation == self._cache.generation:
            return
        db, snapshot = self._cache.db, self._snapshot
        db.execute(f"CREATE TABLE IF NOT EXISTS {self._blobs} (id TEXT UNIQUE)")
        db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {self._words} USING {WORD_TABLE}")
        edited = [(path, snapshot.files.get(path)) for path in snapshot.uncommitted]
        self._add(key for file in edited if (key := _key(*file)) and not self._has(key))
        # A row without words, named after a commit, says that all of its files are here.
        if not self._has(snapshot.commit):
            known = {key for (key,) in db.execute(f"SELECT id FROM {self._blobs}")}
            committed = (snapshot.files | snapshot.uncommitted).items()
            self._add(key for file in committed if (key := _key(*file)) and key not in known)
            self._insert({snapshot.commit: ""})
        self._indexed_generation = self._cache.generation

    def _has(self, key: str) -> bool:
        query = f"SELECT 1 FROM {self._blobs} WHERE id = ?"
        return bool(self._cache.db.execute(query, (key,)).fetchall())

    def _add(self, keys: Iterable[str]) -> None:
        new = list(dict.fromkeys(keys))
        for done in range(0, len(new), _BLOBS_PER_WRITE):
            self._snapshot.repository.progress("reading code", done, len(new))
            batch = {key: self._read(key) for key in new[done : done + _BLOBS_PER_WRITE]}
            self._insert({key: words for key, words in batch.items() if words is not None})
        self._snapshot.repository.progress("reading code", len(new), len(new))

    def _read(self, key: str) -> str | None:
        try:
            content = self._snapshot.blob(key[:-1])
        except Unreadable:
            return None
        return as_row(indexed_words(content, is_program=key[-1] == "p"))

    def _insert(self, batch: dict[str, str]) -> None:
        with self._cache.transaction() as db:
            for key, words in batch.items():
                added = db.execute(f"INSERT OR IGNORE INTO {self._blobs} VALUES (?)", (key,))
                # Another run may have got here first.
                if added.rowcount:
                    add = f"INSERT INTO {self._words} (rowid, words) VALUES (?, ?)"
                    db.execute(add, (added.lastrowid, words))


def _key(path: str, blob: str | None) -> str | None:
    """Data files are left out by size, so a blob's row depends on how it is used."""
    return blob + ("p" if is_program(path) else "s") if blob and is_code(path) else None
