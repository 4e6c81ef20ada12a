"""`memvet check`: report what the code contradicts, and gate a pipeline on it."""

import argparse
import importlib
import os
import sys
from datetime import date
from functools import partial
from types import ModuleType

from ..checks.policy import Outcome, Policy
from ..codebase.errors import MemvetError
from ..codebase.plurals import counted
from ..codebase.snapshot import Snapshot
from ..memories.model import SEVERITIES
from ..memories.settings import FAIL_ON
from .options import add_as_of, add_outside, now, open_repository
from .terminal import print_json, warn

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab", "markdown")
_MAX_PROCESSES = 4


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
    add_outside(parser)
    add_as_of(parser)
    parser.epilog = "Exit 0: nothing fails. 1: findings that fail. 2: could not check."


def run(args: argparse.Namespace) -> int:
    _refuse_conflicts(args)
    today = now(args).date()
    with open_repository() as repository:
        repository.processes = _processes()
        snapshot = repository.working_tree(partial(_load, "..checks.gate"))
        from ..checks.gate import run_gate

        paths = tuple(_from_root(snapshot, path) for path in args.paths)
        paths = () if "." in paths else paths
        policy = Policy(args.base, args.severity, args.fail_on, paths, args.all, args.outside)
        if args.write_baseline:
            snapshot = _write_baseline(snapshot)
        outcome = run_gate(snapshot, policy, today)
        if args.diff:
            return _show_fixes(outcome, today, as_json=args.format == "json")
        if args.fix:
            outcome = _fix(outcome, today)
        print(_load(f".reports.{args.format}").render(outcome))
    _explain(outcome)
    return outcome.exit_code


def _load(module: str) -> ModuleType:
    return importlib.import_module(module, __package__)


def _processes() -> int:
    """Elsewhere than on Linux, the system's SQLite may not outlive a fork."""
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES) if sys.platform == "linux" else 1


def _refuse_conflicts(args: argparse.Namespace) -> None:
    if args.write_baseline and (args.paths or args.base is not None or args.fix or args.diff):
        raise MemvetError(
            "--write-baseline records every finding: drop PATH, --base, --fix and --diff"
        )
    if args.outside and (args.write_baseline or args.base is not None):
        raise MemvetError("--outside reads what no commit holds: drop --base and --write-baseline")
    if args.diff and args.format not in ("full", "concise", "json"):
        raise MemvetError(f"--diff prints a patch, which --format {args.format} cannot hold")


def _write_baseline(snapshot: Snapshot) -> Snapshot:
    from ..checks.audit import survey
    from ..checks.baseline import BASELINE, plan_baseline
    from ..checks.fetching import fetch_history
    from ..memories.writer import apply_plan, refuse_ignored

    report = survey(snapshot).report
    if report.undecided:
        command = fetch_history(snapshot.repository)
        raise MemvetError(
            f"this shallow clone may hide findings; fetch its history with: {command}"
        )
    plan = plan_baseline(report.findings)
    refuse_ignored(snapshot, [path for path in plan if plan[path]])
    apply_plan(snapshot, plan)
    warn(f"wrote {BASELINE}; commit it" if plan[BASELINE] else "no findings, so no baseline")
    return snapshot.with_files(plan)


def _fix(outcome: Outcome, today: date) -> Outcome:
    from ..checks.gate import fix_all
    from ..memories.writer import apply_plan

    planned, afterwards = fix_all(outcome, today)
    if planned:
        apply_plan(outcome.snapshot, dict(planned))
    for file in sorted(planned):
        warn(f"fixed {file}")
    return afterwards


def _show_fixes(outcome: Outcome, today: date, as_json: bool) -> int:
    from ..checks.gate import fix_all
    from .reports import json, patch

    diff = patch.unified(outcome.snapshot, fix_all(outcome, today)[0])
    if as_json:
        print_json(json.document(outcome) | {"diff": diff})
    else:
        print(patch.painted(diff), end="")
    if others := sum(not finding.fixable for finding in outcome.findings):
        warn(f"{counted(others, 'finding')} with no proven replacement; `memvet check` shows why")
    _explain(outcome)
    return outcome.exit_code or int(bool(diff))


def _from_root(snapshot: Snapshot, path: str) -> str:
    if not os.path.exists(path):
        raise MemvetError(f"{path} does not exist")
    relative = os.path.relpath(os.path.realpath(path), snapshot.repository.root)
    if (target := snapshot.follow(relative)) is None:
        raise MemvetError(f"{path} is outside the repository, {snapshot.repository.root}")
    return target


def _explain(outcome: Outcome) -> None:
    sys.stdout.flush()
    for obstacle in outcome.obstacles:
        warn(obstacle)
    for file in sorted({n.file for n in outcome.notices if n.kind == "unreadable"}):
        warn(f"could not check {file}; mend it, or list it under `exclude` in the settings")
    if not (outcome.memories or outcome.obstacles or outcome.notices):
        warn("found no memories, such as CLAUDE.md or AGENTS.md, so nothing was checked")
