"""Everything that a rule may ask of the repository.

Each question notes what its answer depends on, so that a result can outlive unrelated changes.
A rule that reached past this class would go stale unnoticed.
"""

import importlib
import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache, cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from .cache import code_version
from .errors import Unreadable
from .filetypes import is_program
from .history import Change, Commit
from .recall import Recall
from .snapshot import Snapshot, ancestors, as_text
from .touches import word_keys
from .tree import Tree
from .word_index import WordIndex
from .words import words_in

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

T = TypeVar("T")
P = ParamSpec("P")

_BLOBS_AT_HAND = 600


# Each function marked `shared`, by its module and name.
_SHARED: dict[tuple[str, str], Callable[..., object]] = {}


def shared(function: "Callable[Concatenate[Code, P], T]") -> "Callable[Concatenate[Code, P], T]":
    """Marks a module-level question that many memories ask, to be answered once and kept.

    Its arguments and answer are plain data. After a change it is asked again on its own, and the
    memories that asked it are examined again only if the answer differs.
    """
    home = (function.__module__, function.__name__)

    @wraps(function)
    def ask(code: "Code", *args: P.args, **options: P.kwargs) -> T:
        name = (*home, args, tuple(options.items()))
        return code.recall.result(name, lambda: function(code, *args, **options))

    _SHARED[home] = ask
    return ask


def lasting(function: "Callable[Concatenate[Code, P], T]") -> "Callable[Concatenate[Code, P], T]":
    """Marks a function of its arguments alone, among them the ids of the blobs that it reads."""

    @wraps(function)
    def ask(code: "Code", *args: P.args, **options: P.kwargs) -> T:
        key = f"{function.__module__}.{function.__name__}:{code.recall.version}:{args}{options}"
        return code.remember(key, lambda: function(code, *args, **options))

    return ask


def ask_again(code: "Code", name: Any) -> None:
    """`name` is that of a result which `shared` kept."""
    module, function, args, options = name
    if module.startswith("memvet."):
        importlib.import_module(module)
        _SHARED[module, function](code, *args, **dict(options))


class Code:
    def __init__(self, snapshot: Snapshot, recall: Recall) -> None:
        self._snapshot = snapshot
        self._history = snapshot.history
        self._note = recall.note
        self.recall = recall
        self._facts: dict[str, Any] = {}
        self._matches: dict[str, list[str]] = {}
        self._read_blob = lru_cache(_BLOBS_AT_HAND)(snapshot.blob)
        self._derive = lru_cache(_BLOBS_AT_HAND // 4)(self._derive_afresh)
        self.shallow = snapshot.repository.shallow

    def fact(self, path: str, blob: str, derive: Callable[..., T], *args: str) -> T:
        """`derive(path, content, *args)`, a module-level function of `codebase`, kept by blob."""
        key = ":".join((_versioned(derive), path.rpartition("/")[2], blob, *args))
        return self.remember(key, lambda: derive(path, self.content(path, blob), *args))

    def remember(self, key: str, compute: Callable[[], T]) -> T:
        """For a value of which `key` says all that it depends on."""
        if key not in self._facts:
            self._facts[key] = self._snapshot.repository.cache.remember(key, compute)
        return self._facts[key]

    def derived(self, path: str, blob: str, derive: Callable[[str, bytes], bytes]) -> bytes:
        """As `fact`, for a result as large as the file: it is kept for this run only."""
        return self._derive(path, blob, derive)

    def prepare(self, files: Iterable[str], meanwhile: Callable[[], object]) -> None:
        """Fill the indexes for memories in these files, while git reads history on other cores."""
        history = self._history
        since = min(
            (c.position for file in files for c in history.changes(file)[:1]), default=self.now
        )
        history.prepare_removals(since, lambda: (meanwhile(), self._words.prepare()))

    # The present.

    def blob(self, path: str, whole: bool = True) -> str | None:
        """Without `whole`, edits go unnoticed: a shared question must cover all that is read."""
        self._note(f"file:{path}" if whole else f"path:{path}")
        return self._snapshot.files.get(path)

    def content(self, path: str, blob: str | None = None) -> bytes:
        """That blob of `path`, by default its present one. Raises `Unreadable`."""
        try:
            return self._read_blob(blob or self.blob(path) or "")
        except Unreadable as error:
            error.path = path
            raise

    def text(self, path: str, blob: str | None = None) -> str:
        return as_text(self.content(path, blob))

    def is_file(self, path: str) -> bool:
        self._note(f"path:{path}")
        return path in self._snapshot.files

    def exists(self, path: str) -> bool:
        return self.is_file(path) or self._is_folder(path)

    def _is_folder(self, path: str) -> bool:
        # A folder outlives most additions, so it depends on one file that shows it is there.
        witness = self._tree.first_below(path)
        self._note(f"path:{witness}" if witness else f"in:{path}")
        return bool(witness)

    def follow(self, path: str) -> str | None:
        """`path` through symlinks; None if it leads out of the repository or into a submodule."""
        target = self._snapshot.follow(path)
        steps = [step for p in (path, target or "") for step in (*ancestors(p), p)]
        links = self._snapshot.links
        self._note(*(f"file:{s}" if s in links else f"path:{s}" for s in steps))
        return target if self._snapshot.submodules.isdisjoint(steps) else None

    def children(self, folder: str) -> list[str]:
        self._note(f"in:{folder}")
        return self._tree.children.get(folder, [])

    def ending_in(self, ending: str) -> list[str]:
        """The files and folders whose last components are those of `ending`."""
        self._note(f"name:{ending.rpartition('/')[2]}")
        return self._tree.ending_in(ending)

    def modules(self, ending: str) -> list[str]:
        """The programs and documents that an import or a link would name so, without a suffix."""
        self._note(f"stem:{ending.rpartition('/')[2].partition('.')[0]}")
        found = self._tree.ending_in_stem(ending)
        return [path for path in found if is_program(path) or path.endswith(".md")]

    def matching(self, pattern: str, folder: str = "") -> list[str]:
        """The files, all below `folder`, in whose path the regular expression finds a match."""
        self._note(f"match:{folder}\0{pattern}")
        if pattern not in self._matches:
            found = filter(re.compile(pattern).search, self._tree.below(folder))
            self._matches[pattern] = [path for path in found if path in self._snapshot.files]
        return self._matches[pattern]

    def any_matching(self, pattern: str, folder: str = "") -> bool:
        found = filter(re.compile(pattern).search, self._tree.below(folder))
        witness = next(filter(self._snapshot.files.__contains__, found), None)
        self._note(f"path:{witness}" if witness else f"match:{folder}\0{pattern}")
        return bool(witness)

    def ignored(self, path: str) -> bool:
        """By the snapshot's own .gitignore files, which every clone shares."""
        return any(
            _ignores(self, f"{folder}.gitignore", blob, path[len(folder) :])
            for folder in reversed(["", *(f"{folder}/" for folder in ancestors(path))])
            if (blob := self.blob(f"{folder}.gitignore"))
        )

    def files_with(self, text: str) -> list[str]:
        """Code files that have every word of `text`, in any letter case, in comments too."""
        self._note(*word_keys("word", words_in(text.encode())))
        return self._words.files_with(text)

    def words_around(self, piece: str, limit: int) -> list[str]:
        """The code's words that have `piece` in them, in lower case, shortest first."""
        self._note(f"piece:{piece}")
        return self._words.words_around(piece, limit)

    # The past. See `History` for positions.

    @property
    def now(self) -> int:
        """The position of uncommitted changes, after every commit."""
        return self._history.tip + 1

    def commit(self, position: int) -> Commit | None:
        return self._history.commit(position)

    def position_of(self, commit: str) -> int | None:
        return self._history.position_of(commit)

    def position_on(self, day: date) -> int:
        """The last commit made by the end of `day`; -1 if there is none."""
        if (position := self._history.position_on(day)) == self._history.tip:
            self._note("under:")
        return position

    def changes(self, path: str) -> list[Change]:
        self._note(f"file:{path}")
        return self._history.changes(path)

    def changed_after(self, path: str, position: int) -> bool:
        later = [c.position for c in self._history.changes(path)[-2:] if c.position > position]
        # Once a commit makes it true, it stays true.
        if not later or later[0] == self.now:
            self._note(f"file:{path}")
        return bool(later)

    def changes_under(self, folder: str) -> list[Change]:
        self._note(f"under:{folder}")
        return self._history.changes_under(folder)

    def changes_at(self, position: int) -> list[Change]:
        if position == self.now:
            self._note("uncommitted")
        return self._history.changes_at(position)

    def blob_at(self, path: str, position: int) -> str | None:
        if position >= self.now:
            self._note(f"file:{path}")
        return self._history.blob_at(path, position)

    def versions(self, path: str, whole: bool = True) -> list[Change]:
        """The changes that made the present file, across renames. `whole` is as for `blob`."""
        versions = self._history.versions(path)
        self.blob(path, whole)
        if any(version.position == self.now and not version.old for version in versions):
            self._note("uncommitted")
        return versions

    def renamed(self, change: Change) -> str | None:
        """For a deletion, the file that it became; for an addition, the file that it was."""
        if change.position == self.now:
            self._note("uncommitted")
        return self._history.renamed(change)

    def deletion(self, path: str) -> Change | None:
        """The change that took away a file that is gone, or the last file of such a folder."""
        if self.exists(path):
            return None
        if path in self._history.deletions:
            return self._history.deletions[path]
        inside = self.changes_under(path) if path and self._gone.first_below(path) else []
        return inside[-1] if inside else None

    def gone_ending_in(self, ending: str) -> list[str]:
        """As `ending_in`, for files and folders that existed and no longer do."""
        self._note(f"name:{ending.rpartition('/')[2]}")
        return [path for path in self._gone.ending_in(ending) if not self.exists(path)]

    def gone_with_stem(self, stem: str) -> list[str]:
        """The files of that name, whatever their suffix, that existed and no longer do."""
        self._note(f"stem:{stem}")
        return [path for path in self._gone.ending_in_stem(stem) if not self.exists(path)]

    def once_had_stem(self, stem: str) -> bool:
        """Whether a file or folder of that name, whatever its ending, was ever deleted."""
        witness = self._gone_stems.get(stem)
        self._note(f"path:{witness}" if witness else f"stem:{stem}")
        return bool(witness)

    def gone_matching(self, pattern: str, folder: str = "") -> list[Change]:
        """The deletions, oldest first, of the files that would match."""
        self._note(f"match:{folder}\0{pattern}")
        found = filter(re.compile(pattern).search, self._gone.below(folder))
        return sorted(self._history.deletions[path] for path in found)

    def removals(self, text: str, since: int) -> list[Change]:
        """Changes to code, from `since` on, whose removed lines have every word of `text`."""
        self._note(*word_keys("lost", words_in(text.encode())))
        return self._history.removals(text, since)

    def removed_numbers(self, text: str, since: int) -> list[tuple[Change, list[str]]]:
        """As `removals`, each with its removed lines that hold a number."""
        self._note(*word_keys("lost", words_in(text.encode())))
        return self._history.removed_numbers(text, since)

    def _derive_afresh(self, path: str, blob: str, derive: Callable[[str, bytes], bytes]) -> bytes:
        return derive(path, self.content(path, blob))

    @cached_property
    def _tree(self) -> Tree:
        return Tree([*self._snapshot.files, *(f"{name}/." for name in self._snapshot.submodules)])

    @cached_property
    def _gone(self) -> Tree:
        return Tree(self._history.deletions)

    @cached_property
    def _gone_stems(self) -> dict[str, str]:
        """Each with a deleted file that has it in its path."""
        gone = self._history.deletions
        return {name.partition(".")[0]: path for path in gone for name in path.split("/")}

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(self._snapshot)


@cache
def _versioned(derive: Callable[..., object]) -> str:
    home = f"codebase/{derive.__module__.split('.')[2]}"
    version = code_version("codebase/languages", "codebase/words.py", home)
    return f"{derive.__module__}.{derive.__name__}:{version}"


@lasting
def _ignores(code: Code, file: str, blob: str, path: str) -> bool:
    # Whether it is a folder is unknown, since it is not there.
    inside = "/" if "." in path.rpartition("/")[2] else "/any"
    return any(map(_ignore_rules(code.content(file, blob)).match_file, (path, path + inside)))


@lru_cache(256)
def _ignore_rules(content: bytes) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(filter(_valid_rule, as_text(content).splitlines()))


def _valid_rule(line: str) -> bool:
    """git passes over these, where pathspec raises."""
    return line.strip() != "!" and not line.rstrip().endswith("\\")
