"""The project's command lines, as they are and as they were."""

from weakref import WeakKeyDictionary

from ..code import Code, shared
from ..languages import language_of
from .declarations import declarations, may_declare, signs
from .linking import Interface, link

_Files = tuple[tuple[str, str], ...]

# Too large to keep between runs, and quick to link again from the cached declarations.
_linked: "WeakKeyDictionary[Code, dict[_Files, Interface]]" = WeakKeyDictionary()


def interface(code: Code, position: int | None = None) -> Interface:
    """After the commit at `position`; by default, now."""
    files = _files(code, position)
    known = _linked.setdefault(code, {})
    if files not in known:
        known[files] = link({path: code.fact(path, blob, declarations) for path, blob in files})
    return known[files]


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
