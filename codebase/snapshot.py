"""The files of one commit, or of the working tree, by the id of their content."""

import hashlib
import os
import posixpath
import stat
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from .errors import Unreadable
from .git import MAX_BLOB_BYTES, split_names, too_large

if TYPE_CHECKING:
    from .history import History
    from .repository import Repository

_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
_MAX_LINK_HOPS = 8
# Two writes this close together can leave a file with the same times.
_CLOCK_GRAIN_SECONDS = 2


class Snapshot:
    """Paths are relative to the repository's root, with forward slashes."""

    def __init__(self, repository: "Repository", commit: str) -> None:
        self.repository = repository
        self.commit = commit
        self.on_disk = False
        self.files: dict[str, str] = {}
        self.links: set[str] = set()
        self.submodules: set[str] = set()
        # Each path that differs from `commit`, with the blob it has there, if any.
        self.uncommitted: dict[str, str | None] = {}
        self._loose: dict[str, bytes | None] = {}

    @cached_property
    def history(self) -> "History":
        from .history import History

        return History(self)

    def blob(self, blob_id: str) -> bytes:
        """Content of this snapshot or of history. Raises `Unreadable`."""
        if blob_id not in self._loose:
            return self.repository.git.blob(blob_id)
        if (content := self._loose[blob_id]) is None:
            raise too_large()
        return content

    def read(self, path: str) -> bytes:
        """A symlink reads as the name of its target: see `follow`. Raises `Unreadable`."""
        return self.blob(self.files[path])

    def text(self, path: str) -> str:
        return as_text(self.read(path))

    def distinct_lines(self, blob_id: str | None) -> set[bytes]:
        """Empty for no blob, and for one that cannot be read."""
        try:
            return set(self.blob(blob_id).splitlines()) if blob_id else set()
        except Unreadable:
            return set()

    def follow(self, path: str) -> str | None:
        """`path` with its symlinks resolved, or None if they loop or leave the repository."""
        for _ in range(_MAX_LINK_HOPS):
            path = posixpath.normpath(path)
            if path.partition("/")[0] in ("..", ""):
                return None
            link = next((p for p in (*ancestors(path), path) if p in self.links), None)
            if link is None:
                return path
            try:
                target = os.fsdecode(self.read(link))
            except Unreadable:
                return None
            path = posixpath.join(posixpath.dirname(link), target) + path[len(link) :]
        return None

    def with_files(self, contents: Mapping[str, bytes | None]) -> "Snapshot":
        """This snapshot as it would be with these files written or, for None, deleted."""
        other = Snapshot(self.repository, self.commit)
        other.on_disk, other.submodules = self.on_disk, self.submodules
        other.files, other.links = dict(self.files), set(self.links)
        other.uncommitted, other._loose = dict(self.uncommitted), dict(self._loose)
        for path, content in contents.items():
            other._write(path, content)
        return other

    def add_from_disk(self, path: str) -> None:
        """Take `path` as the working tree has it now, also where git ignores it."""
        location = os.path.join(self.repository.root, path)
        folder = os.path.dirname(location)
        try:
            status = os.lstat(location)
            if os.path.realpath(folder) != folder:
                self._write(path, None)
            elif stat.S_ISLNK(status.st_mode):
                self._write(path, os.fsencode(os.readlink(location)))
                self.links.add(path)
            elif not stat.S_ISREG(status.st_mode):
                self._write(path, None)
            elif status.st_size > MAX_BLOB_BYTES:
                self._write(path, f"\0{status.st_size} {status.st_mtime_ns}".encode())
                self._loose[self.files[path]] = None
            else:
                with open(location, "rb") as file:
                    self._write(path, file.read())
        except (FileNotFoundError, NotADirectoryError):
            self._write(path, None)
        except PermissionError:
            # Named, but with content that no clone has: reading it reports the file.
            self.uncommitted.setdefault(path, self.files.get(path))
            self.files[path] = "f" * len(self.commit)

    def _write(self, path: str, content: bytes | None) -> None:
        committed = self.uncommitted.pop(path, self.files.get(path))
        if content is None:
            self.files.pop(path, None)
        else:
            algorithm = "sha1" if len(self.commit) == 40 else "sha256"
            blob_id = hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()
            self.files[path] = blob_id
            if blob_id != committed:
                self._loose[blob_id] = content
        if self.files.get(path) != committed:
            self.uncommitted[path] = committed
            self.links.discard(path)


def commit_snapshot(
    repository: "Repository", commit: str, meanwhile: Callable[[], object] = lambda: None
) -> Snapshot:
    snapshot, git = Snapshot(repository, commit), repository.git
    start = len("100644 blob ")
    end = start + len(commit)
    with git.start("ls-tree", "-r", "-z", "--full-tree", commit) as listing:
        meanwhile()
        entries = split_names(git.finish(listing))
    snapshot.files = {entry[end + 1 :]: entry[start:end] for entry in entries}
    for entry in [entry for entry in entries if entry[1] != "0"]:
        path = entry.partition("\t")[2]
        if entry.startswith(_LINK_MODE):
            snapshot.links.add(path)
        elif entry.startswith(_SUBMODULE_MODE):
            snapshot.submodules.add(path)
            snapshot.files.pop(entry[end + 1 :], None)
    return snapshot


def working_snapshot(
    repository: "Repository", commit: str, meanwhile: Callable[[], object]
) -> Snapshot:
    git = repository.git
    git.disable_filters()
    with (
        git.start("ls-files", "-z", "--others", "--exclude-standard") as untracked,
        git.start("diff-index", "-z", "--name-only", "--ignore-submodules", commit, "--") as edited,
    ):
        snapshot = commit_snapshot(repository, commit, meanwhile)
        _add_edits(snapshot, split_names(git.finish(edited)))
        for path in split_names(git.finish(untracked)):
            # A nested repository is listed as its folder.
            if not path.endswith("/"):
                snapshot.add_from_disk(path)
    snapshot.on_disk = True
    return snapshot


def _add_edits(snapshot: Snapshot, paths: list[str]) -> None:
    """git lists every file whose times it does not know, as after a copy, and we may not tell it.

    So the files that were read and found unchanged are remembered here.
    """
    repository = snapshot.repository
    key = f"unchanged files {repository.root}"
    known: set[object] = (repository.cache.get(key) if paths else None) or set()
    unchanged: set[object] = set()
    for path in paths:
        try:
            status = os.lstat(f"{repository.root}/{path}")
            mark = (path, snapshot.files.get(path), status.st_ctime_ns, status.st_ino)
            settled = status.st_ctime < time.time() - _CLOCK_GRAIN_SECONDS
        except OSError:
            mark, settled = None, False
        if mark not in known:
            snapshot.add_from_disk(path)
        if settled and path not in snapshot.uncommitted:
            unchanged.add(mark)
    if not unchanged <= known:
        repository.cache.put(key, unchanged)


def as_text(content: bytes) -> str:
    """Text as every reader here sees it: no byte-order mark, and LF line ends."""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def ancestors(path: str) -> list[str]:
    """The folders above `path`, outermost first, without the root."""
    return [path[:index] for index, character in enumerate(path) if character == "/"]
