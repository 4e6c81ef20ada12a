"""The one way that memvet changes a working tree."""

import os
import stat
import threading
from collections.abc import Generator, Iterable, Mapping
from contextlib import contextmanager, suppress

from ..codebase.errors import MemvetError, Refused
from ..codebase.git import split_names
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot, ancestors, as_text
from .fields import digest
from .locks import taken_within, try_lock
from .model import Plan, is_key_link
from .rewriting import rewrite

LOCK_WAIT_SECONDS = 60

_held: set[tuple[int, str]] = set()


class WriteConflict(Refused):
    """A file is no longer what a change was planned against."""


@contextmanager
def write_lock(repository: Repository) -> Generator[None]:
    """One writer at a time, across processes and threads. Its holder may take it again."""
    holder = (threading.get_ident(), repository.state_dir)
    if holder in _held:
        yield
        return
    os.makedirs(repository.state_dir, exist_ok=True)
    with open(os.path.join(repository.state_dir, "write.lock"), "ab") as lock:
        if not taken_within(LOCK_WAIT_SECONDS, lambda: try_lock(lock.fileno())):
            raise MemvetError(
                f"another memvet has been writing for {LOCK_WAIT_SECONDS} seconds; try again"
            )
        _held.add(holder)
        try:
            yield
        finally:
            _held.discard(holder)


def content_of(snapshot: Snapshot, path: str) -> bytes | None:
    return snapshot.read(path) if path in snapshot.files else None


def refuse_ignored(snapshot: Snapshot, paths: Iterable[str]) -> None:
    """memvet would never see a new file that git ignores, and no commit would have it."""
    new = "".join(f"{path}\0" for path in paths if path not in snapshot.files)
    # It exits 128 for a path behind a symlink, which the writer refuses in plainer words.
    command = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
    git = snapshot.repository.git
    if ignored := new and git.run(*command, stdin=os.fsencode(new), ok=(0, 1, 128)):
        raise Refused(
            f"git ignores {split_names(ignored)[0]}; memvet keeps it in git, so un-ignore it"
        )


def apply_plan(snapshot: Snapshot, plan: Mapping[str, bytes | None]) -> None:
    write_files(snapshot.repository, plan, {path: content_of(snapshot, path) for path in plan})


def write_files(
    repository: Repository, plan: Mapping[str, bytes | None], expected: Mapping[str, bytes | None]
) -> None:
    """Write `plan` if every file is as `expected`, or already as planned; else write nothing.

    Each file changes atomically, so repeating a call that was killed completes it.
    """
    with write_lock(repository):
        due: Plan = {}
        for path, content in plan.items():
            location = _locate(repository, path)
            present = _read(location)
            if _same(present, content):
                continue
            if not _same(present, expected.get(path)):
                raise WriteConflict(f"{path} changed in the meantime; nothing was written")
            if present and content and present != expected.get(path):
                content = rewrite(present, as_text(content))
            due[path] = content
        _commit(repository.root, due)


def _locate(repository: Repository, path: str) -> str:
    if repository.bare:
        raise MemvetError(f"{repository.root} has no working tree to write to")
    location = os.path.join(repository.root, path)
    parts = path.split("/")
    if "\0" in path or any(part.lower() in ("", ".", "..", ".git") for part in parts):
        raise Refused(f"{path!r} is not a file of the working tree")
    real = os.path.dirname(location) if is_key_link(path) else location
    if os.path.realpath(real) != real:
        raise Refused(f"{path} is a symlink or lies behind one; memvet writes only real files")
    is_folder = os.path.isdir(location) and not os.path.islink(location)
    if is_folder or location.startswith(repository.git_dir + "/"):
        raise Refused(f"{path!r} is not a file of the working tree")
    return location


def _read(location: str) -> bytes | None:
    if os.path.islink(location):
        return os.fsencode(os.readlink(location))
    if not os.path.isfile(location):
        return None
    with open(location, "rb") as file:
        return file.read()


def _same(present: bytes | None, wanted: bytes | None) -> bool:
    # With autocrlf, git holds LF where the checkout has CRLF.
    return present == wanted or (present is not None and present.replace(b"\r\n", b"\n") == wanted)


def _commit(root: str, due: Plan) -> None:
    """Everything is on disk before anything is renamed, so a full disk changes nothing."""
    staged: dict[str, str] = {}
    try:
        for path, content in sorted(due.items(), key=lambda item: _turn(root, item[0])):
            if content is not None:
                staged[path] = _temporary(root, path)
                _stage(staged[path], root, path, content)
        for path, temporary in staged.items():
            os.makedirs(os.path.dirname(os.path.join(root, path)), exist_ok=True)
            os.replace(temporary, os.path.join(root, path))
        for path in sorted(due.keys() - staged.keys()):
            _remove(root, path)
    except OSError as error:
        for temporary in staged.values():
            with suppress(OSError):
                os.remove(temporary)
        raise MemvetError(f"cannot write {', '.join(sorted(due)[:3])}: {error.strerror}") from error


def _turn(root: str, path: str) -> tuple[bool, str]:
    # doctrine fails on a folder without its TOML, and otherwise wants the body written first.
    founds_folder = path.endswith(".toml") and not os.path.exists(os.path.join(root, path))
    return not founds_folder, path


def _temporary(root: str, path: str) -> str:
    """In the nearest folder that exists. What a killed write left for `path` is cleared away."""
    folders = (os.path.join(root, folder) for folder in ("", *ancestors(path)))
    names = [f"{folder}/.memvet-{digest(path)}.tmp" for folder in folders if os.path.isdir(folder)]
    for name in filter(os.path.lexists, names):
        os.remove(name)
    return names[-1]


def _stage(temporary: str, root: str, path: str, content: bytes) -> None:
    if is_key_link(path):
        os.symlink(content, temporary)
        return
    with open(temporary, "xb") as file:
        with suppress(FileNotFoundError):
            os.fchmod(file.fileno(), stat.S_IMODE(os.stat(os.path.join(root, path)).st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _remove(root: str, path: str) -> None:
    os.remove(os.path.join(root, path))
    with suppress(OSError):
        for folder in reversed(ancestors(path)):
            os.rmdir(os.path.join(root, folder))
