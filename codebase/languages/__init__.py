"""Reads source files: what they define, and which of their text is code."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..filetypes import suffix_of
from .comments import without_comments, without_strings
from .model import Outline

if TYPE_CHECKING:
    from tree_sitter import Node

    from .walk import Table

__all__ = ["can_parse", "language_of", "outline", "parse", "without_comments", "without_strings"]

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


def outline(path: str, content: bytes) -> Outline:
    """What the file defines outside function bodies, in the order of the text."""
    if not can_parse(path):
        return Outline(incomplete=True)
    from .walk import Walk

    return Walk(_table(path)).outline(parse(path, content))


def parse(path: str, content: bytes) -> "Node":
    """The syntax tree of a file that `can_parse`."""
    from .syntax import parse_with

    grammars = _table(path).grammars
    return parse_with(grammars.get(suffix_of(path), grammars["*"]), content)


def _table(path: str) -> "Table":
    return import_module(f".tables.{language_of(path)}", __name__).TABLE
