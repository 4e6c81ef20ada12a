"""The verdict on a plain path, in prose, a link, a diagram or a scope."""

import posixpath
import re
from itertools import groupby

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_built, is_program, suffix_of
from ...codebase.history import Change
from ...memories.globs import covers
from ..case import Case
from ..findings import Citation, Evidence
from ..reading.stance import is_destination, stance
from ..reading.statement import CODE_MASK, Mention
from ..symbols.claims import share_a_word
from ..symbols.uses import is_named_by_code
from ..verdicts import Broken, Holds, Unresolved, Verdict
from .claims import has_file_ending
from .moves import present_place, respell
from .resolution import Reading, Resolved

_OFTEN = 3
_MAX_NAMESAKES = 20
_AUTHORED = {"md", "mdx", "rst", "css", "scss", "html"}
_INHERITED = ("SECURITY.md", "CODE_OF_CONDUCT.md", "SUPPORT.md", "GOVERNANCE.md")
_FOLDER_FRONTS = ("mod.rs", "__init__.py", "index.ts", "index.tsx", "index.js", "SKILL.md")
_LOOSE = re.compile(r"[A-Za-z]+/[A-Za-z]+|(?:AGENTS?|CLAUDE|GEMINI)\.md")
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
    same_name = posixpath.basename(target or "") == posixpath.basename(gone.path)
    sure = same_name or not _may_be_made_at_run_time(case.code, gone.path, deletion)
    sure = sure and _is_anchored(case, resolved, gone.path)
    sure = sure and not _may_start_elsewhere(case, mention)
    if not target:
        if is_destination(mention) or _SCRATCH.search(f"{gone.path} {mention.after[:40]}"):
            # A place to put things is made by whoever needs it, unless it was a part of the code.
            if not is_program(deletion.path) or _SCRATCH.search(f"{mention.before} {gone.path}"):
                return None
            sure = sure and deletion.path == gone.path
        sure = sure and not is_built(f"{gone.path}/") and not _is_a_kind_of_file(case, mention)
        evidence = Evidence(gone.path, note="deleted")
        message = f"`{gone.path}` no longer exists"
        return Broken(mention, message, deletion.position, evidence=evidence, sure=sure)
    # If only the folder that a heading or a neighbour names has moved, that is what needs mending.
    as_written = f"/{target}".endswith("/" + mention.text.removeprefix("./").strip("/"))
    sure = sure and not (as_written and gone.base not in case.folders and mention.form != "tree")
    spelled = _spell(resolved, gone, target)
    same = _is_the_same(case.code, gone.path, target, deletion)
    sure = sure and (same or stance(mention) != "example")
    fate = "has moved to" if same else "no longer exists; its content may have gone to"
    message = f"`{gone.path}` {fate} `{target}`"
    evidence = Evidence(target, note="where it is now" if same else "the likeliest place")
    fixable = bool(spelled) and same
    return Broken(mention, message, deletion.position, spelled or target, fixable, evidence, sure)


def _is_anchored(case: Case, resolved: Resolved, path: str) -> bool:
    """Whether the text can hardly mean anything but that path of this repository."""
    mention, written = resolved.claim.mention, resolved.claim.path.removeprefix("./").strip("/")
    if mention.form == "link" or mention.statement.kind == "declaration":
        return True
    at_home = _speaks_for(case, path)
    if mention.form == "tree":
        return at_home
    if _is_a_manner_of_speaking(mention) or _is_sample_input(case, mention):
        return False
    if resolved.guessed:
        of_code = bool(resolved.deletion and is_program(resolved.deletion.path))
        return at_home and "/" in written and of_code
    return at_home or "/" in written or has_file_ending(written)


def _is_a_manner_of_speaking(mention: Mention) -> bool:
    """Unmarked, "docs/notebooks" is "docs and notebooks", and "AGENTS.md" a kind of file."""
    text = mention.text
    if mention.form != "word" or mention.statement.kind == "code":
        return False
    is_title = mention.statement.kind == "heading" and "/" not in text
    return is_title or bool(_LOOSE.fullmatch(text))


def _is_a_kind_of_file(case: Case, mention: Mention) -> bool:
    """A bare name that the code looks for, or that an organisation supplies to its projects."""
    name = mention.text
    if "/" in name or mention.form in ("link", "tree") or mention.statement.kind == "declaration":
        return False
    return name in _INHERITED or is_named_by_code(case.code, name)


def _is_sample_input(case: Case, mention: Mention) -> bool:
    """In a block or a command, any path but the script to run may be there to show the form."""
    scripts = {word[:2] for command in case.commands for word in command.scripts}
    if mention[:2] in scripts and is_program(mention.text) and "../" not in mention.text:
        return False
    is_argument = mention.form == "word" and mention.before.endswith(CODE_MASK)
    return mention.statement.kind == "code" or is_argument


def _may_start_elsewhere(case: Case, mention: Mention) -> bool:
    """Whether the path is right below a folder that its sentence names, or a deep one its file."""
    written, file = mention.text.strip("/"), mention.statement.file
    if mention.form != "span" or "/" not in written or not case.code.blob(file):
        return False
    bases = (path.removesuffix(written) for path in case.code.ending_in(written)[:_MAX_NAMESAKES])
    return any(
        base in (case.code.text(file) if base.count("/") > 1 else mention.statement.text)
        for base in bases
    )


def _speaks_for(case: Case, path: str) -> bool:
    """A memory among the documents speaks for the whole repository."""
    folder = case.memory.folder
    return covers(folder or ".", path) or folder in ("doc", "docs")


def _is_the_same(code: Code, path: str, target: str, deletion: Change) -> bool:
    """Whether what is said of the old path is surely meant of the new one, and of no other."""
    old, new = posixpath.basename(path), posixpath.basename(target)
    if deletion.path != path:
        # A folder that was emptied into another has not become that one.
        return old == new or code.changes_under(target)[0].position >= deletion.position
    if old == new:
        return len(code.ending_in("/".join(target.split("/")[-2:]))) == 1 or "/" not in target
    # A file that became a folder was split, and no one part stands for it.
    if f"/{posixpath.splitext(old)[0]}/" in f"/{target}" and posixpath.dirname(
        path
    ) != posixpath.dirname(target):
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


def _may_be_made_at_run_time(code: Code, path: str, deletion: Change) -> bool:
    """Data that the code still names may only have stopped being committed."""
    files = (c.path for c in code.changes_at(deletion.position) if covers(path, c.path))
    is_data = not any(is_program(file) or suffix_of(file) in _AUTHORED for file in files)
    return is_data and is_named_by_code(code, posixpath.basename(path))
