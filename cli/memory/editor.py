"""Writing in the person's own editor, without ever losing what they wrote."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...codebase.errors import MemvetError, Refused
from ...codebase.repository import Repository
from ...memories.catalog import VersionConflict
from ...memories.documents import as_document
from ...memories.model import Memory
from ...memories.parsing import checked_text
from ..terminal import ask
from .output import note

_CHOICES = "[r]eload it and edit again, [k]eep your text aside and stop, or [o]verwrite it? "


def compose(repository: Repository, text: str, save: Callable[[str], Memory]) -> Memory:
    draft = _Draft(repository, text)
    try:
        memory = save(draft.edited())
    except MemvetError:
        draft.keep()
        raise
    draft.discard()
    return memory


def revise(repository: Repository, memory: Memory, save: Callable[[str, Memory], Memory]) -> Memory:
    """`save` takes the new text, and the version of the memory that it is to replace."""
    while True:
        try:
            return compose(repository, as_document(memory), partial(_saved, memory, save))
        except _Reload as reload:
            memory = reload.current


class _Reload(Refused):
    def __init__(self, current: Memory) -> None:
        self.current = current


def _saved(memory: Memory, save: Callable[[str, Memory], Memory], text: str) -> Memory:
    if text == as_document(memory):
        return memory
    while True:
        try:
            return save(text, memory)
        except VersionConflict as conflict:
            note(f"{memory.id} was changed while you were editing it.")
            answer, memory = (ask(_CHOICES) or "").lower()[:1], conflict.current
            if answer == "r":
                raise _Reload(memory) from conflict
            if answer != "o":
                raise


class _Draft:
    def __init__(self, repository: Repository, text: str) -> None:
        self._editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        if not self._editor and not sys.stdin.isatty():
            raise MemvetError("there is no text: pass --body, pipe it in, or set EDITOR")
        folder = Path(repository.state_dir, "drafts")
        folder.mkdir(parents=True, exist_ok=True)
        self._first = text.encode(errors="replace")
        with tempfile.NamedTemporaryFile(suffix=".md", dir=folder, delete=False) as file:
            file.write(self._first)
        self._path = Path(file.name)

    def edited(self) -> str:
        # As git does it: the variable may hold arguments.
        command = ["sh", "-c", f'{self._editor or "vi"} "$@"', "editor", str(self._path)]
        if code := subprocess.run(command).returncode:
            raise Refused(f"the editor exited with {code}; nothing was saved")
        return checked_text(self._path.read_bytes())

    def keep(self) -> None:
        if self._path.read_bytes() == self._first:
            self.discard()
        else:
            note(f"Your text is kept in {self._path}")

    def discard(self) -> None:
        self._path.unlink()
