"""Queues of 100 tasks and of 10,000, for timing what serves them.

Each live task has a memory of its own, so 10,000 are measured twice: all of them live, and
with all but 100 closed and their memories deleted.
"""

import shutil
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from processes import git

from memvet.codebase.repository import Repository
from memvet.tasks.auditing import run_audit
from memvet.tasks.listing import count_by_state
from memvet.tasks.queue import open_queue

FEW, MANY = 100, 10_000
SECTIONS_A_FILE = 50


class Checkout(NamedTuple):
    folder: Path
    live: int
    # The one that made every memory stale.
    commit: str

    def edit_source(self, turn: int) -> None:
        (self.folder / "main.py").write_text(f"TURN = {turn}\n")


def compare(heading: str, measure: Callable[[Checkout], dict[str, float]]) -> None:
    """Prints each figure of `measure` for each queue, and its ratio to that of the smallest."""
    with tempfile.TemporaryDirectory() as scratch:
        few, many = build(Path(scratch, "few"), FEW), build(Path(scratch, "many"), MANY)
        closed = mostly_closed(many, Path(scratch, "closed"))
        base, *others = map(measure, (few, closed, many))
    print(f"{heading:32}{FEW:>6}{f'{MANY:,}, {FEW} live':>20}{f'{MANY:,} live':>20}")
    for name, figure in base.items():
        cells = (f"{each[name]:.0f} ({each[name] / figure:.1f}x)" for each in others)
        print(f"{name:32}{figure:6.0f}{''.join(cell.rjust(20) for cell in cells)}")


def build(folder: Path, size: int) -> Checkout:
    """One commit moves the file that every memory names."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    (folder / "steps.py").write_text("STEPS = []\n")
    (folder / "main.py").write_text("TURN = None\n")
    for first in range(0, size, SECTIONS_A_FILE):
        (folder / f"part{first}").mkdir()
        numbers = range(first, first + SECTIONS_A_FILE)
        notes = (f"## Step {n}\n\nStep {n} is listed in `../steps.py`.\n\n" for n in numbers)
        (folder / f"part{first}/AGENTS.md").write_text("".join(notes))
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Add the steps")
    git(folder, "mv", "steps.py", "stages.py")
    git(folder, "commit", "-qm", "Rename them")
    return _audited(Checkout(folder, size, git(folder, "rev-parse", "HEAD").strip()))


def mostly_closed(source: Checkout, folder: Path) -> Checkout:
    shutil.copytree(source.folder, folder)
    git(folder, "reset", "-q")
    git(folder, "rm", "-qr", *(f"part{n}" for n in range(FEW, source.live, SECTIONS_A_FILE)))
    git(folder, "commit", "-qm", "Drop most notes")
    return _audited(source._replace(folder=folder, live=FEW))


def _audited(checkout: Checkout) -> Checkout:
    with Repository(checkout.folder) as repository, open_queue(repository) as queue:
        run_audit(queue, now=datetime.now(UTC))
        assert count_by_state(queue.store)["open"] == checkout.live
    return checkout
