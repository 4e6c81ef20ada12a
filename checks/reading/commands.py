"""Shell commands that a memory writes out. They are split into words and never run."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .statement import Mention, Statement

SHELL_LANGUAGES = frozenset(
    {"", *"sh bash zsh fish shell console terminal shell-session powershell pwsh cmd text".split()}
)
_TOKEN = re.compile(r"""&&|\|\||[;|&()]|(?:"[^"]*+"|'[^']*+'|[^\s;|&()])++""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_OPERATORS = {"&&", "||", ";", "|", "&", "(", ")"}
_INTERPRETERS = {"bash", "sh", "zsh", "python", "python3", "node", "ruby", "pwsh", "run"}
_PREFIXES = {"$", ">", "%", "!", "sudo", "time", "env", "exec", "nohup"}


class Command(NamedTuple):
    # From the program's name on: no prompt, variable settings, `sudo` or comment.
    words: tuple[Mention, ...]
    # Where each `cd` before it may have led, latest first. Relative to wherever the shell began.
    folders: tuple[str, ...] = ()

    @property
    def scripts(self) -> list[Mention]:
        """The words that may name a file to be run."""
        first = self.words[:3]
        given = [word for before, word in pairwise(first) if before.text in _INTERPRETERS]
        return [word for word in first if word.text.startswith("./")] + given


def read_commands(statements: Sequence[Statement]) -> list[Command]:
    commands: list[Command] = []
    folders: tuple[str, ...] = ()
    for starts_afresh, tokens in _command_lines(statements):
        if starts_afresh:
            folders = ()
        for words in _split(tokens):
            commands.append(Command(words, folders))
            if words[0].text in ("cd", "pushd") and len(words) > 1:
                folders = _after_entering(words[1].text.strip("'\""), folders)
    return commands


def _command_lines(statements: Sequence[Statement]) -> Iterator[tuple[bool, list[Mention]]]:
    continued: list[Mention] = []
    afresh = True
    for statement in statements:
        afresh = afresh or statement.previous is None
        if statement.kind != "code":
            for mention in statement.mentions:
                if mention.form == "span" and mention.target in ("", mention.text):
                    yield afresh, _tokens(mention)
                    afresh = False
        elif statement.language in SHELL_LANGUAGES:
            tokens = continued + _tokens(statement.span(0, len(statement.text)))
            continued = tokens[:-1] if tokens and tokens[-1].text == "\\" else []
            if not continued or len(continued) > 200:
                yield afresh, tokens
                afresh, continued = False, []


def _tokens(whole: Mention) -> list[Mention]:
    tokens: list[Mention] = []
    for match in _TOKEN.finditer(whole.text):
        if match[0].startswith("#"):
            break
        tokens.append(whole.part(*match.span()))
    return tokens


def _split(tokens: list[Mention]) -> Iterator[tuple[Mention, ...]]:
    words: list[Mention] = []
    for token in tokens:
        if token.text in _OPERATORS:
            if words:
                yield tuple(words)
            words = []
        elif words or not (token.text in _PREFIXES or _ASSIGNMENT.match(token.text)):
            words.append(token)
    if words:
        yield tuple(words)


def _after_entering(folder: str, folders: tuple[str, ...]) -> tuple[str, ...]:
    """A block may be one script, or lines that each start at the top, so keep both readings."""
    nested = [posixpath.join(folders[0], folder)] if folders else []
    return tuple(dict.fromkeys(map(posixpath.normpath, (*nested, folder, *folders))))[:6]
