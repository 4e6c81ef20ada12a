"""The calls and function headers that a memory writes out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..case import Case
from ..reading.statement import Mention, Statement
from ..symbols.claims import NameClaim, name_claims
from .samples import Sample, samples

_OPENING = re.compile(
    r"(?P<header>\b(?:def|fn|func|function|fun)\s+(?:self\.|\([^()]*\)\s*)?)?"
    r"(?<![\w$])(?:(?P<qualifier>\w++)(?:\.|::|#|->))?"
    r"(?P<name>[A-Za-z_]\w*+)[?!]?(?:<[\w, ']*+>)?\("
)
_CLASS = re.compile(
    r"^[ \t]*class\s+(\w+)(?:(?:\s*\(|\s*<|\s+extends\s)\s*(?:[\w.:]*[.:])?(\w+))?", re.M
)
_BRACKET = re.compile(r"[-=]>|[()\[\]{},>]|(?<=\w)<")
_NAMED = re.compile(r"(?:mut )?([A-Za-z_]\w*)\??\s*(?::(?!:)|=(?![=>]))")
_BARE = re.compile(r"[&*]?(?:mut )?([A-Za-z_]\w*)\??")
_GO_TYPED = re.compile(r"([a-z_]\w*) +[*\[.\w]")
_RECEIVER = re.compile(r"(?:&(?:'\w+ )?)?(?:mut )?(?:self|cls|this)\b(?![.-])(?::.*)?|[*/]", re.S)
_KEYWORD_SPAN = re.compile(r"([a-z_]\w*)=[^\s=]*")
_CALLED_PARAMETER = re.compile(r"\W{0,3}(?:param(?:eter)?|(?:keyword )?arg(?:ument)?|kwarg)\b")
_SELF = ("self", "this", "cls", "Self", "super")
_MAX_CALL = 2000


class Argument(NamedTuple):
    # Its name, or else all of it.
    mention: Mention
    name: str = ""
    # `name=`, `name:`, or a parameter of a header. Otherwise the name is just a variable's.
    explicit: bool = False


class Call(NamedTuple):
    mention: Mention
    qualifier: str | None
    arguments: tuple[Argument, ...]
    # No argument is left out.
    complete: bool = True
    # It is written as a definition.
    header: bool = False

    @property
    def name(self) -> str:
        return self.mention.text


def written_calls(case: Case) -> list[Call]:
    found = [call for sample in case.once(samples) for call in _calls_in(sample)]
    own = {call.name for call in found if call.header and call.mention.statement.kind == "code"}
    calls = [call for call in found if call.header or call.name not in own]
    return [call for call in (*calls, *_lone_keywords(case)) if call.arguments]


def _calls_in(sample: Sample) -> Iterator[Call]:
    classes = list(_CLASS.finditer(sample.bare))
    for opening in _OPENING.finditer(sample.bare):
        pieces = split_arguments(sample.bare, opening.end())
        header, qualifier = bool(opening["header"]), opening["qualifier"]
        if pieces is None or opening["name"] in (found[1] for found in classes):
            continue
        if header and (around := [c for c in classes if c.start() < opening.start()]):
            qualifier = around[-1][2] or around[-1][1]
        texts = [sample.bare[start:end] for start, end in pieces]
        # In `bare`, "…" is a question mark.
        elided = [text.startswith(("*", "...", "?")) or text.endswith("...") for text in texts]
        # With types, it is a header in all but the keyword.
        typed = header or (not qualifier and any(": " in text for text in texts))
        arguments = [
            _argument(sample, span, header)
            for span, text, skip in zip(pieces, texts, elided, strict=True)
            if not skip and not (_RECEIVER.fullmatch(text) and (typed or text[0] == "&"))
        ]
        mention = sample.mention(*opening.span("name"))
        qualifier = None if qualifier in _SELF else qualifier
        yield Call(mention, qualifier, tuple(arguments), not any(elided), header)


def split_arguments(text: str, start: int) -> list[tuple[int, int]] | None:
    """The spans between the commas of the bracket that opens before `start`, if it closes."""
    spans: list[tuple[int, int]] = []
    opened: list[str] = []
    for mark in _BRACKET.finditer(text, start, start + _MAX_CALL):
        if mark[0] in "([{<":
            opened.append(mark[0])
        elif mark[0] == ">":
            opened = opened[:-1] if opened[-1:] == ["<"] else opened
        elif mark[0] in ")]}" and opened:
            opened.pop()
        elif mark[0] in ",)]}" and not opened:
            piece = text[start : mark.start()]
            if piece.strip():
                spans.append((mark.start() - len(piece.lstrip()), start + len(piece.rstrip())))
            if mark[0] != ",":
                return spans
            start = mark.end()
    return None


def _argument(sample: Sample, span: tuple[int, int], header: bool) -> Argument:
    named = _NAMED.match(sample.bare, *span)
    found = named or _BARE.fullmatch(sample.bare, *span)
    if not found and header:
        found = _GO_TYPED.match(sample.bare, *span)
    if not found:
        return Argument(sample.mention(*span))
    return Argument(sample.mention(*found.span(1)), found[1], bool(named) or header)


def _lone_keywords(case: Case) -> Iterator[Call]:
    """As in "pass `retries=3` to `connect()`" and "the `retries` parameter of `connect`"."""
    by_statement: dict[Statement, list[NameClaim]] = {}
    for claim in case.once(name_claims):
        if claim.alone:
            by_statement.setdefault(claim.mention.statement, []).append(claim)
    for statement, claims in by_statement.items():
        for span in statement.mentions[:20]:
            keyword = _KEYWORD_SPAN.fullmatch(span.text)
            described = span.text.isidentifier() and _CALLED_PARAMETER.match(span.after)
            if span.form == "span" and (keyword or described):
                name = span.part(*keyword.span(1)) if keyword else span
                arguments = (Argument(name, name.text, explicit=True),)
                for claim in claims[:5]:
                    if claim.mention.start != name.start:
                        yield Call(claim.mention, claim.qualifier, arguments, complete=False)
