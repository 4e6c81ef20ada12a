"""A file or folder that the memory names was moved or deleted."""

from collections.abc import Iterator

from ..case import Case
from ..verdicts import Broken, Holds, Verdict


def check(case: Case) -> Iterator[Verdict]:
    for mention in case.mentions:
        if case.code.is_file(mention.text):
            yield Holds(mention)
        elif deletion := case.code.deletion(mention.text):
            target = case.code.renamed(deletion)
            yield Broken(mention, f"`{mention.text}` is gone", deletion.position, target, True)
