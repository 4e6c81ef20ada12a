"""Printing that keeps users' text as text."""

import os
import re
import sys
from typing import Literal

Style = Literal["bold", "dim", "red", "green", "yellow", "blue", "cyan"]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
# Escape sequences, reordering marks, and the stand-ins for undecodable bytes in file names.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """`text` with every character that could steer a terminal spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return plain(text).replace("\n", "\\n")


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()


def paint(text: str, *styles: Style) -> str:
    """`text` made safe, and styled if standard output takes colour."""
    if not styles or not wants_colour():
        return plain(text)
    return f"\x1b[{';'.join(str(_CODES[style]) for style in styles)}m{plain(text)}\x1b[0m"


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, default=str))


def warn(message: str) -> None:
    print(f"memvet: {one_line(message)}", file=sys.stderr)


def ask(question: str) -> str | None:
    """The answer; None at the end of input. The question stays out of a report that is piped."""
    sys.stdout.flush()
    print(plain(question), end="", file=sys.stderr, flush=True)
    return line.strip() if (line := sys.stdin.readline()) else None


def confirmed(question: str) -> bool:
    """Without a terminal to ask on, the answer is no."""
    return sys.stdin.isatty() and (ask(f"{question} [y/N] ") or "").lower() in ("y", "yes")
