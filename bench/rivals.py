"""`memvet check` against docrot, as whole processes, on the same memory files.

python bench/rivals.py --docrot PATH CHECKOUT...

Each round edits another source file before each warm run, and puts it back. "warm" and "hook" add
blank lines in its middle; "undone" takes back the last commit's whole change to it.
"""

import argparse
import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from processes import MEMVET, Cost, git, in_turn, measure

from memvet.codebase.filetypes import is_test
from memvet.codebase.languages import can_parse
from memvet.codebase.repository import Repository
from memvet.memories.discovery import load_memories
from memvet.memories.model import DOCTRINE_STORE
from memvet.memories.settings import load_settings


def memory_files(folder: Path) -> list[str]:
    """A store goes by its folder, since docrot takes minutes over hundreds of arguments."""
    with Repository(folder) as repository:
        snapshot = repository.working_tree()
        files = {m.file for m in load_memories(snapshot, load_settings(snapshot)).memories}
    return sorted({DOCTRINE_STORE if f.startswith(DOCTRINE_STORE) else f for f in files})


def recently_changed(folder: Path, count: int) -> list[Path]:
    """The files that people are working on, and so the likeliest to be edited next."""
    names = git(folder, "log", "-n500", "--format=", "--name-only", "--diff-filter=M").splitlines()
    sources = (name for name in dict.fromkeys(names) if can_parse(name) and not is_test(name))
    return [folder / name for name in sources if (folder / name).is_file()][:count]


def with_blank_lines(count: int, file: Path) -> bytes:
    """Each count makes another blob, so no run finds its file already parsed."""
    lines = file.read_bytes().splitlines(keepends=True)
    lines.insert(len(lines) // 2, b"\n" * count)
    return b"".join(lines)


def previous_version(file: Path) -> bytes:
    commit = git(file.parent, "log", "-n1", "--diff-filter=M", "--format=%H", "--", file.name)
    return git(file.parent, "show", f"{commit.strip()}^:./{file.name}").encode()


def compare(folder: Path, docrot: str, rounds: int) -> dict[str, Cost]:
    files, to_edit = memory_files(folder), recently_changed(folder, rounds)
    event = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "bench"}

    def cold() -> Cost:
        to_edit.append(to_edit.pop(0))
        shutil.rmtree(folder / ".git/memvet/cache", ignore_errors=True)
        return measure([MEMVET, "check"], folder)

    def after_an_edit(command: str, edit: Callable[[Path], bytes], stdin: bytes = b"") -> Cost:
        file = to_edit[0]
        content = file.read_bytes()
        file.write_bytes(edit(file))
        try:
            return measure([MEMVET, command], folder, stdin)
        finally:
            file.write_bytes(content)
            measure([MEMVET, "check"], folder)

    contenders = {
        "docrot": lambda: measure([docrot, "check", *files], folder),
        "cold": cold,
        "warm": lambda: after_an_edit("check", partial(with_blank_lines, 1)),
        "undone": lambda: after_an_edit("check", previous_version),
        "hook": lambda: after_an_edit(
            "hook", partial(with_blank_lines, 2), json.dumps(event | {"cwd": str(folder)}).encode()
        ),
    }
    return in_turn(rounds, contenders)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--docrot", default="docrot")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    for folder in args.checkouts:
        costs = compare(folder.resolve(), args.docrot, args.rounds)
        rival = costs.pop("docrot").seconds
        cells = (
            f"{name} {rival / c.seconds:.2f}x ({c.seconds:.2f} s)" for name, c in costs.items()
        )
        print(f"{folder.name}: docrot {rival:.2f} s; times faster:", ", ".join(cells), flush=True)


if __name__ == "__main__":
    main()
