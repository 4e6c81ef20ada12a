"""Options, and the way to the repository, that commands share."""

import argparse
import os
import sys
import time
from datetime import UTC, date, datetime

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from ..memories.fields import typed_path

_QUIET_SECONDS = 1.0


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-C", type=_enter, metavar="DIR", help="run as if started in DIR")


def _enter(folder: str) -> None:
    try:
        os.chdir(folder)
    except OSError as error:
        raise MemvetError(f"cannot enter {folder}: {error.strerror}") from error


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")


def add_as_of(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--as-of", type=day, metavar="YYYY-MM-DD", help="take this day as today")


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2027-01-31") from None


def now(args: argparse.Namespace) -> datetime:
    """The present time in UTC, on the `--as-of` day if one was given."""
    present = datetime.now(UTC)
    return datetime.combine(args.as_of, present.timetz()) if args.as_of else present


def open_repository() -> Repository:
    """The repository around the current folder, showing progress when a step is slow."""
    return Repository(".", _ProgressLine())


class _ProgressLine:
    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._shown = False

    def __call__(self, step: str, done: int, total: int) -> None:
        terminal = sys.stderr.isatty()
        if done >= total:
            if self._shown and terminal:
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._shown = False
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + (0.1 if terminal else 10)
            self._shown = True
            line = f"memvet: {step}, {done:,} of {total:,}"
            print(f"\r\x1b[K{line}" if terminal else f"{line}\n", end="", file=sys.stderr)
            sys.stderr.flush()


def add_outside(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--outside",
        action="store_true",
        help="also read this machine's Pathrule store and Claude Code's auto memory",
    )


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        metavar="FILE",
        default=os.environ.get("MEMVET_CONFIG"),
        help="a team server's settings (default: $MEMVET_CONFIG)",
    )


def from_here(repository: Repository, written: str) -> str:
    """A path or glob that was typed in the current folder, from the repository's root."""
    return typed_path(repository.root, written, os.path.relpath(os.getcwd(), repository.root))
