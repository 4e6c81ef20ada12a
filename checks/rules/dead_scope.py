"""A path or glob that decides when the memory is loaded matches nothing any more.

Such a memory is silently never delivered. The scope must have matched a file once: scopes that name
ignored or untracked files are common and sound.

    globs: census/loaders/**/*.py    (the folder is now census/intake)

A glob without a folder, such as `*.js`, holds if it matches at any depth, as some assistants
have it. When the folder moved as a whole, the new scope is fixable.
"""

from collections.abc import Iterator

from ..case import Case
from ..paths.patterns import judge_pattern
from ..paths.resolution import Reading, Resolved
from ..paths.scopes import declared_path
from ..paths.verdicts import judge_path
from ..verdicts import Verdict


def check(case: Case) -> Iterator[Verdict]:
    for declaration in case.declarations:
        if declaration.language in ("path", "glob"):
            scope = declared_path(case, declaration)
            if scope.claim.is_pattern:
                verdict = judge_pattern(case, scope.claim.mention, _readings(scope))
            else:
                verdict = judge_path(case, scope)
            if verdict:
                yield verdict


def _readings(scope: Resolved) -> list[Reading]:
    (reading,), written = scope.readings, scope.claim.mention.text
    anywhere = Reading(reading.base, f"{reading.base}/**/{written}".lstrip("/"))
    return [reading] if "/" in written else [reading, anywhere]
