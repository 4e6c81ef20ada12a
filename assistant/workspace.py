"""One repository as one assistant sees it, for the length of one request."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import date, datetime
from typing import NamedTuple

from ..codebase.repository import Repository
from ..memories.catalog import Catalog
from ..memories.fields import typed_path
from ..memories.retrieval import Query
from ..tasks.auditing import audit_if_behind
from ..tasks.queue import Queue, local_queue
from ..tasks.store import Store


class Workspace(NamedTuple):
    queue: Queue
    # Who the log names.
    caller: str
    now: datetime
    # Whether to audit before the queue is used, because no daemon may be doing it.
    unattended: bool = False
    # Whether to read the stores outside the repository too.
    outside: bool = False

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def on_server(self) -> bool:
        return self.queue.repository.bare

    def catalog(self) -> Catalog:
        """The memories of the assistant's checkout or, on a server, of the tracked branch."""
        if self.on_server:
            return Catalog(self.queue.tracked())
        return Catalog(self.queue.repository.working_tree(), outside=self.outside)

    def current_queue(self) -> Queue:
        if self.unattended:
            audit_if_behind(self.queue, now=self.now)
        return self.queue

    def query(
        self, text: str, path: str | None, command: str | None, tags: list[str] | None = None
    ) -> Query:
        paths = (self.inside(path),) if path else ()
        return Query(text, paths, commands=(command,) if command else (), tags=tuple(tags or ()))

    def inside(self, written: str) -> str:
        """A path from the root. Assistants often give the absolute one that their editor did."""
        # A server's own folders are none of the caller's business.
        written = written.lstrip("/") if self.on_server else written
        return typed_path(self.queue.repository.root, written)


@contextmanager
def local_workspace(
    store: Store, folder: str, caller: str, now: datetime, outside: bool = False
) -> Generator[Workspace]:
    with Repository(folder) as repository:
        yield Workspace(local_queue(store, repository), caller, now, True, outside)
