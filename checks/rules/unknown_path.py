"""A path that has never existed, but that reads like one of this repository's.

Always a suspect. Its first folder must exist, and one of these must be so: a file of that name is
somewhere else, a neighbour is spelled much like it, or it is a link or a diagram's entry.

    The locks are in `src/locking.ts`.    (there is only src/engine/locking.ts)

Examples, sketches, places where the reader is told to put things, and files that the code names,
and so may write or look for, are left alone. So is a memory in which most paths are unknown.
"""

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches

from ...memories.globs import fixed_folder
from ..case import Case
from ..findings import Evidence
from ..paths.claims import has_file_ending
from ..paths.resolution import Resolved, resolved_paths
from ..reading.stance import is_destination, stance
from ..symbols.claims import is_stand_in
from ..symbols.uses import is_named_by_code
from ..verdicts import Doubted, Verdict

_STAND_IN = re.compile(r"\[|(?:^|/)file\.")
_MAX_NAMESAKES = 3
_A_HABIT = 4


def check(case: Case) -> Iterator[Verdict]:
    offered = [resolved for resolved in case.once(resolved_paths) if _is_offered(resolved)]
    unknown = [r for r in offered if not (r.present or r.gone or r.uncheckable)]
    doubts = [doubt for resolved in unknown if (doubt := _doubt(case, resolved))]
    # So many are rather a way of writing that this rule does not know.
    if len(doubts) < _A_HABIT or 2 * len(doubts) <= len(offered):
        yield from doubts


def _is_offered(resolved: Resolved) -> bool:
    """As a path that is there."""
    mention = resolved.claim.mention
    if mention.form not in ("span", "link", "tree") or mention.text[:1] in "/":
        return False
    if resolved.present:
        return True
    named = mention.text[-1] == "/" or has_file_ending(mention.text)
    if mention.form == "tree" and not (named and resolved.faithful):
        return False
    stems = (posixpath.splitext(name)[0] for name in mention.text.split("/"))
    if _STAND_IN.search(mention.text) or any(map(is_stand_in, stems)) or is_destination(mention):
        return False
    return stance(mention) in ("asserted", "hedged")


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
    # `internal/clock.Now` is a package and a name in it.
    if "." in name and not has_file_ending(name) and code.exists(path.rpartition(".")[0]):
        return None
    # The slash of `driver4/5` or `client/server` means "or".
    beside = posixpath.join(posixpath.dirname(folder), name)
    if name.isdigit() or (code.children(beside) and code.exists(folder) and "/" not in rest):
        return None
    top = posixpath.join(bases[0], first)
    namesakes = [other for other in code.ending_in(name) if other.startswith(top + "/")]
    namesakes = namesakes if len(code.ending_in(name)) <= _MAX_NAMESAKES else []
    # Without an ending, what the code spells out whole is an id, a route or a package.
    if not namesakes and is_named_by_code(code, name if has_file_ending(name) else written):
        return None
    # A long ending would make any two names look alike.
    stem, dot, ending = name.partition(".")
    stems = [other.removesuffix(dot + ending) for other in code.children(folder)]
    alike = [f"{folder}/{other}{dot}{ending}" for other in get_close_matches(stem, stems, 1, 0.8)]
    near = namesakes[0] if len(namesakes) == 1 else next(filter(code.exists, alike), None)
    if near:
        message = f"`{path}` has never existed, but `{near}` does"
        return Doubted(claim.mention, message, replacement=near, evidence=Evidence(near))
    # Hidden folders hold what tools write at run time.
    is_plain = claim.mention.form == "link" or stance(claim.mention) == "asserted"
    if is_plain and code.exists(folder) and not folder.startswith("."):
        return Doubted(claim.mention, f"`{folder}` has never had `{name}`")
    return None
