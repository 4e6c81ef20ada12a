"""Whether a sentence and a line of code are about the same thing."""

import re

from ..reading.statement import Statement
from ..symbols.spelling import parts_of

_EMPTY = frozenset(
    """the and for with from that this are not all any per via into when then than has
    have each file size const let var pub static final new self return true false none
    null nil int string str usize number float duration time default max min maximum
    minimum value config option some unwrap export private public second sec minute hour
    day use set get add one two src http https com""".split()
)
_WORD = re.compile(r"[A-Za-z]\w*")
_ADDRESS = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|[\s\"'`]):\d{4}")


def is_telling(word: str) -> bool:
    return len(word) > 2 and word not in _EMPTY


def topic_of(text: str) -> set[str]:
    parts = {part for word in _WORD.findall(text) for part in parts_of(word) if is_telling(part)}
    topic = {re.sub(r"(?<=...)(?:ies|y|s)$", "", part) for part in parts} - _EMPTY
    return topic | {"port"} if _ADDRESS.search(text) else topic


def topic_near(statement: Statement, offset: int) -> set[str]:
    """The words around a number. Those far along a sentence belong to other numbers."""
    return topic_of(statement.text[max(offset - 70, 0) : offset + 60])
