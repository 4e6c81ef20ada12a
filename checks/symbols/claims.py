"""Which mentions are names from code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..case import Case
from ..paths.claims import path_claims
from ..reading.statement import Mention, Statement
from .spelling import parts_of

_CHAIN = re.compile(r"(?<![\w$/-])[A-Za-z_]\w*+(?:(?:\(\))?(?:::|[.#]|->)[A-Za-z_]\w*+)*+", re.A)
_NAME = re.compile(r"\w+")
# No word of plain English looks like this.
_DISTINCTIVE = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^_+[A-Za-z]{3}")
_OWN_DEFINITION = re.compile(
    r"\b(?:def|fn|func|function|fun|class|struct|enum|trait|interface|type|module|let|const|var|val)"
    r"\s+(?:mut\s+|self\.|\([^()]*\)\s*)?(\w+)|^\s*([a-z]\w*)\s*:?=(?!=)"
)
_IMPORTING = re.compile(r"\s*(?:import|from|use|using|require)\b")
_PATTERN_MARKS = ("*", "<", "{", "…", "...", "-", "/")
_SELF = {"self", "this", "cls", "Self", "crate", "super", "tests"}
_ANY_FIRST = {"my", "your", "new", "some", "example", "sample", "custom"}
_ANY_LAST = {"name", "n", "x"}
_NONSENSE = {"foo", "bar", "baz", "xxx", "xyz"}
_NOT_CODE = {"mermaid", "markdown", "md"}


class NameClaim(NamedTuple):
    # The name alone.
    mention: Mention
    # What stands before it in `a::b::name`, `a.b.name` or `A#name`.
    qualifier: str | None = None
    called: bool = False
    # Nothing else stands in its code span, but for qualifiers and arguments.
    alone: bool = False

    @property
    def name(self) -> str:
        return self.mention.text

    @property
    def distinctive(self) -> bool:
        return len(self.name) > 4 and bool(_DISTINCTIVE.search(self.name))

    @property
    def in_sample(self) -> bool:
        return self.mention.statement.in_sample

    @property
    def imported(self) -> bool:
        return self.in_sample and bool(_IMPORTING.match(self.mention.statement.text))


def name_claims(case: Case) -> list[NameClaim]:
    """Every word of the code spans and blocks, and the prose words that look like code."""
    paths: dict[Statement, list[Mention]] = {}
    for claim in case.once(path_claims):
        paths.setdefault(claim.mention.statement, []).append(claim.mention)
    local = {
        found[1] or found[2]
        for statement in case.statements
        if statement.kind == "code"
        for found in _OWN_DEFINITION.finditer(statement.text)
    }
    return [
        claim
        for statement in case.statements
        for stretch in _stretches(statement)
        for claim in _names_in(stretch)
        if not any(p.start <= claim.mention.start < p.end for p in paths.get(statement, ()))
        if statement.kind != "code" or claim.name not in local or _may_be_copied(claim)
    ]


def _may_be_copied(claim: NameClaim) -> bool:
    """A function that a sample defines, unlike its classes and variables, is often the real one."""
    return claim.distinctive and (claim.called or bool(claim.qualifier)) and claim.name[0].islower()


def _stretches(statement: Statement) -> list[Mention]:
    if statement.in_sample:
        whole = statement.span(0, len(statement.text))
        return [] if statement.language in _NOT_CODE else [whole]
    kept = [m for m in statement.mentions if m.form in ("span", "word") or _is_bold_name(m)]
    return [
        m
        for m in kept
        if "://" not in m.text and not m.text.startswith(("mem:", "[mem", "mem.", "mcp__"))
    ]


def _is_bold_name(mention: Mention) -> bool:
    return mention.form == "bold" and mention.text.isidentifier()


def _names_in(stretch: Mention) -> Iterator[NameClaim]:
    text = stretch.text
    for chain in _CHAIN.finditer(text):
        before, after = text[: chain.start()], text[chain.end() :]
        generic = after.startswith("<") and not chain[0].endswith("_")
        if before.endswith(("*", ">", "}", "…", "...")) and not before.endswith(("->", "=>")):
            continue
        if before.endswith("<") and after.startswith(">") and chain[0][0].islower():
            continue
        if before.endswith("/<"):
            continue
        unfinished = chain[0].endswith("_") and not chain[0].endswith("__")
        if unfinished or (after.startswith(_PATTERN_MARKS) and not generic):
            continue
        alone = stretch.form == "span" and before in ("", "@", "$", ":", ".", "#", "&")
        alone = alone and (not after or after[0] in "(<!?[")
        qualifier = None
        for name in _NAME.finditer(text, *chain.span()):
            called = text.startswith("(", name.end())
            yield NameClaim(stretch.part(*name.span()), qualifier, called, alone)
            qualifier = None if called else qualifier if name[0] in _SELF else name[0]


def share_a_word(left: str, right: str) -> bool:
    return not set(parts_of(left)).isdisjoint(parts_of(right))


def is_stand_in(name: str) -> bool:
    """Whether it is what a writer puts for any name: `my-task`, `FooService`, `branch_name`."""
    parts = parts_of(name) or [""]
    return parts[0] in _ANY_FIRST or parts[-1] in _ANY_LAST or not _NONSENSE.isdisjoint(parts)


def is_reference(claim: NameClaim) -> bool:
    """Whether a name can be looked for all over the code, without a file to narrow it."""
    if not claim.distinctive:
        return claim.alone and len(claim.name) > 3 and (claim.called or claim.name.istitle())
    # In a sample, any other name is likely a variable of its own.
    marked = claim.called or claim.imported or bool(claim.qualifier) or claim.name[0].isupper()
    return marked or not claim.in_sample
