"""Where a rule applies, by each assistant's own front matter, and the files that it pulls in."""

import posixpath
import re
from collections.abc import Iterator

from ..fields import as_list, from_root
from ..model import Declaration, Fields
from .front_matter import FrontMatter, line_of
from .locations import Location
from .sections import Section

_GLOBS_KEY = {
    "claude": "paths",
    "cline": "paths",
    "cursor": "globs",
    "windsurf": "globs",
    "copilot": "applyto",
    "kiro": "filematchpattern",
}
# The key that says when a rule loads, its values for "always", and those for "by glob".
_MODES = {
    "claude": ("", ("",), ("",)),
    "cline": ("", ("",), ("",)),
    "cursor": ("alwaysapply", ("true",), ("", "false")),
    "windsurf": ("trigger", ("always_on",), ("", "glob")),
    "copilot": ("", (), ("",)),
    "kiro": ("inclusion", ("", "always"), ("filematch",)),
}
_IMPORTING = ("always", "gemini", "claude", "cursor", "imported")
_IMPORT = re.compile(r"(?<![!-'*-~])@([^\s@`\"'<>(),;:!?#、。，）]+)")
_KIRO_FILE = re.compile(r"#\[\[file:([^\[\]\n:#]+)")


def rule_scope(
    file: str, lines: list[str], front: FrontMatter, location: Location
) -> tuple[Fields, list[Declaration]]:
    """Globs that the assistant ignores are not declared: a dead one there is harmless."""
    whole_folder: Fields = {"paths": (location.folder or ".",)}
    if location.kind not in _MODES:
        return whole_folder if location.kind in ("always", "gemini") else {}, []
    switch, always, by_glob = _MODES[location.kind]
    mode, key = front.word(switch).lower(), _GLOBS_KEY[location.kind]
    listed = [glob for entry in as_list(front.get(key)) for glob in as_list(entry)]
    globs = {w: _glob(w, location) for w in listed if mode in by_glob and w[0] != "!"}
    if not globs:
        return whole_folder if mode in always else {}, []
    declarations = [
        Declaration("glob", glob, written, file, line)
        for written, glob in globs.items()
        if (line := line_of(lines, front.entries[key], written))
    ]
    return {"globs": tuple(globs.values())}, declarations


def imports(file: str, section: Section, location: Location) -> Iterator[Declaration]:
    """Everything shaped like an import, `@scope/package` too: history tells them apart."""
    if location.kind != "kiro" and location.kind not in _IMPORTING:
        return
    pattern = _KIRO_FILE if location.kind == "kiro" else _IMPORT
    folder = location.folder if location.kind in ("kiro", "cursor") else posixpath.dirname(file)
    for line, prose in section.prose.items():
        for found in pattern.finditer("".join(prose)):
            written = found[1].strip().rstrip(".*")
            path = from_root(written, folder)
            if written[:1] not in ("", "~", "/") and path.partition("/")[0] != "..":
                yield Declaration("import", path, written, file, line + 1)


def _glob(written: str, location: Location) -> str:
    folder = location.folder
    if "/" in written:
        # Without any slash, a backslash is Windows' separator.
        written = re.sub(r"\\+(?=[][()])", "", written)
    elif location.kind == "claude" and "*" in written and not re.search(r"\\|^\*\*$", written):
        # Claude Code reads it as .gitignore does.
        written = f"**/{written}"
    # In a package's own rules, people write from the package and from the root alike.
    return from_root(written, "" if written.startswith(folder + "/") else folder)
