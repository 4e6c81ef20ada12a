"""Running a headless assistant: the prompt goes to its input, and its output is the answer."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from ...codebase.errors import MemvetError
from ...codebase.snapshot import as_text
from .answers import SCHEMA

MAX_OUTPUT_BYTES = 16 << 20

_SCHEMA_FILE = "{schema}"
_PRESETS = {
    "claude": (
        *("-p", "--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"),
        # No hook, MCP server or setting of the repository: each can name a program to run.
        *("--setting-sources", "user", "--settings", '{"disableAllHooks": true}'),
        *("--strict-mcp-config", "--no-session-persistence"),
        *("--output-format", "json", "--json-schema", json.dumps(SCHEMA)),
    ),
    "codex": (
        *("exec", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check"),
        *("--output-schema", _SCHEMA_FILE, "-"),
    ),
}
_SPELLED_OUT = (["claude", "-p"], ["codex", "exec"])


class AgentFailed(MemvetError):
    """The assistant's program gave no answer."""


class Agent:
    """A preset's name, or a command line. No shell reads it."""

    def __init__(self, command: str) -> None:
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise MemvetError(f"cannot read the agent's command line: {error}") from error
        if not words or not (program := shutil.which(words[0])):
            raise MemvetError(
                f"the agent {command!r} is not a program on PATH; "
                f"give {', '.join(_PRESETS)} or a command line"
            )
        self.name = os.path.basename(program)
        self.is_preset = words[0] in _PRESETS and (len(words) == 1 or words in _SPELLED_OUT)
        arguments = _PRESETS[words[0]] if self.is_preset else words[1:]
        self._words = [os.path.abspath(program), *arguments]

    def ask(self, prompt: str, folder: str, deadline: float, stop: Event) -> str:
        """Its output. `deadline` is on the clock of `time.monotonic`."""
        with TemporaryDirectory(prefix="memvet-agent-") as scratch:
            given, output, errors, schema = (
                Path(scratch, name) for name in ("prompt", "output", "errors", "schema.json")
            )
            given.write_text(prompt, "utf-8", "replace")
            schema.write_text(json.dumps(SCHEMA))
            words = [str(schema) if word == _SCHEMA_FILE else word for word in self._words]
            process = self._start(words, folder, given, output, errors)
            try:
                self._wait(process, (output, errors), deadline, stop)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            if process.returncode:
                # Claude reports a failed login on standard output.
                said = as_text(errors.read_bytes()[-500:] + output.read_bytes()[-500:]).strip()
                raise AgentFailed(f"{self.name} exited with {process.returncode}: {said}")
            return as_text(output.read_bytes())

    def _start(
        self, words: list[str], folder: str, given: Path, output: Path, errors: Path
    ) -> subprocess.Popen[bytes]:
        # memvet's own variables hold a server's passwords.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("MEMVET_")}
        with given.open("rb") as stdin, output.open("wb") as stdout, errors.open("wb") as stderr:
            try:
                return subprocess.Popen(
                    words,
                    cwd=folder,
                    env=environment,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except OSError as error:
                raise AgentFailed(f"cannot start {self.name}: {error.strerror}") from error

    def _wait(
        self, process: subprocess.Popen[bytes], logs: tuple[Path, ...], deadline: float, stop: Event
    ) -> None:
        while process.returncode is None:
            if stop.is_set() or time.monotonic() >= deadline:
                raise AgentFailed(f"{self.name} was ended before it had answered")
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
            if sum(log.stat().st_size for log in logs) > MAX_OUTPUT_BYTES:
                raise AgentFailed(f"{self.name} printed more than {MAX_OUTPUT_BYTES >> 20} MiB")
