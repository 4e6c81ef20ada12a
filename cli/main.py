"""The entry point and the one error boundary."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from typing import Any

from ..codebase.errors import MemvetError
from .options import add_folder
from .terminal import plain

# A command's module has `configure(parser)` and `run(args) -> int`, and is imported only on use:
# the service libraries take longer to load than a whole warm check.
COMMANDS = {
    "check": "report the statements that the code contradicts",
    "status": "show the health of this repository's memories",
    "audit": "check the tracked branch and bring the queue up to date",
    "tasks": "list refresh tasks, or show one",
    "review": "walk through the proposals that wait for you",
    "approve": "apply a task's proposal",
    "reject": "send a proposal back, with a reason",
    "dismiss": "settle a task or finding as a false alarm",
    "snooze": "put a task aside for a while",
    "undo": "take back the last decision on a task",
    "memory": "add, find, edit and verify memories",
    "init": "set up settings, MCP and hooks for your assistants",
    "mcp": "serve assistants over MCP on standard input and output",
    "hook": "answer an editor's hook",
    "work": "let a headless assistant propose refreshes",
    "daemon": "audit on a schedule and serve the review page",
    "worker": "take audit jobs from a team server",
    "token": "create, list and revoke access tokens",
    "rule": "explain a rule, or list them",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # A check makes many small objects and hardly any cycles: collecting often wastes a fifth of it.
    gc.set_threshold(200_000)
    # Nor need they be collected on the way out.
    atexit.register(gc.freeze)
    _spell_out_what_cannot_be_shown()
    try:
        code = _dispatch(argv)
        sys.stdout.flush()
        return code
    except MemvetError as error:
        print(f"memvet: {plain(str(error))}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python would otherwise complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"memvet: {plain(str(error))}", file=sys.stderr)
        return 2
    except Exception:
        # A crash must not exit 1, which a pipeline reads as "findings".
        import traceback

        print(plain(traceback.format_exc()), file=sys.stderr)
        print("memvet: this is a bug in memvet; please report it", file=sys.stderr)
        return 2


def _spell_out_what_cannot_be_shown() -> None:
    """An ASCII terminal must not end a report that has other characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # pyright: ignore[reportUnknownMemberType]


def _dispatch(argv: list[str]) -> int:
    top = _top_parser().parse_args(argv or ["--help"])
    command = importlib.import_module(f".{top.command}", __package__)
    parser = argparse.ArgumentParser(f"memvet {top.command}", description=COMMANDS[top.command])
    add_folder(parser)
    command.configure(parser)
    if top.command == "hook":
        # Exit 2 would block the assistant's tool call, so an unknown option is passed over.
        return command.run(parser.parse_known_args(top.arguments)[0])
    return command.run(parser.parse_args(top.arguments))


def _top_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "memvet",
        usage="memvet [-C DIR] COMMAND ...",
        description="Find the assistant memories that the code contradicts, and refresh them.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_folder(parser)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show memvet's version")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return parser


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"memvet {version('memvet')}")
        parser.exit()
