"""An open repository: where its state lives, and the snapshots that can be taken of it."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Self

from .cache import Cache
from .errors import MemvetError
from .git import Git, GitFailed
from .snapshot import Snapshot, commit_snapshot, working_snapshot

Progress = Callable[[str, int, int], None]

_LACKING = "lacking blobs"


def no_progress(step: str, done: int, total: int) -> None:
    pass


class Repository:
    """Open one for each job or request, in a `with`; it is not for sharing between threads.

    `progress` hears (step, done, total) during the slow parts of a first run.
    """

    def __init__(
        self, folder: str | os.PathLike[str] = ".", progress: Progress = no_progress
    ) -> None:
        folder = os.path.realpath(folder)
        try:
            answer = Git(folder).line(
                *("rev-parse", "--is-inside-work-tree", "--is-shallow-repository"),
                *("--path-format=absolute", "--git-common-dir", "--show-cdup"),
            )
        except GitFailed as error:
            if "not a git repository" in str(error):
                raise MemvetError(
                    f"{folder} is not in a git repository; run memvet inside one, or pass -C DIR"
                ) from error
            raise
        in_work_tree, shallow, self.git_dir, *way_up = answer.split("\n")
        self.bare = in_work_tree != "true"
        self.shallow = shallow == "true"
        self.root = os.path.normpath(os.path.join(folder, *way_up))
        self.state_dir = os.path.join(self.git_dir, "memvet")
        self.git = Git(self.root)
        self.progress = progress
        # How many may share a first run. Only a program without threads can raise it.
        self.processes = 1

    @cached_property
    def cache(self) -> Cache:
        cache = Cache(os.path.join(self.state_dir, "cache", "cache.sqlite3"))
        lacked: set[str] = cache.get(_LACKING) or set()
        if lacked and self.git.absent(lacked) != lacked:
            # What was worked out without them may be wrong, now that a fetch has brought some.
            cache.clear()
        return cache

    @cached_property
    def boundary(self) -> str:
        """The ids of the commits at which a shallow clone's history is cut, a line each."""
        if not self.shallow:
            return ""
        with open(os.path.join(self.git_dir, "shallow"), encoding="ascii") as file:
            return file.read()

    def resolve(self, ref: str) -> str | None:
        """The id of the commit that `ref` names, if there is one."""
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return self.git.line(*verify, ok=(0, 1)) or None

    def at(self, ref: str) -> Snapshot:
        return commit_snapshot(self, self._commit(ref))

    def working_tree(self, meanwhile: Callable[[], object] = lambda: None) -> Snapshot:
        """HEAD with every uncommitted change, and the untracked files that are not ignored.

        `meanwhile` is other work, to be done while git looks at the files.
        """
        if self.bare:
            raise MemvetError(f"{self.root} has no working tree; run memvet in a checkout")
        return working_snapshot(self, self._commit("HEAD"), meanwhile)

    def close(self) -> None:
        self.git.close()
        if "cache" in vars(self):
            cache: Cache = vars(self).pop("cache")
            if self.git.lacking and not self.git.lacking <= (
                known := cache.get(_LACKING) or set[str]()
            ):
                cache.put(_LACKING, self.git.lacking | known)
            cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _commit(self, ref: str) -> str:
        if commit := self.resolve(ref):
            return commit
        if ref == "HEAD":
            raise MemvetError(
                f"{self.root} has no commits yet; memvet takes its evidence from history, "
                "so commit first"
            )
        raise MemvetError(f"{ref!r} names no commit in {self.root}")
