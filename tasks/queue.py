"""One repository's queue, with the git side that its changes need."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import select

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot
from ..memories.settings import load_settings
from .delivery import Delivery
from .schema import repositories
from .store import LOCAL, Store, local_store
from .working_tree import WorkingTreeDelivery

_USUAL_DEFAULTS = ("main", "master", "trunk")


@dataclass(frozen=True)
class Queue:
    """Make one for each job or request: like its `Repository`, it belongs to one thread."""

    store: Store
    name: str
    repository: Repository
    delivery: Delivery
    # An audit remembers it, so that all who share the queue track the same one.
    branch: str | None = None

    def tracked_branch(self) -> str:
        if self.branch:
            return self.branch
        with self.store.read() as db:
            told = db.scalar(select(repositories.c.branch).where(repositories.c.name == self.name))
        if told:
            return told
        default = _default_branch(self.repository)
        return _setting(self.repository, default) or _setting(self.repository, "HEAD") or default

    def tip(self) -> str:
        branch = self.tracked_branch()
        if commit := _tip_of(self.repository, branch):
            return commit
        # Explains a repository without commits.
        self.repository.at("HEAD")
        raise MemvetError(
            f"the tracked branch {branch!r} does not exist; name another with --branch"
        )

    def tracked(self) -> Snapshot:
        return self.repository.at(self.tip())


def local_queue(store: Store, repository: Repository, branch: str | None = None) -> Queue:
    return Queue(store, LOCAL, repository, WorkingTreeDelivery(repository), branch)


@contextmanager
def open_queue(repository: Repository, branch: str | None = None) -> Generator[Queue]:
    with local_store(repository) as store:
        yield local_queue(store, repository, branch)


def _default_branch(repository: Repository) -> str:
    def named_by(ref: str) -> str:
        return repository.git.line("symbolic-ref", "--quiet", ref, ok=(0, 1, 128))

    current = named_by("HEAD").removeprefix("refs/heads/")
    remote = named_by("refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
    first = current if repository.bare else remote
    candidates = filter(None, (first, *_USUAL_DEFAULTS, current))
    return next((name for name in candidates if _tip_of(repository, name)), "HEAD")


def _setting(repository: Repository, branch: str) -> str | None:
    """The branch that the settings on `branch` name. The audit reports broken settings."""
    commit = _tip_of(repository, branch)
    try:
        return commit and repository.cache.remember(
            f"branch-setting:{commit}", lambda: load_settings(repository.at(commit)).branch
        )
    except MemvetError:
        return None


def _tip_of(repository: Repository, branch: str) -> str | None:
    if branch == "HEAD":
        return repository.resolve(branch)
    refs = (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}", f"refs/remotes/{branch}")
    return next(filter(None, map(repository.resolve, refs)), None)
