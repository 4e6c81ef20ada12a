"""The history that a gate needs, or else the command that fetches it."""

import os
import re
import shlex

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def merge_base(repository: Repository, ref: str, commit: str) -> str:
    target = repository.resolve(ref)
    if target and (base := repository.git.line("merge-base", target, commit, ok=(0, 1))):
        return base
    if target and not repository.shallow:
        raise MemvetError(f"--base {ref} shares no history with HEAD; name the target branch")
    if target:
        cause = f"this shallow clone does not reach the merge base of HEAD and {ref}"
        raise MemvetError(f"{cause}; fetch it with: {fetch_history(repository)}")
    if command := _fetch_ref(repository, ref):
        raise MemvetError(f"--base {ref} is not in this clone; fetch it with: {command}")
    raise MemvetError(f"--base {ref!r} names no commit; give a branch, a tag or a commit id")


def fetch_history(repository: Repository) -> str:
    return shlex.join(["git", "fetch", "--unshallow", _remotes(repository)[0]])


def fetch_contents(repository: Repository, commit: str) -> str | None:
    """None unless this clone was made without the contents of earlier files.

    A filter by size is no obstacle: it leaves out a few large files, which are seldom code.
    """
    packs = os.path.join(repository.git_dir, "objects", "pack")
    partial = os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))
    whole = f"has-contents:{commit}:{repository.boundary}"
    if not partial or repository.cache.get(whole):
        return None
    setting = ("--get-regexp", r"^remote\..*\.partialclonefilter$", "blob:none|tree:")
    key = repository.git.line("config", "--name-only", *setting, ok=(0, 1)).partition("\n")[0]
    absent = ("rev-list", "--objects", "--quiet", "--first-parent", "--missing=print", commit)
    if not key or not repository.git.run(*absent):
        repository.cache.put(whole, True)
        return None
    remote = key.removeprefix("remote.").removesuffix(".partialclonefilter")
    return shlex.join(["git", "fetch", "--refetch", "--no-filter", "--no-auto-gc", remote])


def _fetch_ref(repository: Repository, ref: str) -> str | None:
    name = re.split(r"[~^]", ref)[0]
    if repository.resolve(name):
        # An ancestor of a commit that is here, such as HEAD~1.
        return fetch_history(repository) if repository.shallow else None
    if not name.strip("0") or name.startswith("-"):
        return None
    remotes = _remotes(repository)
    short = name.removeprefix("refs/remotes/")
    if remote := next((remote for remote in remotes if short.startswith(f"{remote}/")), None):
        wanted = f"{short.removeprefix(f'{remote}/')}:refs/remotes/{short}"
    else:
        wanted = name if _COMMIT_ID.fullmatch(name) else f"{name}:{name}"
    deepen = ["--unshallow"] if repository.shallow else []
    return shlex.join(["git", "fetch", *deepen, remote or remotes[0], wanted])


def _remotes(repository: Repository) -> list[str]:
    """The likeliest first."""
    return sorted(repository.git.line("remote").split(), key="origin".__ne__) or ["origin"]
