"""Finds the files that declare a command line, and reads them with the right framework."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from ..filetypes import is_program, is_test
from ..languages import language_of, parse
from .model import Declarations

if TYPE_CHECKING:
    from tree_sitter import Node

# By language: the module that reads it, and signs of which such a file has at least one.
_FRAMEWORKS = {
    "python": ("python", "argparse add_argument add_parser click typer .command( add_typer"),
    "go": ("cobra", "cobra pflag AddCommand Flags() PersistentFlags()"),
    "rust": ("clap", "clap structopt derive:Subcommand derive:Args derive:Parser"),
    "typescript": ("commander", "commander .command( .option("),
}


def signs() -> list[tuple[str, str]]:
    """Each language with the words to look for, as the word indexes take them."""
    return [(name, sign) for name, (_, words) in _FRAMEWORKS.items() for sign in words.split()]


def may_declare(path: str) -> bool:
    return language_of(path) in _FRAMEWORKS and is_program(path) and not is_test(path)


def has_sign(path: str, content: bytes) -> bool:
    words = _FRAMEWORKS[language_of(path) or ""][1].split()
    patterns = (re.escape(word).replace(":", r"\([^)]*\b") for word in words)
    return any(re.search(pattern.encode(), content) for pattern in patterns)


def declarations(path: str, content: bytes) -> Declarations:
    """For a file that `may_declare`."""
    if not has_sign(path, content):
        return Declarations()
    module = import_module(f".{_FRAMEWORKS[language_of(path) or ''][0]}", __package__)
    read: Callable[[Node], Declarations] = module.read
    return read(parse(path, content))
