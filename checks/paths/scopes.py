"""Paths in a memory's metadata, which have one reading only."""

from ..case import Case
from ..reading.statement import Statement
from .claims import PathClaim
from .resolution import Reading, Resolved


def declared_path(case: Case, declaration: Statement) -> Resolved:
    mention = declaration.mentions[0]
    if mention.text.startswith("@"):
        mention = mention.part(1, len(mention.text))
    path = mention.target.strip("/")
    is_import = declaration.language == "import"
    base = declaration.file.rpartition("/")[0] if is_import else ""
    if not is_import and path.endswith("/" + mention.text.strip("/")):
        base = path.removesuffix(mention.text.strip("/")).rstrip("/")
    # An import is spelled as a link is: from its own file.
    claim = PathClaim(mention._replace(form="link") if is_import else mention, path or ".")
    resolved = Resolved(claim, (Reading(base, path),))
    target = case.code.follow(path) if path else ""
    if claim.is_pattern:
        return resolved
    if target is not None and case.code.exists(target):
        return resolved._replace(present=(target,))
    if deletion := None if target is None or case.code.ignored(path) else case.code.deletion(path):
        return resolved._replace(gone=resolved.readings[0], deletion=deletion)
    return resolved._replace(uncheckable=is_import or target is None or case.code.ignored(path))
