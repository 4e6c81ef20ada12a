"""The memory says that something is still to come, and code by that name has arrived since.

Always a suspect. The sentence must be bound to its time ("not yet", "planned", "does not
currently"), and two neighbouring words of it must make up the name, but for one word, of a
function or type that was added later.

    The audit log is not yet available.    (class AuditLog was added since)
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...codebase.code import Code
from ...codebase.filetypes import is_program, is_test
from ...codebase.languages.model import Definition
from ..case import Case
from ..symbols.parts import Defined, definitions_in, shared_definitions
from ..symbols.spelling import parts_of
from ..symbols.uses import added_at, spellings
from ..values.topics import is_telling
from ..verdicts import Contradicted, Verdict

_STILL_TO_COME = re.compile(
    r"\b(?:not (?:yet|currently)|n't (?:yet|currently)|currently (?:un|not|no)\w*|planned"
    r"|coming soon|not implemented|in design|to be (?:added|built|implemented))\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|when|unless|until|while)\b", re.IGNORECASE)
_MAX_NAMES = 12


def check(case: Case) -> Iterator[Verdict]:
    for statement in case.statements:
        if statement.kind == "code" or not (cue := _STILL_TO_COME.search(statement.prose)):
            continue
        mention = statement.span(*cue.span())
        if _CONDITION.search(mention.before):
            continue
        near = statement.text[max(cue.start() - 60, 0) : cue.start()] + " a "
        words = re.findall(r"[a-z]+", (near + statement.text[cue.end() :][:40]).lower())
        pairs = [pair for pair in pairwise(words) if all(map(is_telling, pair))]
        found = (defined for pair in pairs for defined in _named_after(case.code, pair))
        for defined in (d for d in found if _is_spoken_of(d.definition, words)):
            if added := added_at(case.code, defined, case.line_written(mention)):
                message = f"`{defined.definition.name}` has been added since this was written"
                evidence = case.quote(defined.path, defined.definition.line, "added since")
                yield Contradicted(mention, message, added, evidence=evidence, sure=False)
                break


def _is_spoken_of(definition: Definition, words: list[str]) -> bool:
    """One more word, such as a verb, leaves it the same thing."""
    parts = parts_of(definition.name)
    others = [part for part in parts if part not in words]
    return definition.kind not in ("field", "value") and len(others) <= 1 and parts[0] != "test"


@shared_definitions
def _named_after(code: Code, pair: tuple[str, str]) -> list[Defined]:
    words = [w for joint in ("", "_") for w in code.words_around(joint.join(pair), _MAX_NAMES)]
    return [
        defined
        for word in words[:_MAX_NAMES]
        for path in [p for p in code.files_with(word) if is_program(p) and not is_test(p)][:5]
        for name in spellings(code.content(path), word)
        for defined in definitions_in(code, path, code.blob(path), name)
    ]
