"""A script that the memory says to run has been marked as deprecated since.

The mark must open one of its first lines, and have come after the command was written. This is a
suspect while the script may still work, and a contradiction once it only prints a notice and fails.

    Release with `./scripts/ship.sh`.    (it now starts with "# DEPRECATED: use make release")
"""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_program
from ..case import Case
from ..paths.claims import scripts_run
from ..paths.resolution import resolved_paths
from ..verdicts import Broken, Verdict

_MARK = re.compile(r"\W*(?:this (?:script|file) is )?(?:deprecated|obsolete)\b", re.IGNORECASE)
_INERT = re.compile(r"""|#.*|set .*|(?:echo|printf)(?:\s+(?:"[^"]*"|'[^']*'|[\w>&-]+))*+""")
_FAILS = re.compile(r"exit [1-9]\d*")
_HEAD_LINES = 10


def check(case: Case) -> Iterator[Verdict]:
    run = case.once(scripts_run)
    for resolved in case.once(resolved_paths):
        mention = resolved.claim.mention
        if len(resolved.present) != 1 or mention[:2] not in run:
            continue
        path = resolved.present[0]
        if "deprecat" in mention.statement.text.lower() or not (mark := _marked(case.code, path)):
            continue
        position, line = mark
        if case.line_written(mention) < position:
            evidence = case.quote(path, line, "the mark")
            refuses = _only_refuses(case.code.text(path))
            message = f"`{path}` is deprecated" + (", and only fails" if refuses else "")
            yield Broken(mention, message, position, evidence=evidence, sure=refuses)


def _only_refuses(script: str) -> bool:
    steps = (line.strip() for line in script.split("\n") if not _INERT.fullmatch(line.strip()))
    return bool(_FAILS.fullmatch(next(steps, "")))


@shared
def _marked(code: Code, path: str) -> tuple[int, int] | None:
    """The position since which the script has had the mark, and its line now."""
    if not is_program(path) or not code.is_file(path) or not (line := _mark_in(code.text(path))):
        return None
    since = code.now
    for version in reversed(code.versions(path)):
        if not _mark_in(code.text(version.path, version.new)):
            break
        since = version.position
    return since, line


def _mark_in(text: str) -> int | None:
    head = text.split("\n", _HEAD_LINES)[:_HEAD_LINES]
    return next((number for number, line in enumerate(head, 1) if _MARK.match(line)), None)
