"""Globs that matched files once and match none now."""

from collections.abc import Sequence
from itertools import accumulate

from ...codebase.code import Code
from ...codebase.history import Change
from ...memories.globs import as_regex, fixed_folder
from ..case import Case
from ..findings import Evidence
from ..reading.statement import Mention
from ..verdicts import Broken, Holds, Unresolved, Verdict
from .moves import present_place, respell
from .resolution import Reading


def judge_pattern(case: Case, mention: Mention, readings: Sequence[Reading]) -> Verdict | None:
    code = case.code
    searches = [(r, regex) for r in readings if (regex := _as_regex(r.path))]
    if any(code.any_matching(regex, fixed_folder(r.path)) for r, regex in searches):
        return Holds(mention)
    for reading, regex in searches:
        if deletions := code.gone_matching(regex, fixed_folder(reading.path)):
            last = deletions[-1]
            if code.ignored(last.path) or _runs_out_often(code, deletions):
                return None
            replacement = _moved(code, mention.text, reading)
            message = f"`{mention.text}` no longer matches any file"
            evidence = Evidence(last.path, note="the last file that it matched")
            return Broken(
                mention, message, last.position, replacement, mention.form != "tree", evidence
            )
    return Unresolved(mention) if not any(code.ignored(r.path) for r in readings) else None


def _runs_out_often(code: Code, deletions: list[Change]) -> bool:
    """Whether matches came again after all had gone, as notes do that each release uses up."""
    stays = sorted((code.changes(gone.path)[0].position, gone.position) for gone in deletions[-50:])
    emptied = accumulate((end for _, end in stays), max)
    return any(start > end for (start, _), end in zip(stays[1:], emptied, strict=False))


def _as_regex(pattern: str) -> str | None:
    """Matches what the pattern matches, and the files below a folder that it matches."""
    return None if ".." in pattern.split("/") else as_regex(f"{pattern}/**")


def _moved(code: Code, written: str, reading: Reading) -> str | None:
    folder, written_folder = fixed_folder(reading.path), fixed_folder(written)
    target = present_place(code, folder) if written_folder else None
    if not target or target == folder:
        return None
    regex = _as_regex(target + reading.path[len(folder) :])
    spelled = respell(written_folder, reading.base, target, may_climb=False)
    if not spelled or not regex or not code.any_matching(regex, target):
        return None
    return spelled + written[len(written_folder) :]
