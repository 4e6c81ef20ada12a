"""Delivery on a team server: each approval is one commit, on a new branch of the remote."""

import os
import secrets
import tempfile
from functools import cached_property

from ..codebase.errors import MemvetError, Refused
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot
from ..memories.model import is_key_link
from .clones import BRANCH_PREFIX, Clone, Listing
from .model import FileEdit, Intent
from .patches import shows

_PLAIN_FILE = "100644"
_LINK = "120000"
_COMMITTER = "memvet"
_EMAIL = "memvet@localhost"


class BranchDelivery:
    """For one job or request. It only creates branches, and deletes those that nobody touched."""

    checkout = False

    def __init__(self, clone: Clone, forge: str | None = None) -> None:
        self._clone = clone
        self._forge = forge

    def target(self, tracked: Snapshot) -> Snapshot:
        """The remote's present tip. If it is out of reach, the decision is still recorded."""
        try:
            tip = self._clone.fetch().tip
        except MemvetError:
            return tracked
        return tracked if tip == tracked.commit else tracked.repository.at(tip)

    def place(self, task_id: int, number: int) -> str:
        # Task ids start again with a new database, while old branches may remain.
        return f"{BRANCH_PREFIX}task-{task_id}-{secrets.token_hex(3)}"

    def write(self, intent: Intent) -> str | None:
        remote = self._clone.fetch()
        if self._merged(intent, remote.tip):
            # As after a push whose answer was lost, and whose branch a person has merged since.
            return None
        if (head := remote.heads.get(intent.place)) is None:
            if not self._reaches(remote.tip, intent.base):
                # A branch from there would bring back the history that a force-push removed.
                raise Refused(f"{remote.branch} was rewritten since the approval; review it again")
            self._push(intent.place, old="", new=self._commit(intent))
        elif not (self._reaches(head, intent.base) and self._reaches(head, self._commit(intent))):
            raise Refused(
                f"the branch {intent.place} is there already, with other commits; "
                "approve again to get a new branch"
            )
        return self._clone.remote.pull_request_link(intent.place, remote.branch, self._forge)

    def waiting(self, intent: Intent) -> bool:
        held = self._held
        if held is None or intent.place in held.heads:
            return True
        # Since the fetch, another process may have pushed it, or a person have merged it.
        remote = self._clone.ask()
        return intent.place in remote.heads or remote.tip != held.tip

    def withdraw(self, intent: Intent) -> bool:
        remote = self._clone.fetch()
        if self._merged(intent, remote.tip):
            return False
        if (head := remote.heads.get(intent.place)) is None:
            return True
        if not self._reaches(head, intent.base) or head != self._commit(intent):
            raise Refused(
                f"someone has added to {intent.place}, so memvet leaves it alone; "
                "delete the branch to reopen the task"
            )
        self._push(intent.place, old=head, new="")
        return True

    @cached_property
    def _held(self) -> Listing | None:
        return self._clone.held()

    def _push(self, branch: str, old: str, new: str) -> None:
        """The remote takes it only while the branch is at `old`; empty stands for absent."""
        ref = f"refs/heads/{branch}"
        self._clone.git("push", "-q", f"--force-with-lease={ref}:{old}", "origin", f"{new}:{ref}")

    def _commit(self, intent: Intent) -> str:
        """Made from the intent alone, so that a retry on any machine gives the same id."""
        when = f"{int(intent.created_at.timestamp())} +0000"
        env = dict[str, str]()
        for role, name in (("AUTHOR", intent.author), ("COMMITTER", _COMMITTER)):
            env |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": _EMAIL, f"GIT_{role}_DATE": when}
        parts = (intent.subject, intent.reason.strip(), f"Approved-by: {intent.author}\n")
        message = "\n\n".join(filter(None, parts)).replace("\0", "").encode(errors="replace")
        command = ("commit-tree", "--no-gpg-sign", "-p", intent.base, self._tree(intent))
        return self._clone.git(*command, stdin=message, env=env)

    def _tree(self, intent: Intent) -> str:
        entries = "".join(self._entry(intent.base, edit) for edit in intent.edits)
        with tempfile.TemporaryDirectory() as scratch:
            env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
            self._clone.git("read-tree", intent.base, env=env)
            self._clone.git(
                "update-index", "-z", "--index-info", stdin=os.fsencode(entries), env=env
            )
            return self._clone.git("write-tree", env=env)

    def _entry(self, base: str, edit: FileEdit) -> str:
        if edit.after is None:
            return f"0 {'0' * len(base)}\t{edit.path}\0"
        listed = self._clone.git("--literal-pathspecs", "ls-tree", base, "--", edit.path)
        blob = self._clone.git("hash-object", "-w", "--no-filters", "--stdin", stdin=edit.after)
        mode = listed[:6] or (_LINK if is_key_link(edit.path) else _PLAIN_FILE)
        return f"{mode} {blob}\t{edit.path}\0"

    def _merged(self, intent: Intent, tip: str) -> bool:
        with Repository(self._clone.folder) as repository:
            return shows(repository.at(tip), intent.edits)

    def _reaches(self, head: str, commit: str) -> bool:
        newest = ("rev-list", "-1", "--ignore-missing", commit)
        return bool(self._clone.git(*newest)) and not self._clone.git(*newest, f"^{head}")
