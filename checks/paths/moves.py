"""Where a file or folder went, through every later move."""

import posixpath

from ...codebase.code import Code
from ...codebase.history import Change

_MAX_MOVES = 12
_MAX_SAMPLED = 12


def present_place(code: Code, path: str) -> str | None:
    """The present path of what was at `path`, if git shows it moved and not deleted."""
    for _ in range(_MAX_MOVES):
        deletion = code.deletion(path)
        if not deletion:
            return path if code.exists(path) else None
        moved = code.renamed(deletion) if deletion.path == path else _folder(code, path, deletion)
        if not moved:
            return None
        path = moved
    return None


def _folder(code: Code, folder: str, last: Change) -> str | None:
    """A folder has moved if most of its files went to one place and kept their names there."""
    files = [c for c in code.changes_at(last.position) if c.path.startswith(folder + "/")]
    sample = files[:: max(len(files) // _MAX_SAMPLED, 1)]
    places = [
        target.removesuffix(inner)
        for change in sample
        if (target := code.renamed(change)) and target.endswith(inner := change.path[len(folder) :])
    ]
    return places[0] if len(set(places)) == 1 and 2 * len(places) > len(sample) else None


def respell(written: str, base: str, target: str, *, may_climb: bool) -> str | None:
    """`target` in the manner of `written`, which starts from `base`; None if it is not below."""
    relative = posixpath.relpath(f"/{target}", f"/{base}")
    if relative.startswith("../") and not (may_climb or written.startswith("../")):
        return None
    lead = next((lead for lead in ("./", "/") if written.startswith(lead)), "")
    return ("" if relative.startswith("../") else lead) + relative + "/" * written.endswith("/")
