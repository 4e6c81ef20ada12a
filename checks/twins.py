"""Finds the memories that say nearly the same as an earlier one in the same scope."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ..memories.model import Memory

_ALIKE = 0.8
_TELLING_PHRASES = 15
_MAX_COMPARED = 20
# Scripts written without spaces are taken a character at a time.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def find_twins(memories: Sequence[Memory]) -> dict[str, str]:
    """The id of each later memory, with that of the one that it repeats."""
    scopes: defaultdict[object, list[Memory]] = defaultdict(list)
    for memory in memories:
        # Instruction files repeat each other on purpose, each for its own assistant.
        place = memory.file if memory.source == "instructions" else memory.source
        scopes[place, frozenset(memory.scope.paths), frozenset(memory.scope.globs)].append(memory)
    return {k: v for group in scopes.values() if len(group) > 1 for k, v in _within(group).items()}


def _within(memories: list[Memory]) -> dict[str, str]:
    phrases = [_phrases(memory.body) for memory in memories]
    frequency = Counter(phrase for own in phrases for phrase in own)
    having: defaultdict[str, list[int]] = defaultdict(list)
    twins: dict[str, str] = {}
    for index, own in enumerate(phrases):
        shared = [phrase for phrase in own if frequency[phrase] > 1]
        if len(own) < _TELLING_PHRASES or len(shared) < _ALIKE * len(own):
            continue
        # Two sets this alike have one of their rarest members in common.
        rarest = sorted(shared, key=lambda p: (frequency[p], p))[: len(own) // 5 + 1]
        others = sorted({other for phrase in rarest for other in having[phrase][:_MAX_COMPARED]})
        for other in others[:_MAX_COMPARED]:
            if len(own & phrases[other]) >= _ALIKE * len(own | phrases[other]):
                twins[memories[index].id] = memories[other].id
                break
        for phrase in rarest:
            having[phrase].append(index)
    return twins


def _phrases(text: str) -> set[str]:
    words = _WORD.findall(text.casefold())
    return set(map(" ".join, pairwise(words)))
