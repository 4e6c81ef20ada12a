"""Ties each name to the file that the sentence puts it in, and to its definition."""

import posixpath
import re
from typing import Literal, NamedTuple

from ...codebase.code import Code
from ...codebase.filetypes import is_code, is_test
from ..case import Case
from ..paths.resolution import Resolved, resolved_paths
from ..reading.statement import CODE_MASK, Mention, Statement
from .claims import NameClaim, name_claims
from .parts import Defined
from .uses import definitions, definitions_now

# "defined": `path::name`, or "`name` in `path`". "about": the sentence or row opens with the file.
# "beside": they only share a sentence.
Tie = Literal["defined", "about", "beside"]

_NAMES_BETWEEN = rf"(?:[\s,/+\]]|{CODE_MASK}|\band\b|\bor\b)*+"
_IS_IN = re.compile(
    rf"{_NAMES_BETWEEN}(?:\w+\s+){{0,2}}?(?:(?:is|are)\s+)?(?:(?:defined|declared|lives?)\s+)?"
    rf"(?:\(?\s*(?:in|at)\s|\(|@|[—–-]\s)\s*\[?(?:{CODE_MASK}+\s*)?"
)
_USED_THERE = re.compile(
    r"\b(?:call|use|invoke|import|regist|wire|read|set|pass|handle|check)", re.I
)
_OPENING = re.compile(r"[\W\d_]*+(?:[Ii]n\s+\[?)?")


class Named(NamedTuple):
    claim: NameClaim
    file: str | None = None
    tie: Tie = "beside"


def named_in_files(case: Case) -> list[Named]:
    files: dict[Statement, list[Resolved]] = {}
    for resolved in case.once(resolved_paths):
        if len(resolved.present) == 1 and case.code.is_file(resolved.present[0]):
            files.setdefault(resolved.claim.mention.statement, []).append(resolved)
    return [_tie(claim, files.get(claim.mention.statement, [])) for claim in case.once(name_claims)]


def _tie(claim: NameClaim, files: list[Resolved]) -> Named:
    mention = claim.mention
    for file in files:
        symbol = file.claim.symbol
        if symbol and symbol.start <= mention.start < symbol.end:
            leading = "(" not in mention.statement.text[symbol.start : mention.start]
            return Named(claim._replace(alone=leading), file.present[0], "defined")
    files = [file for file in files if is_code(file.present[0])]
    if not files or not (claim.alone or claim.distinctive):
        return Named(claim)
    after = next((f for f in files if f.claim.mention.start > mention.start), None)
    if after and _IS_IN.fullmatch(_between(mention, after.claim.mention)):
        used = _USED_THERE.search(mention.before[-25:] + _between(mention, after.claim.mention))
        return Named(claim, after.present[0], "about" if used else "defined")
    first = files[0].claim.mention
    if len({file.present[0] for file in files}) > 1:
        return Named(claim)
    opens = first.start < mention.start and _OPENING.fullmatch(first.before)
    return Named(claim, files[0].present[0], "about" if opens else "beside")


def _between(left: Mention, right: Mention) -> str:
    return left.statement.prose[left.end : right.start][:200]


def is_home(path: str, qualifier: str) -> bool:
    """Whether the file is, or lies in, a module or package of that name."""
    return qualifier in posixpath.splitext(path)[0].replace("-", "_").split("/")


def belongs(defined: Defined, qualifier: str) -> bool:
    return qualifier in defined.definition.owners or is_home(defined.path, qualifier)


def definition_of(code: Code, named: Named) -> Defined | None:
    """The one present definition that the name can mean."""
    claim, found = named.claim, None
    if named.file:
        found = definitions_now(code, named.file, claim.name)
    if not found and (claim.distinctive or (claim.alone and (claim.qualifier or claim.called))):
        found = definitions(code, claim.name)
        if found is None and claim.qualifier:
            found = definitions(code, claim.name, claim.qualifier)
    found = found or []
    if claim.qualifier:
        found = [defined for defined in found if belongs(defined, claim.qualifier)]
    found = [defined for defined in found if not is_test(defined.path)] or found
    return found[0] if len(found) == 1 else None
