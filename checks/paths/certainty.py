"""Whether a path that is gone is surely what the text means, and surely meant to be there."""

import posixpath
import re
from itertools import chain

from ...codebase.code import Code
from ...codebase.filetypes import is_built, is_program, suffix_of
from ...codebase.history import Change
from ...memories.globs import covers
from ..case import Case
from ..reading.statement import CODE_MASK, Mention
from ..symbols.uses import is_named_by_code
from .claims import has_file_ending, scripts_run
from .resolution import Reading, Resolved

_MAX_NAMESAKES = 20
_AUTHORED = {"md", "mdx", "rst", "css", "scss", "html"}
_INHERITED = ("SECURITY.md", "CODE_OF_CONDUCT.md", "SUPPORT.md", "GOVERNANCE.md")
_LOOSE = re.compile(r"[A-Za-z]+/[A-Za-z]+|(?:AGENTS?|CLAUDE|GEMINI)\.md")


def is_certain(
    case: Case, resolved: Resolved, gone: Reading, deletion: Change, target: str | None
) -> bool:
    """`target` is where it went, if anywhere."""
    mention = resolved.claim.mention
    if not _is_anchored(case, resolved, gone.path) or _may_start_elsewhere(case, mention):
        return False
    same_name = posixpath.basename(target or "") == posixpath.basename(gone.path)
    if not same_name and _may_be_made_at_run_time(case.code, gone.path, deletion):
        return False
    if not target:
        if deletion.path != gone.path and _is_looked_for(case.code, gone.path):
            return False
        return not is_built(f"{gone.path}/") and not _is_a_kind_of_file(case, mention)
    # If only the folder that a heading or a neighbour names has moved, that is what needs mending.
    as_written = f"/{target}".endswith("/" + mention.text.removeprefix("./").strip("/"))
    return not as_written or gone.base in case.folders or mention.form == "tree"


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


def _is_looked_for(code: Code, folder: str) -> bool:
    """A hidden folder that the program reads in its users' projects need not be in its own."""
    ends = folder.partition("/")[0], posixpath.basename(folder)
    return folder.startswith(".") and all(is_named_by_code(code, name) for name in ends)


def _is_sample_input(case: Case, mention: Mention) -> bool:
    """In a block or a command, any path but the script to run may be there to show the form."""
    if (
        mention[:2] in case.once(scripts_run)
        and is_program(mention.text)
        and "../" not in mention.text
    ):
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
    return case.is_at_home(path) or case.memory.folder in ("doc", "docs")


def _may_be_made_at_run_time(code: Code, path: str, deletion: Change) -> bool:
    """Data that the code still names may only have stopped being committed."""
    inside = (c.path for c in code.changes_at(deletion.position) if covers(path, c.path))
    files = chain([deletion.path], () if deletion.path == path else inside)
    is_data = not any(is_program(file) or suffix_of(file) in _AUTHORED for file in files)
    return is_data and is_named_by_code(code, posixpath.basename(path))
