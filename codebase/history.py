"""A snapshot's past, along first parents.

A position counts commits from the oldest, 0, to the snapshot's own, `tip`. Uncommitted changes
stand at `tip + 1`, as one more commit that has no id.
"""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .commit_index import ChangeRow, CommitIndex
from .filetypes import is_traced
from .losses import loss_of
from .renames import best_match
from .words import distinct_words

if TYPE_CHECKING:
    from .snapshot import Snapshot

T = TypeVar("T")

_LAST_SECOND = 253402300799


class Commit(NamedTuple):
    id: str
    # The author's date in UTC, which a rebase keeps.
    day: date
    author: str
    subject: str


class Change(NamedTuple):
    """One file's blob before and after a position. None: the file did not exist."""

    position: int
    path: str
    old: str | None
    new: str | None


def last_by(changes: list[Change], position: int) -> Change | None:
    count = bisect_left(changes, (position + 1,))
    return changes[count - 1] if count else None


class History:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._snapshot = snapshot
        self._cache = snapshot.repository.cache
        self._index: tuple[int, CommitIndex] | None = None
        self._changes: dict[str, list[Change]] = {}
        self._changes_at: dict[int, list[Change]] = {}
        self._turnover: dict[int, tuple[dict[str, str], dict[str, str]]] = {}
        self._versions: dict[str, list[Change]] = {}

    @cached_property
    def tip(self) -> int:
        return self._ask(lambda index: len(index.chain) - 1)

    def cut_off(self, position: int) -> bool:
        """Whether a shallow clone ends here, so that what seems added here may be far older."""
        first = self.commit(0) if position == 0 and self._snapshot.repository.shallow else None
        return first is not None and first.id in self._snapshot.repository.boundary

    def commit(self, position: int) -> Commit | None:
        """None for uncommitted changes."""
        if position > self.tip:
            return None
        query = "SELECT id, time, author, subject FROM commits WHERE n = ?"
        commit, time, *rest = self._ask(lambda index: index.select(query, index.chain[position]))[0]
        day = datetime.fromtimestamp(min(max(time, 0), _LAST_SECOND), UTC).date()
        return Commit(commit, day, *rest)

    def position_of(self, commit: str) -> int | None:
        """None if `commit` is not a first-parent ancestor, as after a squash or a rebase."""

        def find(index: CommitIndex) -> int | None:
            rows = index.select("SELECT n FROM commits WHERE id = ?", commit)
            return index.positions.get(rows[0][0]) if rows else None

        return self._ask(find)

    def position_on(self, day: date) -> int:
        """The position before the first commit made after `day`."""
        end = datetime.combine(day, datetime.max.time(), UTC).timestamp()
        return bisect_right(self._latest_times, end) - 1

    @cached_property
    def _latest_times(self) -> list[int]:
        """By position, of that commit and those before it."""

        def find(index: CommitIndex) -> list[int]:
            times = dict(index.select("SELECT n, time FROM commits"))
            return list(accumulate((times[n] for n in index.chain), max))

        return self._ask(find)

    def changes(self, path: str) -> list[Change]:
        """Oldest first, as are all lists here."""
        if path not in self._changes:
            pending = self._uncommitted.get(path)
            committed = self._where("path = ?", os.fsencode(path))
            self._changes[path] = [*committed, pending] if pending else committed
        return self._changes[path]

    def changes_under(self, folder: str) -> list[Change]:
        name = os.fsencode(folder)
        pending = [c for c in self._uncommitted.values() if c.path.startswith(folder + "/")]
        # "0" is the byte after "/".
        return self._where("path > ? AND path < ?", name + b"/", name + b"0") + pending

    def changes_at(self, position: int) -> list[Change]:
        if position > self.tip:
            return list(self._uncommitted.values())
        if position not in self._changes_at:
            rows = self._ask(lambda index: index.changes("made_in = ?", index.chain[position]))
            self._changes_at[position] = _as_changes(rows)
        return self._changes_at[position]

    @cached_property
    def deletions(self) -> dict[str, Change]:
        """The last deletion of each file that is still gone."""
        changes = [*self._where("new IS NULL"), *self._uncommitted.values()]
        present = self._snapshot.files.keys() | self._snapshot.submodules
        return {c.path: c for c in changes if c.new is None and c.path not in present}

    def blob_at(self, path: str, position: int) -> str | None:
        change = last_by(self.changes(path), position)
        return change and change.new

    def versions(self, path: str) -> list[Change]:
        """The changes that made the present file, from its creation and across renames."""
        if path not in self._versions:
            self._versions[path] = self._trace(path)
        return self._versions[path]

    def _trace(self, path: str) -> list[Change]:
        versions: list[Change] = []
        before = self.tip + 2
        source: str | None = path
        while source:
            earlier = [c for c in self.changes(source) if c.position < before and c.new]
            start = max((i for i, c in enumerate(earlier) if c.old is None), default=0)
            versions[:0] = earlier[start:]
            source = self.renamed(earlier[start]) if earlier and earlier[start].position else None
            before = earlier[start].position if earlier else 0
        return versions

    def renamed(self, change: Change) -> str | None:
        """For a deletion, the file that it became; for an addition, the file that it was."""
        content = change.old or change.new
        added, deleted = self._comings_and_goings(change.position)
        others = added if change.old else deleted
        return best_match(self._snapshot, change.path, content, others) if content else None

    def _comings_and_goings(self, position: int) -> tuple[dict[str, str], dict[str, str]]:
        """The files added and deleted there, with their blobs. A first commit can have them all."""
        if position not in self._turnover:
            changes = self.changes_at(position)
            added = {c.path: c.new for c in changes if c.new and not c.old}
            self._turnover[position] = (
                added,
                {c.path: c.old for c in changes if c.old and not c.new},
            )
        return self._turnover[position]

    def prepare_removals(self, since: int, meanwhile: Callable[[], object]) -> None:
        self._ask(lambda index: index.add_words(since, meanwhile))

    def removals(self, text: str, since: int) -> list[Change]:
        """Changes to code, from `since` on, that may have removed a line with `text` in it."""
        return [change for change, _ in self._removals(text, since)]

    def removed_numbers(self, text: str, since: int) -> list[tuple[Change, list[str]]]:
        """As `removals`, each with its removed lines that hold a number."""
        found = self._removals(text, since)
        return [(c, lines.decode(errors="replace").split("\n")) for c, lines in found if lines]

    def _removals(self, text: str, since: int) -> list[tuple[Change, bytes]]:
        wanted = set(distinct_words(text.encode()).split(" "))
        if wanted == {""}:
            return []
        rows = self._ask(lambda index: index.removals(text, since))
        committed = zip(_as_changes([row for row, _ in rows]), (n for _, n in rows), strict=True)
        pending = [
            (c, numbers) for c, words, numbers in self._uncommitted_losses if wanted <= words
        ]
        return [*committed, *pending]

    @cached_property
    def _uncommitted(self) -> dict[str, Change]:
        files = self._snapshot.files
        return {
            path: Change(self.tip + 1, path, old, files.get(path))
            for path, old in sorted(self._snapshot.uncommitted.items())
        }

    @cached_property
    def _uncommitted_losses(self) -> list[tuple[Change, set[str], bytes]]:
        lines = self._snapshot.distinct_lines
        edits = [c for c in self._uncommitted.values() if c.old and is_traced(c.path)]
        losses = ((c, loss_of(sorted(lines(c.old) - lines(c.new)))) for c in edits)
        return [(change, set(loss.words.split(" ")), loss.numbers) for change, loss in losses]

    def _where(self, condition: str, *values: object) -> list[Change]:
        return _as_changes(self._ask(lambda index: index.changes(condition, *values)))

    def _ask(self, question: Callable[[CommitIndex], T]) -> T:
        def answer() -> T:
            if not self._index or self._index[0] != self._cache.generation:
                index = CommitIndex(self._snapshot.repository, self._snapshot.commit)
                self._index = (self._cache.generation, index)
            return question(self._index[1])

        return self._cache.recovering(answer)


def _as_changes(rows: list[ChangeRow]) -> list[Change]:
    return [Change(position, os.fsdecode(path), old, new) for position, path, old, new in rows]
