"""Delivery into the reviewer's working tree. They commit the change themselves."""

from collections.abc import Generator
from contextlib import contextmanager

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot
from ..memories.writer import write_files
from .model import Intent
from .patches import shows

_RECENT_BRANCHES = 20


class WorkingTreeDelivery:
    checkout = True

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def target(self, tracked: Snapshot) -> Snapshot:
        return self._repository.working_tree()

    def place(self, task_id: int, number: int) -> str:
        return self._repository.root

    def write(self, intent: Intent) -> None:
        plan = {edit.path: edit.after for edit in intent.edits}
        with self._checkout_of(intent) as checkout:
            write_files(checkout, plan, {edit.path: edit.before for edit in intent.edits})

    def waiting(self, intent: Intent) -> bool:
        # The memory's own files decide: `git checkout FILE` leaves a new stamp lying there.
        edits = [edit for edit in intent.edits if edit.before is not None] or intent.edits
        with self._checkout_of(intent) as checkout:
            disk = Snapshot(checkout, intent.base)
            for edit in edits:
                disk.add_from_disk(edit.path)
            if shows(disk, edits):
                return True
        return any(shows(branch, edits) for branch in self._branches_after(intent))

    def withdraw(self, intent: Intent) -> bool:
        return False

    @contextmanager
    def _checkout_of(self, intent: Intent) -> Generator[Repository]:
        """Linked worktrees share a queue. A repository that was moved or copied takes it along."""
        own = self._repository
        try:
            other = own if intent.place == own.root else Repository(intent.place)
        except MemvetError:
            other = own
        yield other if other.git_dir == own.git_dir and not other.bare else own
        if other is not own:
            other.close()

    def _branches_after(self, intent: Intent) -> Generator[Snapshot]:
        """Where the change may have been committed, on its way to the tracked branch."""
        git = self._repository.git
        listing = ("for-each-ref", "--sort=-committerdate", f"--count={_RECENT_BRANCHES}")
        for tip in git.line(*listing, "--format=%(objectname)", "refs/heads").split():
            if tip != intent.base:
                yield self._repository.at(tip)
