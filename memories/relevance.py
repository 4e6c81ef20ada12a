"""How well each memory answers some words: BM25, in any script."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ..codebase.snapshot import Snapshot
from .keeping import per_collection
from .model import Memory
from .parsing import parse_each

MAX_QUERY_TERMS = 64

_K1, _B = 1.2, 0.75
_TITLE_WEIGHT = 3
# The share of a query's weight that a memory must have. Words of its title count twice.
_FLOOR = 0.55

# Thai, kana, Han and Hangul: spaces do not mark their words, so pairs of characters stand in.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+)")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_STOP_WORDS = frozenset(
    """a about an and are as at be but by can do does for from how i if in into is it its me my of
    on or our should that the their then there this to was we what when where which why will with
    you your""".split()
)


class Relevance(NamedTuple):
    score: float = 0.0
    # Whether it is enough to deliver a memory outside its own scope.
    above_floor: bool = False


def relevance(snapshot: Snapshot, memories: Sequence[Memory], text: str) -> dict[str, Relevance]:
    """By id, for the memories that have any of the words."""
    wanted = list(dict.fromkeys(_terms(text, asking=True)))[:MAX_QUERY_TERMS]
    if not wanted or not memories:
        return {}
    index = _index(memories, snapshot)
    scores: dict[str, float] = {}
    covered: dict[str, float] = {}
    in_title: dict[str, int] = {}
    whole = 0.0
    for term in (f" {term} " for term in wanted):
        holders = [entry for entry in index if term in entry[1] or term in entry[2]]
        # A word that no memory has counts as rare, and no rarer.
        holding = max(len(holders), 1)
        rarity = math.log(1 + (len(index) - holding + 0.5) / (holding + 0.5))
        whole += rarity
        for name, title, rest, damping in holders:
            uses = _TITLE_WEIGHT * title.count(term) + rest.count(term)
            scores[name] = scores.get(name, 0) + rarity * uses * (_K1 + 1) / (uses + damping)
            covered[name] = covered.get(name, 0) + rarity * (2 if term in title else 1)
            in_title[name] = in_title.get(name, 0) + (term in title)
    return {
        name: Relevance(score, covered[name] >= _FLOOR * whole or in_title[name] >= 3)
        for name, score in scores.items()
    }


@per_collection
def _index(memories: Sequence[Memory], snapshot: Snapshot) -> list[tuple[str, str, str, float]]:
    """Each memory's id, the terms of its title and of the rest, and the damping for its length.

    Terms are kept as strings, which load and scan faster than any mapping.
    """
    by_id = {memory.id: memory for memory in memories}

    def terms_of(name: str) -> tuple[str, str]:
        m = by_id[name]
        rest = " ".join([m.summary, m.key or "", *m.headings[:-1], *m.scope.tags, m.body])
        return f" {'  '.join(_terms(m.title))} ", f" {'  '.join(_terms(rest))} "

    inputs = {m.id: (m.version, m.title, m.headings, m.scope.tags) for m in memories}
    terms = parse_each(snapshot, inputs, terms_of)[0]
    average = sum(len(title) + len(rest) for title, rest in terms.values()) / len(terms)
    return [
        (name, title, rest, _K1 * (1 - _B + _B * (len(title) + len(rest)) / average))
        for name, (title, rest) in terms.items()
    ]


def _terms(text: str, asking: bool = False) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    terms: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFC", unaccented)):
        if unspaced:
            terms += [unspaced[n : n + 2] for n in range(len(unspaced) - 1)]
            terms += unspaced if len(unspaced) == 1 or not asking else ()
        else:
            parts = _HUMP.split(word)
            terms += [part.casefold() for part in (parts if len(parts) == 1 else [word, *parts])]
    telling = [term for term in terms if term not in _STOP_WORDS] if asking else terms
    return [_ENDING.sub("", term) for term in telling or terms]
