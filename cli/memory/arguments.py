"""Options that several actions share."""

import argparse

from ...codebase.repository import Repository
from ...memories.fields import CHOICES
from ..options import from_here

_SCOPES = {
    "path": "a file or folder; a leading / is the repository's root",
    "glob": "a pattern of files, like 'src/**/*.py'",
    "command": "the start of a command, like 'npm test'",
    "tag": "a label",
}


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="ID", help="its id, key or exact title")


def add_expect_version(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--expect-version", metavar="VERSION", help="refuse if it has changed since"
    )


def add_allow_duplicate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--allow-duplicate", action="store_true", help="accept a title that is taken at that path"
    )


def add_scope(parser: argparse.ArgumentParser) -> None:
    for name, meaning in _SCOPES.items():
        parser.add_argument(f"--{name}", action="append", help=f"{meaning} (may be repeated)")


def add_choices(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(f"--{name}", type=str.lower, choices=CHOICES[name])


def scope_of(repository: Repository, args: argparse.Namespace) -> dict[str, tuple[str, ...]]:
    """The scope options that were given, by field. An empty value stands for none."""
    given = {name: getattr(args, name) for name in _SCOPES if getattr(args, name)}
    return {
        f"{name}s": tuple(
            from_here(repository, value) if name in ("path", "glob") else value
            for value in values
            if value.strip()
        )
        for name, values in given.items()
    }
