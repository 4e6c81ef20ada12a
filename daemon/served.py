"""A repository that the daemon looks after: a person's checkout, or a bare clone of a remote."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass

from ..codebase.errors import MemvetError
from ..codebase.repository import Progress, Repository
from ..tasks.branches import BranchDelivery
from ..tasks.clones import Clone
from ..tasks.health import latest_health
from ..tasks.queue import Queue, local_queue
from ..tasks.store import Store
from . import jobs
from .schedules import Schedule


@dataclass
class Served:
    """A checkout. Safe to share between threads; the queue that it opens is not."""

    name: str
    folder: str
    store: Store
    send: Callable[[str], None]
    progress: Progress
    # None: the default branch.
    branch: str | None

    @property
    def team(self) -> bool:
        return False

    @property
    def address(self) -> str | None:
        """The remote's, without credentials."""
        return None

    @contextmanager
    def open(self) -> Generator[Queue]:
        with Repository(self.folder, self.progress) as repository:
            yield local_queue(self.store, repository, self.branch)

    def fetch(self) -> str:
        """Get what is new. The answer differs whenever a branch that audits look at does."""
        return ""

    def request_audit(self, *, only_if_changed: bool = False) -> None:
        """Returns at once. Requests that come before a worker starts make one audit."""
        if jobs.request(self.store, self.name, force=not only_if_changed):
            self.send(self.name)

    def waiting(self) -> bool:
        """Whether an audit was asked for and has not ended."""
        return jobs.waiting_job(self.store, self.name) is not None


@dataclass
class ServedClone(Served):
    clone: Clone
    forge: str | None
    schedule: Schedule
    _followed: str | None = None

    @property
    def team(self) -> bool:
        return True

    @property
    def address(self) -> str:
        return self.clone.remote.address

    @contextmanager
    def open(self) -> Generator[Queue]:
        branch = self._caught_up_branch()
        with Repository(self.folder, self.progress) as repository:
            delivery = BranchDelivery(self.clone, self.forge)
            yield Queue(self.store, self.name, repository, delivery, branch)

    def fetch(self) -> str:
        return self.clone.fetch().digest

    def _caught_up_branch(self) -> str:
        """A worker elsewhere may have audited a commit that this clone has yet to fetch."""
        health = latest_health(self.store, self.name)
        held = self.clone.held()
        if health and (held is None or health.commit not in (held.tip, self._followed)):
            held = self.clone.fetch()
        if held is None:
            raise MemvetError(f"nothing has been fetched from {self.address} yet")
        self._followed = health.commit if health else None
        return held.branch
