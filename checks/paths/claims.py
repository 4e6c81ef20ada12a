"""Which mentions are paths. Being generous is safe: only history can fault one."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ...codebase.filetypes import PROGRAM_SUFFIXES, SETTINGS_SUFFIXES, suffix_of
from ..case import Case
from ..reading.statement import Mention, Statement

_FILE_SUFFIXES = (
    PROGRAM_SUFFIXES
    | SETTINGS_SUFFIXES
    | set(
        """md mdc mdx rst txt adoc html css scss lock mod sum work jsonl csv svg png jpg pdf ipynb
        sln slnx example sample template tmpl bat cmd wit""".split()
    )
)
_BARE_FILE = re.compile(r"\.[a-z][\w.-]{2,}|(?:[A-Z][a-z]+|just)file(?:\.\w+)?")
_PATH = re.compile(
    r"(?:mdc:|#?\[\[file:|@(?=\S+\.\w+$))?['\"]?"
    r"(?P<path>(?:[^\s:#'\"`|=;,{}?\\\]]|\{[^\s{}]*\}|\](?!\]))++)"
    r"(?:\]\]|['\",]|:L?\d[\d,:L–+-]*|[?#](?P<anchor>\S*)|::?(?P<symbol>[A-Za-z_]\S*.*))?"
)
_PLACEHOLDER = re.compile(
    r"[<>…]|\.\.\.|\{[^,]*\}|^[~$%^]|^//|\bpath/to\b|NN|XX|X\.Y|YYYY|N__|\bfoo\b"
    r"|\b(?:my|new)(?:command|module|feature|component|service)\b"
    r"|(?:^|/)(?:(?:Example|My|Your)[A-Z]|(?:test_)?(?:my|your)[_-]|(?:test_)?example\.(?:test|spec))"
)
_BRANCH = re.compile(r"(?:docs?|tests?|ci|build|fix|feat|features?|release|perf|style)/[^./]*")
_LABELS_A_URL = re.compile(r"[`*]*+\]\(https?://")
_SCHEME = re.compile(r"(?!mdc:)[a-z][a-z0-9+-]*:(?!:)", re.IGNORECASE)


class PathClaim(NamedTuple):
    # The path alone, without a line number, anchor or symbol.
    mention: Mention
    # As it is to be looked up: for a tree entry, from the diagram's top.
    path: str
    # Where an earlier `cd` may have led.
    entered: tuple[str, ...] = ()
    anchor: Mention | None = None
    symbol: Mention | None = None

    @property
    def is_pattern(self) -> bool:
        return "*" in self.path or "{" in self.path


def path_claims(case: Case) -> list[PathClaim]:
    """In the order of the text."""
    entered = {id(c.words[0].statement): c.folders for c in case.commands if c.folders}
    arguments: dict[int, list[Mention]] = {}
    for command in case.commands:
        if command.words[0].statement.kind not in ("code", "declaration"):
            words = [word._replace(form="word") for word in command.words]
            arguments.setdefault(id(words[0].statement), []).extend(words)
    claims: list[PathClaim] = []
    for statement in case.statements:
        mentions = [*statement.mentions, *arguments.get(id(statement), ())]
        found = {c.mention.start: c for m in reversed(mentions) for c in _read(m)}
        folders = entered.get(id(statement), ())
        claims += [found[start]._replace(entered=folders) for start in sorted(found)]
    return claims


def scripts_run(case: Case) -> set[tuple[Statement, int]]:
    """Where each word starts that names a file to be run."""
    return {word[:2] for command in case.commands for word in command.scripts}


def _read(mention: Mention) -> Iterator[PathClaim]:
    text = mention.text
    if mention.form == "link" and text.startswith("#"):
        yield PathClaim(mention.part(0, 0), "", anchor=mention.part(1, len(text)))
    match = _PATH.fullmatch(text)
    if not match or (_SCHEME.match(text) and not match["symbol"]) or "://" in text:
        return
    written = match["path"]
    path = mention.target if mention.form == "tree" else written
    if _PLACEHOLDER.search(path) or not path.strip("./*"):
        return
    if _is_branch(mention) or _LABELS_A_URL.match(mention.statement.text, mention.end):
        return
    if mention.form == "link":
        path = unquote(path)
    elif mention.form != "tree" and not _looks_like_path(written):
        return
    anchor, symbol = (
        mention.part(*match.span(k)) if match[k] else None for k in ("anchor", "symbol")
    )
    yield PathClaim(mention.part(*match.span("path")), path, anchor=anchor, symbol=symbol)


def _is_branch(mention: Mention) -> bool:
    if not _BRANCH.fullmatch(mention.text):
        return False
    around = (mention.statement, *mention.statement.parents())
    return any(re.search("branch|checkout -b|switch -c", s.text, re.IGNORECASE) for s in around)


def _looks_like_path(text: str) -> bool:
    if text.startswith("/"):
        # Otherwise it is a route, an asset's address or an assistant's command.
        return text.count("/") > 1
    return (
        "/" in text
        or text.startswith("*.")
        or has_file_ending(text)
        or bool(_BARE_FILE.fullmatch(text))
    )


def has_file_ending(text: str) -> bool:
    return suffix_of(text) in _FILE_SUFFIXES and text[-1:].islower() | text[-1:].isdigit()
