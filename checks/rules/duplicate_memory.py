"""The memory says nearly the same as another in the same scope.

Always a suspect, reported on the later of the two. Copies drift apart, and then one is wrong.
Memories are compared within one store, or within one instruction file: CLAUDE.md and AGENTS.md may
well repeat each other.
"""

from collections.abc import Iterator

from ..case import Case
from ..findings import Evidence
from ..verdicts import Contradicted, Verdict


def check(case: Case) -> Iterator[Verdict]:
    twin = case.twin
    if twin and case.statements:
        first = case.statements[0]
        message = f"this says nearly the same as “{twin.title}”"
        evidence = Evidence(twin.file, twin.line, twin.text.partition("\n")[0], "the other memory")
        whole = first.span(0, len(first.text))
        yield Contradicted(whole, message, evidence=evidence, sure=False, fact=twin.id)
