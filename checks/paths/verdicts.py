"""The verdict on a plain path, in prose, a link, a diagram or a scope."""

import posixpath
from itertools import groupby

from ...codebase.filetypes import is_program, is_test, suffix_of
from ..case import Case
from ..findings import Citation, Evidence
from ..symbols.uses import presence_in
from ..verdicts import Broken, Holds, Unresolved, Verdict
from .claims import has_file_ending
from .moves import present_place, respell
from .resolution import Reading, Resolved

_OFTEN = 3
_AUTHORED = {"md", "mdx", "rst", "css", "scss", "html"}


def judge_path(case: Case, resolved: Resolved) -> Verdict | None:
    mention, gone, deletion = resolved.claim.mention, resolved.gone, resolved.deletion
    if resolved.present:
        path = resolved.present[0]
        cited = len(resolved.present) == 1 and case.code.is_file(path)
        return Holds(mention, Citation(path, None, "") if cited else None)
    if not gone or not deletion:
        clearly_a_path = (
            mention.form in ("link", "tree")
            or (has_file_ending(mention.text) and ("/" in mention.text or mention.form == "span"))
            or (mention.form == "span" and "/" in mention.text.lstrip("/"))
        )
        return Unresolved(mention) if clearly_a_path and not resolved.uncheckable else None
    if _comes_and_goes(case, gone.path):
        return None
    target = present_place(case.code, gone.path)
    same_name = posixpath.basename(target or "") == posixpath.basename(gone.path)
    sure = same_name or deletion.path != gone.path or not _may_be_made_at_run_time(case, gone.path)
    if not target:
        evidence = Evidence(gone.path, note="deleted")
        message = f"`{gone.path}` no longer exists"
        return Broken(mention, message, deletion.position, evidence=evidence, sure=sure)
    spelled = _spell(resolved, gone, target)
    message = f"`{gone.path}` has moved to `{target}`"
    evidence = Evidence(target, note="where it is now")
    # Under another ending, such as `.bak`, it may have been put aside and not moved.
    set_aside = posixpath.basename(target).startswith(posixpath.basename(gone.path) + ".")
    fixable = bool(spelled) and not set_aside
    return Broken(mention, message, deletion.position, spelled or target, fixable, evidence, sure)


def _spell(resolved: Resolved, gone: Reading, target: str) -> str | None:
    mention = resolved.claim.mention
    base = gone.base
    if mention.form == "tree":
        base = gone.path.removesuffix(mention.text.strip("/")).rstrip("/")
    return respell(mention.text, base, target, may_climb=mention.form == "link" and bool(base))


def _comes_and_goes(case: Case, path: str) -> bool:
    """Whether it, or its top folder, has vanished several times: a place for passing files."""
    top = path.partition("/")[0]
    place = path if case.code.exists(top) else top
    files = vanished = 0
    for _, changes in groupby(
        case.code.changes(place) or case.code.changes_under(place), lambda change: change.position
    ):
        files += sum(bool(change.new) - bool(change.old) for change in changes)
        vanished += not files
    return vanished >= _OFTEN


def _may_be_made_at_run_time(case: Case, path: str) -> bool:
    """A data file that the code still names may only have stopped being committed."""
    if is_program(path) or suffix_of(path) in _AUTHORED:
        return False
    code, name = case.code, posixpath.basename(path)
    programs = (p for p in code.files_with(name) if is_program(p) and not is_test(p))
    return any(presence_in(code, p, code.blob(p), name) != "none" for p in programs)
