"""A path that has never existed, but that reads like one of this repository's.

Always a suspect. Its first folder must exist, and one of these must be so: a file of that name is
somewhere else, a neighbour is spelled much like it, or it is a link or a diagram's entry.

    The locks are in `src/locking.ts`.    (there is only src/engine/locking.ts)

Examples, and files that the reader is told to create, are left alone.
"""

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches

from ..case import Case
from ..findings import Evidence
from ..paths.claims import has_file_ending
from ..paths.patterns import fixed_folder
from ..paths.resolution import Resolved, resolved_paths
from ..reading.stance import stance
from ..verdicts import Doubted, Verdict

_STAND_IN = re.compile(r"\[|(?:^|/)(?:[Yy]our|[Mm]y)(?![a-z])|(?:^|/)file\.")


def check(case: Case) -> Iterator[Verdict]:
    for resolved in case.once(resolved_paths):
        mention = resolved.claim.mention
        settled = resolved.present or resolved.gone or resolved.uncheckable
        if settled or mention.form not in ("span", "link", "tree") or mention.text[:1] in "/":
            continue
        if mention.form == "tree" and not (
            mention.text[-1] == "/" or has_file_ending(mention.text)
        ):
            continue
        if _STAND_IN.search(mention.text):
            continue
        if stance(mention) in ("asserted", "hedged") and (doubt := _doubt(case, resolved)):
            yield doubt


def _in_named_folder(case: Case, resolved: Resolved) -> Doubted | None:
    """A bare name in a list under its folder."""
    mention = resolved.claim.mention
    folder = resolved.readings[0].base if resolved.readings else ""
    if folder in case.folders or mention.before.strip(" [") or not has_file_ending(mention.text):
        return None
    for name in get_close_matches(mention.text, case.code.children(folder), 1, 0.75):
        message = f"`{folder}` has never had `{mention.text}`, but it has `{name}`"
        return Doubted(mention, message, replacement=name, evidence=Evidence(f"{folder}/{name}"))
    return None


def _doubt(case: Case, resolved: Resolved) -> Doubted | None:
    code, claim = case.code, resolved.claim
    written = (fixed_folder(claim.path) if claim.is_pattern else claim.path).removeprefix("./")
    first, _, rest = written.strip("/").partition("/")
    if not rest and not claim.is_pattern:
        return _in_named_folder(case, resolved)
    bases = [r.base for r in resolved.readings if code.exists(posixpath.join(r.base, first))]
    if not rest or not bases or first == ".." or (claim.is_pattern and code.ending_in(written)):
        return None
    path = posixpath.normpath(posixpath.join(bases[0], written))
    if code.exists(path) or code.deletion(path) or code.ignored(path):
        return None
    folder, name = posixpath.split(path)
    top = posixpath.join(bases[0], first)
    namesakes = [other for other in code.ending_in(name) if other.startswith(top + "/")]
    # A long ending would make any two names look alike.
    stem, dot, ending = name.partition(".")
    stems = [other.removesuffix(dot + ending) for other in code.children(folder)]
    alike = [f"{folder}/{other}{dot}{ending}" for other in get_close_matches(stem, stems, 1, 0.8)]
    near = namesakes[0] if len(namesakes) == 1 else next(filter(code.exists, alike), None)
    if near:
        message = f"`{path}` has never existed, but `{near}` does"
        return Doubted(claim.mention, message, replacement=near, evidence=Evidence(near))
    # Hidden folders hold what tools write at run time.
    if (
        not folder.startswith(".")
        and code.exists(folder)
        and (claim.mention.form != "span" or stance(claim.mention) == "asserted")
    ):
        return Doubted(claim.mention, f"`{folder}` has never had `{name}`")
    return None
