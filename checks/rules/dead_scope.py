"""A path or glob that decides when the memory is loaded matches nothing any more.

Such a memory is silently never delivered. The scope must have matched a file once: scopes that name
ignored or untracked files are common and sound.

    globs: census/loaders/**/*.py    (the folder is now census/intake)

A glob without a folder, such as `*.js`, holds if it matches at any depth, as some assistants
have it. When the folder moved as a whole, the new scope is fixable. A glob that has only run out
of files, beside another scope that matches, is a suspect.
"""

from collections.abc import Iterator

from ..case import Case
from ..paths.patterns import judge_pattern
from ..paths.resolution import Reading, Resolved
from ..paths.scopes import declared_path
from ..paths.verdicts import judge_path
from ..verdicts import Broken, Holds, Verdict


def check(case: Case) -> Iterator[Verdict]:
    scopes = [declared_path(case, d) for d in case.declarations if d.language in ("path", "glob")]
    verdicts = [_judge(case, scope) for scope in scopes]
    delivered = any(isinstance(verdict, Holds) for verdict in verdicts)
    for scope, verdict in zip(scopes, verdicts, strict=True):
        # Beside one that matches, a glob may only allow for files yet to come.
        if isinstance(verdict, Broken) and delivered and scope.claim.is_pattern:
            yield verdict._replace(sure=bool(verdict.replacement))
        elif verdict:
            yield verdict


def _judge(case: Case, scope: Resolved) -> Verdict | None:
    if scope.claim.is_pattern:
        return judge_pattern(case, scope.claim.mention, _readings(scope))
    return judge_path(case, scope)


def _readings(scope: Resolved) -> list[Reading]:
    (reading,), written = scope.readings, scope.claim.mention.text
    anywhere = Reading(reading.base, f"{reading.base}/**/{written}".lstrip("/"))
    return [reading] if "/" in written else [reading, anywhere]
