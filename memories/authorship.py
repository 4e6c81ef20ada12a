"""When most of a memory's present text was written.

Like blame, but a line keeps its date through a typo fix, a replaced name, a reflowed paragraph,
a renamed file and a move from another file.
"""

import os
import re
from collections.abc import Collection
from datetime import UTC, date, datetime
from functools import cached_property
from typing import NamedTuple

from ..codebase.cache import code_version
from ..codebase.errors import Unreadable
from ..codebase.history import Change
from ..codebase.snapshot import Snapshot, as_text
from .formats.locations import is_text
from .model import Memory

# Code spans, paths, identifiers and numbers: whatever `--fix` may replace.
_REPLACEABLE = re.compile(r"`[^`]*`|(?<!\S)(?=\S*?(?:\w[._:]\w|[/\d]|[a-z][A-Z]|--\w))\S+")
_WORD = re.compile(r"\w")
_TYPO_LIKENESS = 80
_MAX_COMPARISONS = 1_000_000


class Written(NamedTuple):
    # None: not committed yet.
    day: date | None
    # False at the cut of a shallow clone, where the line may be far older.
    certain: bool = True


class Authorship:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._files: dict[str, dict[str, Written]] = {}
        self._removed: dict[int, _Removed] = {}
        # Whether this clone has had every blob that was asked for.
        self._complete = True

    def written(self, memory: Memory) -> Written:
        if memory.file not in self._snapshot.files:
            return Written(None)
        dates = self._dates(memory.file)
        lines = [line for line in _lines(memory.body) if line in dates]
        lines = [line for line in lines if not line.startswith(("#", "<!--"))] or lines
        lines = sorted(lines or dates, key=lambda line: dates[line].day or date.max)
        remaining = sum(map(len, lines)) / 2
        for line in lines:
            remaining -= len(line)
            if remaining <= 0 and dates[line].day:
                return dates[line]
        return Written(self._saved_on(memory.file))

    def _saved_on(self, file: str) -> date | None:
        try:
            saved = os.lstat(os.path.join(self._snapshot.repository.root, file)).st_mtime
        except OSError:
            return None
        return datetime.fromtimestamp(saved, UTC).date() if self._snapshot.on_disk else None

    def _dates(self, file: str) -> dict[str, Written]:
        if file not in self._files:
            history, repository = self._snapshot.history, self._snapshot.repository
            last = history.commit(history.changes(file)[-1].position)
            key = f"written:{code_version('memories')}:{last}:{file}:{repository.boundary}"
            # Uncommitted text may have come from any other uncommitted file.
            dates = repository.cache.get(key) if last else None
            if dates is None:
                dates = self._trace(file)
                if last and self._complete:
                    repository.cache.put(key, dates)
            self._files[file] = dates
        return self._files[file]

    def _trace(self, file: str) -> dict[str, Written]:
        history = self._snapshot.history
        dates: dict[str, Written] = {}
        # Where and before when to look, and the form that each present line had there.
        present = {line: line for line in self._read(self._snapshot.files[file])}
        pending = [(file, history.tip + 2, present)]
        while pending:
            path, before, forms = pending.pop()
            for change in reversed([c for c in history.changes(path) if c.position < before]):
                if not forms:
                    break
                sources = self._sources(change, set(forms.values()))
                elsewhere: dict[str, dict[str, str]] = {}
                for line, form in forms.items():
                    if source := sources.get(form):
                        elsewhere.setdefault(source[0], {})[line] = source[1]
                    else:
                        dates[line] = self._at(change.position)
                forms = elsewhere.pop(path, {})
                pending += [(other, change.position, moved) for other, moved in elsewhere.items()]
        return dates

    def _sources(self, change: Change, forms: set[str]) -> dict[str, tuple[str, str]]:
        """The file and form that each of `forms` had before `change`, unless it is new."""
        old = self._read(change.old)
        sources = {form: (change.path, form) for form in forms if form in old}
        if added := forms - sources.keys():
            new = self._read(change.new)
            here = _Removed({line: change.path for line in old if line not in new})
            thorough = len(added) * len(old) <= _MAX_COMPARISONS
            for form in added:
                source = here.same(form) or (thorough and here.resembling(form))
                if source := source or self._removed_at(change.position).same(form):
                    sources[form] = source
        return sources

    def _removed_at(self, position: int) -> "_Removed":
        if position not in self._removed:
            lines: dict[str, str] = {}
            for change in self._snapshot.history.changes_at(position):
                if change.old and is_text(change.path):
                    new = self._read(change.new)
                    lines |= {
                        line: change.path for line in self._read(change.old) if line not in new
                    }
            self._removed[position] = _Removed(lines)
        return self._removed[position]

    def _at(self, position: int) -> Written:
        history = self._snapshot.history
        commit = history.commit(position)
        return Written(
            commit.day if commit else None, self._complete and not history.cut_off(position)
        )

    def _read(self, blob: str | None) -> Collection[str]:
        try:
            return dict.fromkeys(_lines(as_text(self._snapshot.blob(blob)))) if blob else ()
        except Unreadable:
            # Or it was too large, and no memory.
            self._complete &= not self._snapshot.repository.git.absent([blob or ""])
            return ()


class _Removed:
    """Lines that one commit took away, each with its file."""

    def __init__(self, files: dict[str, str]) -> None:
        self._files = files

    def same(self, line: str) -> tuple[str, str] | None:
        """The line that this one was, but for a replaced name or another line break."""
        old = line if line in self._files else self._by_shape.get(_shape(line))
        phrases = _phrases(line)
        known = [self._by_phrase[phrase] for phrase in phrases if phrase in self._by_phrase]
        old = old or (known[0] if 3 * len(known) > 2 * len(phrases) else None)
        return (self._files[old], old) if old else None

    def resembling(self, line: str) -> tuple[str, str] | None:
        from rapidfuzz import fuzz, process

        best = process.extractOne(
            line[:500], self._openings, scorer=fuzz.ratio, score_cutoff=_TYPO_LIKENESS
        )
        return (self._files[best[2]], best[2]) if best else None

    @cached_property
    def _openings(self) -> dict[str, str]:
        return {line: line[:500] for line in self._files}

    @cached_property
    def _by_shape(self) -> dict[str, str]:
        return {_shape(line): line for line in self._files}

    @cached_property
    def _by_phrase(self) -> dict[str, str]:
        owners = (line for line in self._files for _ in line.split())
        return dict(zip(_phrases(" ".join(self._files)), owners, strict=False))


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if _WORD.search(line)]


def _shape(line: str) -> str:
    return _REPLACEABLE.sub("`", line)


def _phrases(line: str) -> list[str]:
    words = line.split()
    return [" ".join(words[n : n + 3]) for n in range(len(words) - 2)]
