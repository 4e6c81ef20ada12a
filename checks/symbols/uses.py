"""Whether the code has a name, and where it defines it. Comments prove nothing."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...codebase.code import Code
from ...codebase.filetypes import MODULE_ENDINGS, is_program, is_test
from ...codebase.languages import can_parse, outline, without_comments, without_strings
from ...codebase.languages.model import Definition

# "text": only inside string literals, templates, settings and the bodies of tests.
Presence = Literal["code", "text", "none"]

# A name in more files than this is too common to be told from its namesakes.
MAX_FILES = 40
_MAY_HIDE = re.compile(rb"""["'`#]|//|/\*|^\s*(?:\*|--)""")
_DEFINED_HERE = re.compile(
    rb"\b(?:def|fn|func|function|fun|class|struct|enum|trait|interface|type|module|const|static)\s+$"
)


class Defined(NamedTuple):
    path: str
    blob: str
    definition: Definition


def occurrences(content: bytes, name: str) -> Iterator[int]:
    """The offsets at which `name` stands as a whole word."""
    word = name.encode()
    at = content.find(word)
    while at >= 0:
        around = content[max(at - 1, 0) : at] + content[at + len(word) : at + len(word) + 1]
        if not re.search(rb"\w", around):
            yield at
        at = content.find(word, at + len(word))


def line_of(content: bytes, name: str) -> int | None:
    at = next(occurrences(content, name), None)
    return None if at is None else content.count(b"\n", 0, at) + 1


def presence(code: Code, name: str) -> Presence:
    def search() -> Presence:
        best: Presence = "none"
        for path in sorted(code.files_with(name), key=lambda p: (not is_program(p), is_test(p))):
            found = presence_in(code, path, code.blob(path), name)
            if found == "code" and _keeps_alive(code, path, name):
                return "code"
            if found != "none":
                best = "text"
                if not is_program(path):
                    break
        return best

    return code.shared(f"presence {name}", search)


def _keeps_alive(code: Code, path: str, name: str) -> bool:
    """A test may use an old name to show that it warns, so a test has to define it."""
    return not is_test(path) or bool(definitions_in(code, path, code.blob(path), name))


def names_a_module(code: Code, name: str) -> bool:
    return any(code.ending_in(name + ending) for ending in ("", *MODULE_ENDINGS))


def presence_in(code: Code, path: str, blob: str | None, name: str) -> Presence:
    content = code.content(path, blob) if blob else b""
    offsets = list(occurrences(content, name))
    if not blob or not offsets:
        return "none"
    if is_program(path) and any(_plainly_code(content, at, name) for at in offsets):
        return "code"
    if not line_of(code.derived(path, blob, without_comments), name):
        return "none"
    in_code = is_program(path) and line_of(code.derived(path, blob, without_strings), name)
    return "code" if in_code else "text"


def _plainly_code(content: bytes, at: int, name: str) -> bool:
    """Spares a parse. It can take a line of a long string for code, which only hides a finding."""
    lead = content[max(content.rfind(b"\n", 0, at) + 1, at - 200) : at]
    used = content[at + len(name) : at + len(name) + 1] in (b"(", b"<") or lead.endswith(
        (b".", b":")
    )
    return bool(used or _DEFINED_HERE.search(lead)) and not _MAY_HIDE.search(lead)


def definitions_in(code: Code, path: str, blob: str | None, name: str) -> list[Defined]:
    if not blob or not can_parse(path):
        return []
    found = code.fact(path, blob, outline).definitions
    return [Defined(path, blob, definition) for definition in found if definition.name == name]


def definitions(code: Code, name: str, beside: str | None = None) -> list[Defined] | None:
    """Every definition of `name`, in files that also have the word `beside`. None: too common."""

    def search() -> list[Defined] | None:
        paths = [path for path in code.files_with(f"{name} {beside or ''}") if can_parse(path)]
        if len(paths) > MAX_FILES:
            return None
        return [d for path in paths for d in definitions_in(code, path, code.blob(path), name)]

    return code.shared(f"definitions {name} {beside}", search)


def spellings(content: bytes, word: str) -> list[str]:
    """How the file writes a word that the index knows in lower case."""
    found = re.findall(rf"\b{re.escape(word)}\b".encode(), content, re.IGNORECASE)
    return [spelling.decode() for spelling in dict.fromkeys(found)]


def added_at(code: Code, defined: Defined, after: int) -> int | None:
    """The position at which the code gained this name, if that came later than `after`."""
    name, added = defined.definition.name, None
    for version in reversed(code.versions(defined.path)):
        if line_of(code.content(version.path, version.new), name) is None:
            break
        if version.position <= after:
            return None
        added = version.position
    # It may only have come here from another file.
    moved = added and any(change.position <= added for change in code.removals(name, after + 1))
    return None if moved else added
