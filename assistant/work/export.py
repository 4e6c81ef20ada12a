"""A commit's files in a temporary folder, for an assistant to read."""

import shutil
from contextlib import suppress
from pathlib import Path

from ...codebase.errors import Unreadable
from ...codebase.snapshot import Snapshot


def export(snapshot: Snapshot, scratch: str) -> str:
    """The folder, which replaces any earlier one in `scratch`. Links are left out, since they can
    lead anywhere, and so are files too large to read."""
    folder = Path(scratch, snapshot.commit)
    if not folder.exists():
        for earlier in Path(scratch).iterdir():
            shutil.rmtree(earlier, ignore_errors=True)
        folder.mkdir()
        for path in snapshot.files.keys() - snapshot.links:
            # git never makes such a name, but a forged tree can hold one.
            if {"", "..", ".git"}.isdisjoint(path.lower().split("/")):
                with suppress(Unreadable):
                    content = snapshot.read(path)
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(content)
    return str(folder)
