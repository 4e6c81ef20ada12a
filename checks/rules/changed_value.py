"""A constant, default, port, limit or time-out had the stated value, and now has another.

Either the sentence names the constant, or a later commit changed that number on a line of code
that shares its words. Units are converted, so 1 MB is `1024 * 1024` and 30 s is `30_000` in
milliseconds.

    The server listens on port 4170.    (DEFAULT_PORT is now 4655)

A sample setting, such as `RETRIES=3` in a shell block, is no claim about the default. Where the
line is gone with no successor, the finding is a suspect.

A port that other code still has is a suspect, since a project has one for each place where it runs.
So is a line far from the memory that only shares a few of its words.
"""

import re
from collections.abc import Iterator

from ..case import Case
from ..reading.stance import stance
from ..reading.statement import Statement
from ..symbols.resolution import definition_of, named_in_files
from ..values.changed_lines import changed_line
from ..values.constants import changed_constant
from ..values.quantities import Quantity, quantities
from ..verdicts import Verdict

_SETTING_WORDS = re.compile(
    r"default|limit|max|min\b|minimum|time-?out|port\b|size|\bcap|threshold|retr[iy]|interval|ttl"
    r"|buffer|budget|up to|at most|at least|within|every|length|width|depth|concurren|attempts",
    re.IGNORECASE,
)
_LOCAL_ADDRESS = ("localhost:", "127.0.0.1:", "0.0.0.0:")
_SAMPLE = re.compile(r"\b[A-Z][A-Z0-9_]*=|--[\w-]+[= ]\d")


def check(case: Case) -> Iterator[Verdict]:
    settled: set[tuple[Statement, int]] = set()
    for named in case.once(named_in_files):
        name = named.claim.mention
        if named.claim.alone or (named.claim.distinctive and name.statement.kind != "code"):
            defined = None if _is_sample(name.statement) else definition_of(case.code, named)
            if (
                defined
                and defined.definition.value
                and (verdict := changed_constant(case, name, defined))
            ):
                settled.add(verdict.mention[:2])
                yield verdict
    for statement in case.statements:
        for quantity in quantities(statement):
            if quantity.mention[:2] in settled or not _is_claim(quantity):
                continue
            if verdict := changed_line(case, quantity):
                yield verdict


def _is_sample(statement: Statement) -> bool:
    written_as_input = statement.kind == "code" or _SAMPLE.search(statement.text)
    return bool(written_as_input) and "default" not in statement.text.lower()


def _is_claim(quantity: Quantity) -> bool:
    mention = quantity.mention
    statement = mention.statement
    if statement.text.endswith(_LOCAL_ADDRESS, 0, mention.start):
        return True
    if (_is_sample(statement) and statement.language != "tree") or quantity.number == 0:
        return False
    if statement.text.endswith("$", 0, mention.start) or stance(mention) == "example":
        return False
    around = statement.text[max(mention.start - 50, 0) : mention.end + 30]
    return bool(quantity.unit or _SETTING_WORDS.search(around))
