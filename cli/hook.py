"""`memvet hook`: answer an editor's hook. Whatever happens, it exits 0."""

import argparse
import sys
from contextlib import suppress

from ..assistant.hook.answer import answer
from .options import day, now
from .terminal import plain


def configure(parser: argparse.ArgumentParser) -> None:
    # The values are read in `run`: argparse would answer a bad one with exit 2, which blocks.
    wait = "how long the editor may be kept waiting (default: 10 at the start, then 4)"
    parser.add_argument("--wait", nargs="?", metavar="SECONDS", help=wait)
    parser.add_argument("--as-of", nargs="?", metavar="YYYY-MM-DD", help="take this day as today")


def run(args: argparse.Namespace) -> int:
    try:
        if sys.stdin.isatty():
            raise ValueError("an editor runs this and gives it JSON; `memvet init` sets that up")
        args.as_of = args.as_of and day(args.as_of)
        seconds = float(args.wait) if args.wait else None
        if reply := answer(sys.stdin.buffer.read(), now(args).date(), seconds):
            print(reply, flush=True)
    except Exception as error:
        with suppress(OSError):
            print(f"memvet hook: {plain(str(error))}", file=sys.stderr)
    return 0
