"""A glob in the text matched files once and matches none now.

It is tried from the same places as a path, and below every folder of the name that it starts with.

    Presenters are in `app/presenters/**/*.ts`.    (the last one was moved away)

A glob whose folder is still there, or that names none, such as `*.snap`, may be a convention for
files yet to come, so it is only a suspect. One whose matches come and go is left alone.
"""

from collections.abc import Iterator

from ...memories.globs import fixed_folder
from ..case import Case
from ..paths.patterns import judge_pattern
from ..paths.resolution import Reading, resolved_paths
from ..verdicts import Broken, Unresolved, Verdict


def check(case: Case) -> Iterator[Verdict]:
    for resolved in case.once(resolved_paths):
        claim = resolved.claim
        if not claim.is_pattern or resolved.uncheckable:
            continue
        pattern = claim.path.removeprefix("./").strip("/")
        folder = fixed_folder(pattern)
        if folder:
            tops = [path.removesuffix(folder) for path in case.code.ending_in(folder)[:20]]
            readings = [*resolved.readings, *(Reading(t.rstrip("/"), t + pattern) for t in tops)]
        else:
            readings = [Reading("", f"**/{pattern}")]
        verdict = judge_pattern(case, claim.mention, readings)
        if isinstance(verdict, Broken):
            emptied = any(case.code.exists(fixed_folder(r.path)) for r in readings)
            yield verdict._replace(sure=bool(verdict.replacement) or not emptied)
        elif verdict and (folder or not isinstance(verdict, Unresolved)):
            yield verdict
