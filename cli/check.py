"""`memvet check`: report what the code contradicts, and gate a pipeline on it."""

import argparse
import importlib
import os
import sys

from ..checks.gate import Policy, Verdict, run_gate
from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from ..memories.model import SEVERITIES
from ..memories.settings import FAIL_ON
from .options import add_as_of, now, open_repository
from .terminal import one_line

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab", "markdown")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="only the memories in these files and folders")
    add("--base", metavar="REF", help="fail only on what is new since the merge base with REF")
    add(
        "--severity",
        type=str.lower,
        choices=SEVERITIES,
        help="fail only on memories of this severity and above",
    )
    add(
        "--fail-on",
        type=str.lower,
        choices=FAIL_ON,
        help="what fails; each includes those before it (default: contradiction)",
    )
    add("--all", action="store_true", help="also list known findings, and show suspects in full")
    add("--format", choices=FORMATS, default="full")
    add("--fix", action="store_true", help="make the replacements that are proven")
    add("--diff", action="store_true", help="show those replacements, and write nothing")
    add(
        "--write-baseline",
        action="store_true",
        help="record the present findings, so that only later ones fail",
    )
    add_as_of(parser)
    parser.epilog = "Exit 0: nothing fails. 1: findings that fail. 2: could not check."


def run(args: argparse.Namespace) -> int:
    with open_repository() as repository:
        snapshot = repository.working_tree()
        paths = tuple(_from_root(snapshot, path) for path in args.paths)
        policy = Policy(
            args.base, args.severity, args.fail_on, () if "." in paths else paths, args.all
        )
        verdict = run_gate(snapshot, policy, now(args).date())
        print(importlib.import_module(f".reports.{args.format}", __package__).render(verdict))
    _explain(verdict)
    return verdict.exit_code


def _from_root(snapshot: Snapshot, path: str) -> str:
    if not os.path.exists(path):
        raise MemvetError(f"{path} does not exist")
    relative = os.path.relpath(os.path.realpath(path), snapshot.repository.root)
    if (target := snapshot.follow(relative)) is None:
        raise MemvetError(f"{path} is outside the repository, {snapshot.repository.root}")
    return target


def _explain(verdict: Verdict) -> None:
    sys.stdout.flush()
    for obstacle in verdict.obstacles:
        _log(obstacle)
    for notice in verdict.notices:
        if notice.kind == "unreadable":
            _log(
                f"could not check {notice.file}; mend it, or list it under `exclude` in the settings"
            )
    if not (verdict.memories or verdict.obstacles or verdict.notices):
        _log(
            "found no memories (CLAUDE.md, AGENTS.md, rule files or a store), so nothing was checked"
        )


def _log(message: str) -> None:
    print(f"memvet: {one_line(message)}", file=sys.stderr)
