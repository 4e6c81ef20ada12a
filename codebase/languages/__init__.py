"""Reads source files: what they define, and which of their text is code."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ..filetypes import suffix_of
from .comments import without_comments, without_strings

if TYPE_CHECKING:
    from tree_sitter import Node

    from .layout import Stretch
    from .walk import Table

__all__ = ["can_parse", "language_of", "parse", "without_comments", "without_strings"]

# Each language is a module in `tables`.
_SUFFIXES = {
    "python": "py pyi",
    "typescript": "ts mts cts tsx js jsx mjs cjs",
    "go": "go",
    "rust": "rs",
    "ruby": "rb rake",
    "java": "java",
    "kotlin": "kt kts",
    "csharp": "cs",
    "c": "c h cc cpp cxx hpp hh",
    "php": "php",
    "swift": "swift",
    "shell": "sh bash zsh",
}
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def language_of(path: str) -> str | None:
    """JavaScript counts as "typescript", and C++ as "c"."""
    return _LANGUAGES.get(suffix_of(path))


def can_parse(path: str) -> bool:
    return language_of(path) is not None


def parse(path: str, content: bytes, stretches: "Sequence[Stretch]" = ()) -> "Node":
    """The syntax tree of a file that `can_parse`."""
    from .syntax import parse_with

    return parse_with(grammar_of(suffix_of(path)), content, stretches)


def grammar_of(suffix: str) -> str:
    grammars = table_of(suffix).grammars
    return grammars.get(suffix, grammars["*"])


@cache
def table_of(suffix: str) -> "Table":
    return import_module(f".tables.{_LANGUAGES[suffix]}", __name__).TABLE
