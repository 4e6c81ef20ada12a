"""A command uses a package manager that the project has given up for another.

The evidence is the lock files: the memory is older than the commit that deleted the manager's
last one, and a rival's lock file now stands in the same folder.

    Run `poetry install` first.

is a contradiction once `uv.lock` has replaced `poetry.lock`. npm comes with Node and still runs
scripts, so `npm run` is left alone, `npm install` is a suspect and `npm ci` a contradiction.

It cannot see a project that commits no lock file.
"""

import posixpath
import re
from collections.abc import Iterator

from ...codebase.code import Code
from ...codebase.history import Change
from ...codebase.manifests.index import is_sample
from ..case import Case
from ..findings import Evidence
from ..packages.script_files import runs_elsewhere
from ..reading.stance import is_qualified
from ..verdicts import Broken, Verdict

_RIVALS = (
    {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {
        "uv": ("uv.lock",),
        "poetry": ("poetry.lock",),
        "pdm": ("pdm.lock",),
        "pipenv": ("Pipfile.lock",),
    },
)
_PROJECT_VERBS = {"install", "ci", "sync", "add", "run", "lock", "shell", "test", "build", "dev"}
_GLOBAL = {"-g", "--global"}


def check(case: Case) -> Iterator[Verdict]:
    for command in case.commands:
        manager, *arguments = (word.text for word in command.words)
        if not _concerns_the_project(manager, arguments):
            continue
        mention = command.words[0]
        change, rival, lock = _replacement(case.code, manager) or (None, "", "")
        if not change or case.first_written(mention) >= change.position:
            continue
        if not runs_elsewhere(case, command):
            message = f"the project went from {manager} to {rival}: {change.path} is gone"
            evidence = Evidence(lock, note="the lock file now")
            sure = (manager != "npm" or arguments[0] == "ci") and not is_qualified(mention)
            yield Broken(mention, message, change.position, rival, False, evidence, sure)


def _concerns_the_project(manager: str, arguments: list[str]) -> bool:
    if not arguments or arguments[0] not in _PROJECT_VERBS or not _GLOBAL.isdisjoint(arguments):
        return False
    # `npm install NAME` tells users how to get a package.
    if arguments[0] in ("install", "add") and any(word[0] != "-" for word in arguments[1:]):
        return False
    # These three run things without a lock file of their own.
    return manager not in ("npm", "bun", "uv") or arguments[0] in ("install", "ci", "sync", "lock")


def _replacement(code: Code, manager: str) -> tuple[Change, str, str] | None:
    """The deletion of the manager's last lock file, the rival, and the rival's lock file."""
    rivals = next((group for group in _RIVALS if manager in group), None)
    if not rivals:
        return None
    pattern = rf"(?:^|/)(?:{'|'.join(map(re.escape, rivals[manager]))})$"
    if not all(map(is_sample, code.matching(pattern))):
        return None
    for change in reversed(code.gone_matching(pattern)):
        for rival, names in rivals.items():
            locks = (posixpath.join(posixpath.dirname(change.path), name) for name in names)
            if not is_sample(change.path) and (lock := next(filter(code.is_file, locks), None)):
                return change, rival, lock
    return None
