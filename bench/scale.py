"""How time and memory grow from a generated repository to one ten times its size.

python bench/scale.py FOLDER [--files 100000]
"""

import argparse
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from processes import MEMVET, Cost, git, in_turn, measure

_FIRST_SECOND = 1_700_000_000
_RENAMED_ONE_IN = 50
_VOCABULARY = [
    a + b for a in "ba de fi go ku la me ni po ru sa te".split() for b in "lim nor tas vek".split()
]


def _path(number: int) -> str:
    return f"src/area{number // 1000}/part{number // 50 % 20}/unit{number}.py"


def _source(number: int, revision: int, name: str) -> str:
    helpers = "".join(
        f"\n\ndef step_{number}_{n}(rows):\n    return [row.value + {n} for row in rows]\n"
        for n in range(6)
    )
    return (
        f"LIMIT_{number} = 40\nREVISION = {revision}\n\n\ndef {name}_{number}(items, rate):\n"
        f"    return sum(item.price * rate for item in items) + {number}\n{helpers}"
    )


def _memory(number: int, chance: random.Random) -> str:
    advice = " ".join(chance.choices(_VOCABULARY, k=40))
    return (
        f"---\ntitle: Totals of unit {number}\nlifespan: identity\npaths: [{_path(number)}]\n---\n"
        f"Call `total_{number}()` in `{_path(number)}` for every sum. `LIMIT_{number}` is 40.\n\n"
        f"{advice}.\n"
    )


def _history(files: int) -> Iterator[dict[str, str]]:
    """Half as many commits as files, and a tenth as many memories, written along the way."""
    chance = random.Random(1)
    names = dict.fromkeys(range(files), "total")
    yield {_path(n): _source(n, 0, "total") for n in names}
    for commit in range(1, files // 2):
        number = chance.randrange(files)
        if commit % _RENAMED_ONE_IN == 0:
            number = chance.randrange(commit // 5) * 10
            names[number] = "gross"
        change = {_path(number): _source(number, commit, names[number])}
        if commit % 5 == 1:
            subject = commit // 5 * 10
            change[f".memvet/memories/unit-{subject}.md"] = _memory(subject, chance)
        yield change


def generate(folder: Path, files: int) -> None:
    if folder.exists():
        return
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    stream: list[str] = []
    for number, change in enumerate(_history(files)):
        when = _FIRST_SECOND + number * 600
        stream.append(
            f"commit refs/heads/main\ncommitter B <b@example.invalid> {when} +0000\ndata 0\n"
        )
        stream += [f"M 100644 inline {p}\ndata {len(text)}\n{text}\n" for p, text in change.items()]
    git(folder, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")


def costs(folder: Path, rounds: int) -> dict[str, Cost]:
    edited, tip = folder / _path(0), git(folder, "rev-parse", "HEAD").strip()

    def cold(command: str) -> Cost:
        shutil.rmtree(folder / ".git/memvet", ignore_errors=True)
        return measure([MEMVET, command], folder)

    def after_an_edit(command: str) -> Cost:
        edited.write_text(edited.read_text() + "EXTRA = 1\n")
        if command == "audit":
            git(folder, "commit", "-qam", "edit")
        return measure([MEMVET, command], folder)

    try:
        found = {"cold check": cold("check")}
        found |= in_turn(rounds, {"warm check": lambda: after_an_edit("check")})
        found["cold audit"] = cold("audit")
        return found | in_turn(rounds, {"audit after a commit": lambda: after_an_edit("audit")})
    finally:
        git(folder, "reset", "-q", "--hard", tip)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the repositories are made and kept")
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    results: list[dict[str, Cost]] = []
    for files in (args.files // 10, args.files):
        generate(args.folder / str(files), files)
        results.append(costs(args.folder / str(files), args.rounds))
    small, large = results
    for name, cost in large.items():
        print(
            f"{name:22} time x{cost.seconds / small[name].seconds:4.1f} ({cost.seconds:.1f} s)"
            f"   CPU x{cost.cpu_seconds / small[name].cpu_seconds:4.1f} ({cost.cpu_seconds:.1f} s)"
            f"   memory x{cost.peak_megabytes / small[name].peak_megabytes:4.1f}"
            f" ({cost.peak_megabytes:.0f} MB)"
        )
    share = large["cold audit"].seconds / large["audit after a commit"].seconds
    print(f"an audit after a commit costs 1/{share:.0f} of a cold one")


if __name__ == "__main__":
    main()
