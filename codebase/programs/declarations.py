"""Finds the files that declare a command line, and reads them with the right framework."""

import re
from collections.abc import Callable
from importlib import import_module

from ..filetypes import is_program, is_test
from ..languages import language_of
from .model import Declarations

# By language: the module that reads it, and signs of which such a file has at least one.
_FRAMEWORKS = {
    "python": ("python", "argparse add_argument add_parser click typer .command( add_typer"),
    "go": ("cobra", "cobra pflag AddCommand Flags() PersistentFlags()"),
    "rust": ("clap", "clap structopt derive:Subcommand derive:Args derive:Parser"),
    "typescript": ("commander", "commander .command( .option("),
}
_NAMING = re.compile(rb"""(?:prog|name|Use|new|Command)\W{0,3}["']([\w.-]+)["' ]""")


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
    read: Callable[[str, bytes], Declarations] = module.read
    return read(path, content)


def possible_names(path: str, content: bytes) -> frozenset[str]:
    """What a parser in this file may call itself, told without a parse."""
    return frozenset(name.decode() for name in _NAMING.findall(content))
