"""`memvet rule`: the manual entry of a rule."""

import argparse

from ..checks.rules import RULES, describe
from .options import add_format
from .terminal import paint, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", choices=RULES, metavar="NAME", help="default: list all")
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    entries = {name: describe(name) for name in ([args.name] if args.name else RULES)}
    if args.format == "json":
        print_json({"rules": [{"name": k, "description": text} for k, text in entries.items()]})
    elif args.name:
        print(f"{paint(args.name, 'bold')}\n\n{entries[args.name]}")
    else:
        width = max(map(len, RULES))
        for name, text in entries.items():
            print(f"{paint(name.ljust(width), 'bold')}  {text.splitlines()[0]}")
    return 0
