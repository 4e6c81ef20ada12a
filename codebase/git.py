"""Every read of a git repository, with its hooks, filters and helper programs switched off."""

import os
import select
import subprocess
from collections.abc import Iterable, Sequence

from .errors import MemvetError, Unreadable

TIMEOUT_SECONDS = 300
MAX_BLOB_BYTES = 4 * 1024 * 1024
FIRST_PARENT_LOG = (
    "log",
    "--first-parent",
    "--diff-merges=first-parent",
    "--no-renames",
    "--no-notes",
)

_NEUTRAL_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    # Filling a larger one costs more in page faults than it saves.
    "core.deltaBaseCacheLimit": "24m",
    "log.showSignature": "false",
    "log.showRoot": "true",
    "log.follow": "false",
    "diff.relative": "false",
    "diff.orderFile": os.devnull,
    "diff.algorithm": "myers",
    "color.ui": "false",
    "i18n.logOutputEncoding": "UTF-8",
}
# A git hook inherits these, and they would override the folder that we were asked to read.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    # A partial clone would otherwise fetch what it lacks, through a program that it names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}


class GitFailed(MemvetError):
    """git refused, or took too long."""


class Git:
    """One repository's plumbing. Not for sharing between threads; `close` ends its child."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._settings = dict(_NEUTRAL_SETTINGS)
        self._reader: subprocess.Popen[bytes] | None = None
        # The blobs that were asked for and that this clone lacks.
        self.lacking: set[str] = set()

    def run(self, *args: str, stdin: bytes | None = None, ok: Sequence[int] = (0,)) -> bytes:
        with self.start(*args, stdin=subprocess.PIPE) as process:
            return self.finish(process, stdin, ok)

    def line(self, *args: str, ok: Sequence[int] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).rstrip("\n")

    def start(self, *args: str, stdin: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        """Start git without waiting, so that several commands can work at once."""
        inherited = {k: v for k, v in os.environ.items() if k not in _REDIRECTIONS}
        settings = [word for pair in self._settings.items() for word in ("-c", "=".join(pair))]
        try:
            return subprocess.Popen(
                ["git", "-C", self.folder, *settings, *args],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=inherited | _ENVIRONMENT,
            )
        except FileNotFoundError as error:
            raise GitFailed("git is not installed, or not on PATH") from error

    def finish(
        self, process: subprocess.Popen[bytes], stdin: bytes | None = None, ok: Sequence[int] = (0,)
    ) -> bytes:
        try:
            output, complaint = process.communicate(stdin, TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise self._give_up(process) from error
        if process.returncode not in ok:
            raise GitFailed(f"git: {complaint.decode(errors='replace').strip()}")
        return output

    def disable_filters(self) -> None:
        """Needed before git looks at work-tree files: no single switch turns filters off."""
        keys = self.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
        for key in split_names(keys):
            driver = key.rpartition(".")[0]
            if "=" in driver:
                raise GitFailed(f"cannot switch off the git filter {driver!r}: rename it")
            self._settings |= {f"{driver}.{k}": "" for k in ("clean", "process", "required")}

    def blob(self, blob_id: str) -> bytes:
        reader = self._reader = self._reader or self.start(
            "cat-file", "--batch", stdin=subprocess.PIPE
        )
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{blob_id}\n".encode())
        reader.stdin.flush()
        self._await_output(reader)
        header = reader.stdout.readline().split()
        if len(header) != 3:
            # In a partial clone, git exits on an object that it may not fetch.
            if not header:
                self.close()
            self.lacking.add(blob_id)
            raise Unreadable("its content is absent from this clone")
        size = int(header[2])
        if size > MAX_BLOB_BYTES:
            self.close()
            raise too_large()
        content = reader.stdout.read(size)
        reader.stdout.read(1)
        return content

    def absent(self, blob_ids: Iterable[str]) -> set[str]:
        """Those of `blob_ids` that this clone lacks."""
        wanted = set(blob_ids)
        command = ("rev-list", "--objects", "--missing=allow-any", "--ignore-missing", "--stdin")
        present = self.run(*command, stdin="".join(f"{blob}\n" for blob in wanted).encode())
        absent = wanted - set(present.decode().split())
        self.lacking |= absent
        return absent

    def close(self) -> None:
        reader, self._reader = self._reader, None
        if reader:
            with reader:
                reader.kill()

    def _await_output(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        watch = select.poll()
        watch.register(process.stdout, select.POLLIN)
        if not watch.poll(TIMEOUT_SECONDS * 1000):
            raise self._give_up(process)

    def _give_up(self, process: subprocess.Popen[bytes]) -> GitFailed:
        process.kill()
        return GitFailed(f"git gave no answer in {TIMEOUT_SECONDS} seconds, in {self.folder}")


def too_large() -> Unreadable:
    return Unreadable(f"it is larger than the limit of {MAX_BLOB_BYTES >> 20} MiB")


def split_names(output: bytes) -> list[str]:
    """The fields of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def blob_or_none(blob: bytes) -> str | None:
    """git writes zeros for the side of a change that has no file."""
    return blob.decode() if blob.strip(b"0") else None
