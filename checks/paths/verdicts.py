"""The verdict on a plain path, in prose, a link, a diagram or a scope."""

import posixpath
import re
from itertools import groupby

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_program
from ...codebase.history import Change
from ..case import Case
from ..findings import Citation, Evidence
from ..reading.stance import is_destination, stance
from ..symbols.claims import share_a_word
from ..verdicts import Broken, Holds, Unresolved, Verdict
from .certainty import is_certain
from .claims import has_file_ending
from .moves import present_place, respell
from .resolution import Reading, Resolved

_OFTEN = 3
_FOLDER_FRONTS = ("mod.rs", "__init__.py", "index.ts", "index.tsx", "index.js", "SKILL.md")
_SCRATCH = re.compile(r"\b(?:te?mp|temporary|scratch\w*|trash|throwaway)\b", re.IGNORECASE)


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
    if _comes_and_goes(case.code, gone.path, deletion):
        return None
    target = present_place(case.code, gone.path)
    sure = is_certain(case, resolved, gone, deletion, target)
    if not target:
        if is_destination(mention) or _SCRATCH.search(f"{gone.path} {mention.after[:40]}"):
            # A place to put things is made by whoever needs it, unless it was a part of the code.
            if not is_program(deletion.path) or _SCRATCH.search(f"{mention.before} {gone.path}"):
                return None
            sure = sure and deletion.path == gone.path
        evidence = Evidence(gone.path, note="deleted")
        message = f"`{gone.path}` no longer exists"
        return Broken(mention, message, deletion.position, evidence=evidence, sure=sure)
    spelled = _spell(resolved, gone, target)
    same = _is_the_same(case.code, gone.path, target, deletion)
    sure = sure and (same or stance(mention) != "example")
    fate = "has moved to" if same else "no longer exists; its content may have gone to"
    message = f"`{gone.path}` {fate} `{target}`"
    evidence = Evidence(target, note="where it is now" if same else "the likeliest place")
    fixable = bool(spelled) and same
    return Broken(mention, message, deletion.position, spelled or target, fixable, evidence, sure)


def _is_the_same(code: Code, path: str, target: str, deletion: Change) -> bool:
    """Whether what is said of the old path is surely meant of the new one, and of no other."""
    old, new = posixpath.basename(path), posixpath.basename(target)
    if deletion.path != path:
        # A folder that was emptied into another has not become that one.
        return old == new or code.changes_under(target)[0].position >= deletion.position
    if old == new:
        return len(code.ending_in("/".join(target.split("/")[-2:]))) == 1 or "/" not in target
    # A file that became a folder was split, and no one part stands for it.
    in_place = posixpath.dirname(path) == posixpath.dirname(target)
    if not in_place and f"/{posixpath.splitext(old)[0]}/" in f"/{target}":
        return len(code.children(posixpath.dirname(target))) == 1 or new in _FOLDER_FRONTS
    # Under a further ending, such as `.bak`, it has been put aside.
    if new.startswith(f"{old}."):
        return False
    # Two files can be half alike in their boilerplate alone.
    names = posixpath.splitext(old)[0], "/".join(posixpath.splitext(target)[0].split("/")[-2:])
    return share_a_word(*names) or code.blob_at(target, deletion.position) == deletion.old


def _spell(resolved: Resolved, gone: Reading, target: str) -> str | None:
    mention = resolved.claim.mention
    base = gone.base
    if mention.form == "tree":
        base = gone.path.removesuffix(mention.text.strip("/")).rstrip("/")
    return respell(mention.text, base, target, may_climb=mention.form == "link" and bool(base))


@shared
def _comes_and_goes(code: Code, path: str, deletion: Change) -> bool:
    """Whether it, or its top folder, has vanished several times: a place for passing files."""
    top = path.partition("/")[0]
    place = path if code.exists(top) else top
    files = vanished = 0
    for _, changes in groupby(
        code.changes(place) or code.changes_under(place), lambda change: change.position
    ):
        files += sum(bool(change.new) - bool(change.old) for change in changes)
        vanished += not files
    # Code is put back after a bad removal, and then goes for good.
    return vanished >= (_OFTEN if is_program(deletion.path) else _OFTEN - 1)
