"""A subcommand of the project's own program was renamed, moved or removed.

Commands count in code spans, in shell blocks and in a memory's command scope, also behind `uv run`,
`npx`, `go run`, `cargo run --` and the like. The parsers of argparse, click, typer, cobra, clap and
commander are read from the syntax tree, with their aliases. An earlier commit must have taken the
subcommand in that place.

    End a firing with `kilnctl cooldown`.    (now vent)

Lists count too ("Commands: run, list, stop"). A subcommand that never existed is a suspect at most.
Parsers that are written by hand, and names that are computed at run time, are not checked.
"""

from collections.abc import Iterator

from ..case import Case
from ..invocations.verdicts import word_verdicts
from ..verdicts import Verdict


def check(case: Case) -> Iterator[Verdict]:
    return (v for v in case.once(word_verdicts) if not v.mention.text.startswith("-"))
