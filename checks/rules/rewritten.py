"""A definition that the memory describes was largely rewritten after the memory was.

Always a suspect: no tool can prove a claim about behaviour, but an assistant that is shown the
change can check it. The body is compared with what it was when the line was written or last
verified, and must have lost a word that the sentence uses. Layout, comments and a move to another
place make no difference, nor do mere growth and a split into helpers.

    `classify()` forks only when the folder is armed.    (half of its body has changed since)
"""

import re
from collections import Counter
from collections.abc import Iterator

from ...codebase.code import Code
from ...codebase.history import Change
from ..case import Case
from ..reading.statement import Mention
from ..symbols.bodies import cite, surviving, tokens
from ..symbols.parts import Defined, definitions_in
from ..symbols.resolution import definition_of, named_in_files
from ..values.topics import topic_of
from ..verdicts import Doubted, Verdict

_MOST = 0.6
_FAR_FEWER = 3
_DESCRIBING_WORDS = 7
_TELLING_TOKENS = 20
_TELLING_LINE = 12


def check(case: Case) -> Iterator[Verdict]:
    seen: set[Defined] = set()
    for named in case.once(named_in_files):
        mention = named.claim.mention
        # A line that only lists a name says nothing of what it does.
        described = len(re.findall(r"[^\W\d]{2,}", mention.statement.prose)) >= _DESCRIBING_WORDS
        defined = definition_of(case.code, named) if named.claim.alone and described else None
        if defined and defined not in seen and defined.definition.kind == "function":
            seen.add(defined)
            yield from _compare(case, mention, defined)


def _compare(case: Case, mention: Mention, now: Defined) -> Iterator[Doubted]:
    code, stamp = case.code, case.memory.stamp
    versions = code.versions(now.path, whole=False)
    since = max(case.line_written(mention), _verified_at(case))
    earlier = [version for version in versions if version.position <= since]
    if not earlier or earlier[-1] == versions[-1]:
        return
    body = code.content(now.path, now.blob)[now.definition.start : now.definition.end]
    if body in code.content(earlier[-1].path, earlier[-1].new):
        return
    citation = cite(code, now)
    if stamp and (citation.key, citation.digest) in stamp.cited:
        return
    present = tokens(code, now)
    said = topic_of(mention.statement.text) - topic_of(mention.text)

    def rewritten_since(index: int) -> bool:
        version = versions[index]
        found = definitions_in(code, version.path, version.new, now.definition.name)
        bodies = [tokens(code, d) for d in found if d.definition.owners == now.definition.owners]
        telling = any(
            len(old) >= _TELLING_TOKENS and _lost_any(said, old, present) for old in bodies
        )
        return telling and max(surviving(old, present) for old in bodies) < _MOST

    low, high = len(earlier) - 1, len(versions) - 1
    if not rewritten_since(low) or _was_split_up(code, versions[low], now):
        return
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if rewritten_since(middle) else (low, middle)
    message = f"`{mention.text}` was largely rewritten after this was written"
    evidence = case.quote(now.path, now.definition.line, "as it is now")
    yield Doubted(mention, message, versions[high].position, None, evidence, citation.digest)


def _was_split_up(code: Code, then: Change, now: Defined) -> bool:
    """Whether most of the old body's lines are still in the file, as in helpers of its own."""
    content, present = code.content(then.path, then.new), code.content(now.path)
    bodies = definitions_in(code, then.path, then.new, now.definition.name)
    lines = [line.strip() for _, _, d in bodies for line in content[d.start : d.end].splitlines()]
    telling = [line for line in lines if len(line) > _TELLING_LINE]
    return sum(line in present for line in telling) > _MOST * len(telling)


def _lost_any(words: set[str], old: list[bytes], new: list[bytes]) -> bool:
    """Whether something that the sentence speaks of has all but left the body."""

    def counted(body: list[bytes]) -> Counter[str]:
        return Counter(word for token in body for word in topic_of(token.decode(errors="replace")))

    before, after = counted(old), counted(new)
    return any(before[word] > _FAR_FEWER * after[word] for word in words)


def _verified_at(case: Case) -> int:
    """The stamp's commit or, if a squash dropped that, the last commit of its day."""
    stamp = case.memory.stamp
    if not stamp:
        return -1
    position = case.code.position_of(stamp.commit) if stamp.commit else None
    return case.code.position_on(stamp.day) if position is None else position
