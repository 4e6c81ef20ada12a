"""A flag of the project's own program was renamed or removed.

The flag must have been declared at an earlier commit, for the subcommand that the memory writes
or for one above it. Programs and their parsers are found as for `missing-subcommand`.

    Rehearse with `kilnctl fire --pretend`.    (now --rehearse)

A flag in a code span of its own goes with the command just before it. One that never existed is
a suspect at most. The flags of other programs, and those named at run time, are not checked.
"""

from collections.abc import Iterator

from ..case import Case
from ..invocations.verdicts import word_verdicts
from ..verdicts import Verdict


def check(case: Case) -> Iterator[Verdict]:
    return (v for v in case.once(word_verdicts) if v.mention.text.startswith("-"))
