"""Comparing definitions by what they say, whatever their layout and comments."""

import hashlib
import re

from ...codebase.code import Code, lasting
from ...codebase.languages import without_comments
from ..findings import Citation
from .parts import Defined

# Formatters add and drop quotes, brackets, commas and semicolons.
_TOKEN = re.compile(rb"\w+|[^\s\w'\"`,;(){}\\]")
_MAX_TOKENS = 4000


def tokens(code: Code, defined: Defined) -> list[bytes]:
    """Without the definition's own name, so that a renamed one reads the same."""
    path, blob, definition = defined
    body = without_comments(path, code.content(path, blob)[definition.start : definition.end])
    name = definition.name.encode()
    return [token for token in _TOKEN.findall(body) if token != name]


def likeness(left: list[bytes], right: list[bytes]) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(left[:_MAX_TOKENS], right[:_MAX_TOKENS])


def surviving(old: list[bytes], new: list[bytes]) -> float:
    """The share of the old body that the new one still has."""
    from rapidfuzz.distance import LCSseq

    old = old[:_MAX_TOKENS]
    return LCSseq.similarity(old, new[: 2 * _MAX_TOKENS]) / max(len(old), 1)


@lasting
def cite(code: Code, defined: Defined) -> Citation:
    digest = hashlib.sha256(b" ".join(tokens(code, defined))).hexdigest()[:16]
    definition = defined.definition
    return Citation(defined.path, ".".join((*definition.owners, definition.name)), digest)
