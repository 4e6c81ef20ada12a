"""The project's command lines, as they are and as they were."""

import hashlib
from weakref import WeakKeyDictionary

from ..code import Code, lasting, shared
from ..languages import language_of
from .declarations import declarations, may_declare, signs
from .linking import Interface, link
from .model import Flag

_Files = tuple[tuple[str, str], ...]

# Too large to keep between runs, and quick to link again from the cached declarations.
_linked: "WeakKeyDictionary[Code, dict[_Files, Interface]]" = WeakKeyDictionary()


def interface(code: Code, position: int | None = None) -> Interface:
    """After the commit at `position`; by default, now."""
    files = _files(code, position) if position is not None else _present_files(code)
    known = _linked.setdefault(code, {})
    if files not in known:
        known[files] = link({path: code.fact(path, blob, declarations) for path, blob in files})
    return known[files]


def _present_files(code: Code) -> _Files:
    return tuple((path, code.blob(path, whole=False) or "") for path in _gists(code))


@shared
def _gists(code: Code) -> dict[str, str]:
    """Stay the same when lines only shift. Whoever uses a line number also quotes that file."""
    return {path: _gist(code, path, blob) for path, blob in _files(code, None)}


@lasting
def _gist(code: Code, path: str, blob: str) -> str:
    declared = code.fact(path, blob, declarations)
    lines = [piece.line for piece in declared.pieces]
    pieces = tuple(
        piece._replace(
            line=lines.index(piece.line), flags=tuple(Flag(f.names, 0) for f in piece.flags)
        )
        for piece in declared.pieces
    )
    return hashlib.sha1(repr(declared._replace(pieces=pieces)).encode()).hexdigest()


@shared
def _files(code: Code, position: int | None) -> _Files:
    paths: set[str] = set()
    for language, sign in signs():
        found = code.files_with(sign)
        if position is not None:
            found = [*found, *(change.path for change in code.removals(sign, position + 1))]
        paths.update(path for path in found if language_of(path) == language)
    blobs = (
        (path, code.blob(path) if position is None else code.blob_at(path, position))
        for path in sorted(filter(may_declare, paths))
    )
    return tuple(
        (path, blob)
        for path, blob in blobs
        if blob and any(code.fact(path, blob, declarations)[:2])
    )
