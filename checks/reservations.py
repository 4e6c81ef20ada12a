"""Reasons why a line may stand although what it names has changed. Each leaves it a suspect."""

import re

from .case import ORDINARY_NAME, Case
from .reading import cues
from .reading.stance import is_second_hand, is_told_as_a_story, tells_of_removal
from .reading.statement import Mention, Statement
from .verdicts import Broken

_PARAGRAPH_END = re.compile(r"\n(?=\s*\n|[ \t]*(?:[-*|#├│└]|\d+\.))")
_SEARCHERS = ("grep", "egrep", "rg", "ag")


def may_stand(case: Case, fault: Broken) -> bool:
    mention = fault.mention
    return (
        is_second_hand(mention)
        or is_told_as_a_story(mention)
        or _is_in_a_comment(mention)
        or _is_searched_for(case, mention)
        or _is_acknowledged(case, mention)
        or _knows_the_successor(case, fault)
    )


def _is_in_a_comment(mention: Mention) -> bool:
    line = mention.statement
    return line.in_sample and bool(cues.COMMENT.search(line.text, 0, mention.start))


def _is_searched_for(case: Case, mention: Mention) -> bool:
    """A search may be there to show that nothing is left."""
    words = case.once(_search_terms).get(mention.statement, ())
    return any(word.start <= mention.start < word.end for word in words)


def _search_terms(case: Case) -> dict[Statement, list[Mention]]:
    terms: dict[Statement, list[Mention]] = {}
    for words, _ in case.commands:
        if any(word.text in _SEARCHERS for word in words[:2]):
            for word in words[1:]:
                terms.setdefault(word.statement, []).append(word)
    return terms


def _is_acknowledged(case: Case, mention: Mention) -> bool:
    """Whether another paragraph of the file has its name, and tells of a removal."""
    file = mention.statement.file
    name = mention.text.strip("/").rpartition("/")[2].partition(".")[0]
    if len(name) < ORDINARY_NAME or not case.code.blob(file):
        return False
    own = case.line_text(file, mention.line)
    paragraphs = _PARAGRAPH_END.split(case.code.text(file))
    return any(name in p and own not in p and tells_of_removal(p) for p in paragraphs)


def _knows_the_successor(case: Case, fault: Broken) -> bool:
    """Whoever put a type's or a function's new name in this memory saw the old one there."""
    name = fault.replacement or ""
    if not name.isidentifier() or (name.isalpha() and name[1:].islower()):
        return False
    return any(re.search(rf"\b{name}\b", passage.text) for passage in case.memory.passages)
