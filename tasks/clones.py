"""A bare clone that memvet keeps of a remote: its tracked branch and its `memvet/` branches."""

import hashlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from git import Git, Repo

from ..codebase.errors import MemvetError
from .remotes import Remote, redact

BRANCH_PREFIX = "memvet/"
FETCH_SECONDS = 1800
ANSWER_SECONDS = 60

_HEADS = "refs/heads/"
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": str(ANSWER_SECONDS),
}


class Listing(NamedTuple):
    """The tracked branch's name, and the commit of it and of each `memvet/` branch."""

    branch: str
    heads: dict[str, str]

    @property
    def tip(self) -> str:
        return self.heads[self.branch]

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii((self.branch, sorted(self.heads.items()))).encode()).hexdigest()


class Clone:
    """For sharing between threads, but not between processes. `stop` ends a git that is running."""

    def __init__(
        self, folder: Path, remote: Remote, branch: str | None, stop: threading.Event
    ) -> None:
        self.folder = folder
        self.remote = remote
        self._branch = branch
        self._stop = stop
        self._lock = threading.Lock()
        self._prepared = False

    def ask(self) -> Listing:
        """What the remote has now."""
        wanted = _HEADS + self._branch if self._branch else "HEAD"
        branch, heads = self._branch, dict[str, str]()
        answer = self.git("ls-remote", "--symref", "origin", wanted, f"{_HEADS}{BRANCH_PREFIX}*")
        for value, name in (line.split("\t") for line in answer.splitlines()):
            if name == wanted and value.startswith("ref: "):
                branch = branch or value.removeprefix(f"ref: {_HEADS}")
            elif name == wanted and branch:
                heads[branch] = value
            elif name.startswith(_HEADS + BRANCH_PREFIX) and not value.startswith("ref: "):
                heads[name.removeprefix(_HEADS)] = value
        if branch is None or branch not in heads:
            lacking = f"branch {branch!r}" if branch else "default branch with commits"
            raise MemvetError(f"{self.remote.address} has no {lacking}; set `branch` for it")
        if branch.startswith(BRANCH_PREFIX):
            raise MemvetError(f"cannot track {branch}: {BRANCH_PREFIX} is where approvals go")
        return Listing(branch, heads)

    def held(self) -> Listing | None:
        """What the last fetch brought; None before the first."""
        if not (self.folder / "config").exists():
            return None
        refs = self.git("for-each-ref", "--format=%(HEAD)%(objectname) %(refname:strip=2)", _HEADS)
        rows = [(line[0], *line[1:].split(" ")) for line in refs.splitlines()]
        if not (branch := next((name for mark, _, name in rows if mark == "*"), None)):
            return None
        heads = {n: commit for _, commit, n in rows if n == branch or n.startswith(BRANCH_PREFIX)}
        return Listing(branch, heads)

    def fetch(self) -> Listing:
        """Become like the remote, whatever it rewrote or deleted."""
        with self._lock:
            offered, held = self.ask(), self.held()
            if offered == held:
                return offered
            self._prepare(offered)
            if held and held.branch != offered.branch:
                self.git("update-ref", "-d", _HEADS + held.branch)
            refs = [f"+{_HEADS}{n}:{_HEADS}{n}" for n in (offered.branch, f"{BRANCH_PREFIX}*")]
            self.git("fetch", "-q", "--prune", "--no-tags", "origin", *refs, seconds=FETCH_SECONDS)
            self.git("symbolic-ref", "HEAD", _HEADS + offered.branch)
            return self.held() or offered

    def git(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        seconds: float = ANSWER_SECONDS,
    ) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        # In a session of its own, ssh has no terminal to prompt on, and one signal ends it all.
        running = Git(self.folder).execute(
            ["git", *args],
            as_process=True,
            istream=subprocess.PIPE,  # pyright: ignore
            env=self._environment() | dict(env or {}),
            start_new_session=True,
        )
        process: subprocess.Popen[bytes] = running.proc  # pyright: ignore
        with process:
            output, complaint = self._finish(process, stdin, seconds)
        if process.returncode:
            cause = " ".join(redact(complaint.decode(errors="replace")).split())[-1000:]
            raise MemvetError(f"git {args[0]} failed for {self.remote.address}: {cause}")
        return os.fsdecode(output).rstrip("\n")

    def _finish(
        self, process: subprocess.Popen[bytes], stdin: bytes | None, seconds: float
    ) -> tuple[bytes, bytes]:
        deadline = time.monotonic() + seconds
        while not self._stop.is_set() and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(stdin, timeout=0.5)
            stdin = None
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        self._prepared = False
        if self._stop.is_set():
            raise MemvetError("memvet is stopping")
        raise MemvetError(f"{self.remote.address} gave no answer in {seconds:g} seconds")

    def _prepare(self, offered: Listing) -> None:
        if self._prepared and (self.folder / "config").exists():
            return
        # A git that was killed leaves its locks, and they would fail every later fetch.
        for lock in [*self.folder.glob("*.lock"), *self.folder.glob("refs/**/*.lock")]:
            lock.unlink()
        algorithm = "sha1" if len(offered.tip) == 40 else "sha256"
        with Repo.init(self.folder, bare=True, object_format=algorithm):
            self._prepared = True

    def _environment(self) -> dict[str, str]:
        """Settings go by the environment, so that the clone's own files never hold an address."""
        env = self.remote.git_environment() | {
            "GIT_DIR": str(self.folder),
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
        }
        number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for key, value in (_SETTINGS | self.remote.git_settings()).items():
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
            number += 1
        return env | {"GIT_CONFIG_COUNT": str(number)}
