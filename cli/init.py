"""`memvet init`: show what there is, and connect the editors to it."""

import argparse
import os
import shlex
import shutil
from collections import Counter

from ..assistant.setup.editors import EDITORS
from ..assistant.setup.plan import Setup, plan_setup
from ..codebase.errors import MemvetError, Refused
from ..codebase.plurals import counted
from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog
from ..memories.formats.locations import decision_records
from ..memories.model import DOCTRINE_STORE, NATIVE_STORE
from ..memories.writer import apply_plan, refuse_ignored
from ..tasks.patches import diff_of, edits_of
from .options import add_format, open_repository
from .reports.patch import painted
from .terminal import confirmed, one_line, print_json, warn

_MAX_PLACES = 12
_STORES = {"memvet": NATIVE_STORE, "doctrine": DOCTRINE_STORE}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--editor",
        action="append",
        choices=EDITORS,
        help="set up only this one; may be repeated (default: all)",
    )
    parser.add_argument(
        "--command",
        default="memvet",
        metavar="CMD",
        help="how editors start memvet, such as 'uv run memvet' (default: memvet)",
    )
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("-y", "--yes", action="store_true", help="write without asking")
    answer.add_argument("--diff", action="store_true", help="show the changes, and write nothing")
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    memvet = _portable_words(args.command)
    with open_repository() as repository:
        catalog = Catalog(repository.working_tree())
        setup = plan_setup(catalog.snapshot, catalog.settings, args.editor or [*EDITORS], memvet)
        if args.format == "text":
            _show(catalog, setup)
        written = bool(setup.files) and _agreed(args)
        report = _report(catalog, setup) | {"written": written}
        if written:
            apply_plan(setup.snapshot, dict(setup.files))
        ignored = _ignored(repository.at("HEAD"), setup) if written else []
    if args.format == "json":
        print_json(report)
    else:
        print(_closing(setup, written))
    for problem in setup.problems:
        warn(f"left {problem.file} as it is: {problem.message}")
    if ignored:
        warn(f"git ignores {' and '.join(ignored)}; `git add -f` shares that with your team too")
    if not shutil.which(memvet[0]):
        advice = "put it there, or say how to start memvet with --command"
        warn(f"editors look for {memvet[0]} on PATH; {advice}")
    return 2 if setup.problems else 0


def _portable_words(command: str) -> list[str]:
    try:
        words = shlex.split(command) or ["memvet"]
    except ValueError as error:
        raise MemvetError(f"cannot read --command: {error}") from error
    if any(os.path.isabs(os.path.expanduser(word.rpartition("=")[2])) for word in words):
        raise MemvetError(
            "--command names a path of this machine, and goes into files that your team shares; "
            "use a program on PATH"
        )
    return words


def _ignored(committed: Snapshot, setup: Setup) -> list[str]:
    ignored: list[str] = []
    for file in setup.files:
        try:
            refuse_ignored(committed, [file])
        except Refused:
            ignored.append(file)
    return ignored


def _places(catalog: Catalog) -> dict[str, int]:
    return dict(Counter(_STORES.get(m.source, m.file) for m in catalog.memories).most_common())


def _diff(setup: Setup) -> str:
    return diff_of(edits_of(setup.snapshot, setup.files))


def _report(catalog: Catalog, setup: Setup) -> dict[str, object]:
    return {
        "memories": _places(catalog),
        "decision_records": decision_records(catalog.snapshot),
        "files": list(setup.files),
        "diff": _diff(setup),
        "problems": [p._asdict() for p in (*catalog.collection.problems, *setup.problems)],
    }


def _show(catalog: Catalog, setup: Setup) -> None:
    places = list(_places(catalog).items())
    found = counted(len(catalog.memories), "memory", "memories")
    print(f"Found {found}:" if places else "Found no memories yet; `memvet memory add` makes one.")
    for place, count in places[:_MAX_PLACES]:
        print(f"{count:7,}  {one_line(place)}")
    if rest := places[_MAX_PLACES:]:
        print(f"{sum(count for _, count in rest):7,}  in {counted(len(rest), 'more file')}")
    for problem in catalog.collection.problems:
        print(one_line(f"Cannot read {problem.file}: {problem.message}"))
    if not catalog.settings.decision_records and (records := decision_records(catalog.snapshot)):
        example = one_line(records[0])
        print(f"Not watched so far: {counted(len(records), 'decision record')}, like {example}")
    print(f"\n{painted(_diff(setup))}" if setup.files else "", flush=True)


def _agreed(args: argparse.Namespace) -> bool:
    was_shown = args.format == "text" and not args.diff
    return args.yes or (was_shown and confirmed("Write these changes?"))


def _closing(setup: Setup, written: bool) -> str:
    if written:
        return (
            f"Wrote {counted(len(setup.files), 'file')}. Commit them, and restart your editor: "
            "it will ask whether to trust them.\nNext: memvet check"
        )
    if setup.files:
        return "Nothing was written. `memvet init --yes` writes these changes."
    return "Nothing to change."
