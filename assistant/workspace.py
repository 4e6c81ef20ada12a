"""One repository as one assistant sees it, for the length of one request."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from datetime import date, datetime
from typing import NamedTuple

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from ..memories.catalog import Catalog
from ..memories.fields import from_root
from ..memories.globs import covers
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

    def inside(self, written: str) -> str:
        """A path from the root. Assistants often give the absolute one that their editor did."""
        root = self.queue.repository.root
        if os.path.isabs(written) and not self.on_server:
            real = os.path.realpath(written)
            written = os.path.relpath(real, root) if covers(root, real) else written
        if covers("..", path := from_root(written)):
            raise MemvetError(f"{written!r} is outside the repository; give a path from its root")
        return path


@contextmanager
def local_workspace(
    store: Store, folder: str, caller: str, now: datetime, outside: bool = False
) -> Generator[Workspace]:
    with Repository(folder) as repository:
        yield Workspace(local_queue(store, repository), caller, now, True, outside)
