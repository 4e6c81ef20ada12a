"""Whether the code has a name, and where it defines it. Comments prove nothing."""

import re
from zlib import crc32

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_program, is_test
from ...codebase.history import Change
from ...codebase.languages import can_parse
from ...codebase.languages.outlines import outer_words
from ...codebase.presence import Presence, presence_of
from ...codebase.words import line_of, words_in
from .parts import Defined, definitions_in, shared_definitions

# A name in more files than this is too common to be told from its namesakes.
MAX_FILES = 40


@shared
def presence(code: Code, name: str) -> Presence:
    best: Presence = "none"
    for path in sorted(code.files_with(name), key=lambda p: (not is_program(p), is_test(p))):
        if best == "text" and not is_program(path):
            break
        blob = code.blob(path)
        # A test may use an old name to show that it warns, so a test has to define it.
        alive = not is_test(path) or definitions_in(code, path, blob, name)
        if alive or best == "none":
            found = presence_in(code, path, blob, name)
            if found == "code" and alive:
                return "code"
            best = best if found == "none" else "text"
    return best


@shared
def is_named_by_code(code: Code, name: str) -> bool:
    """Whether some program, tests aside, has it outside its comments."""
    programs = (p for p in code.files_with(name) if is_program(p) and not is_test(p))
    return any(presence_in(code, p, code.blob(p), name) != "none" for p in programs)


@shared
def ends_a_longer_name(code: Code, name: str) -> bool:
    """As `FormValues` ends `LoginFormValues`, for which it may be short."""
    lower = name.lower()
    longer = (w for w in code.words_around(lower, MAX_FILES) if w != lower and w.endswith(lower))
    return any(is_program(p) and not is_test(p) for word in longer for p in code.files_with(word))


def names_a_module(code: Code, name: str) -> bool:
    """Or a component. No line of its file needs to have the name."""
    return bool(code.ending_in(name) or code.modules(name))


def presence_in(code: Code, path: str, blob: str | None, name: str) -> Presence:
    return code.fact(path, blob, presence_of, name) if blob else "none"


@shared
def presence_now(code: Code, path: str, name: str) -> Presence:
    return presence_in(code, path, code.blob(path), name)


@shared_definitions
def definitions_now(code: Code, path: str, name: str) -> list[Defined]:
    return definitions_in(code, path, code.blob(path), name)


def definitions(code: Code, name: str, beside: str | None = None) -> list[Defined] | None:
    """Every definition of `name`, in files that also have the word `beside`. None: too common.

    Those in tests count only if there is no other.
    """
    found = definitions_outside_tests(code, name, beside)
    return _definitions(code, name, beside, True) if found == [] else found


def definitions_outside_tests(
    code: Code, name: str, beside: str | None = None
) -> list[Defined] | None:
    return _definitions(code, name, beside, False)


@shared_definitions
def _definitions(code: Code, name: str, beside: str | None, in_tests: bool) -> list[Defined] | None:
    paths = [path for path in code.files_with(f"{name} {beside or ''}") if can_parse(path)]
    if len(paths) > MAX_FILES:
        return None
    marks = _marks(words_in(name.encode()))
    homes = (
        path
        for path in paths
        if is_test(path) == in_tests and all(mark in _outer_words(code, path) for mark in marks)
    )
    return [defined for path in homes for defined in definitions_now(code, path, name)]


@shared
def _outer_words(code: Code, path: str) -> bytes:
    """Far more questions pass through a file than find an answer in it."""
    return b"".join(sorted(_marks(outer_words(path, code.content(path)))))


def _marks(words: set[bytes]) -> list[bytes]:
    """Every warm run loads them, so they are short. A false match only costs a parse."""
    return [crc32(word).to_bytes(4)[:3] for word in words]


@shared
def removals_from(code: Code, paths: tuple[str, ...], text: str, since: int) -> list[Change]:
    """A common word leaves some line in most edits, but seldom a line of these files."""
    return [change for change in code.removals(text, since) if change.path in paths]


def spellings(content: bytes, word: str) -> list[str]:
    """How the file writes a word that the index knows in lower case."""
    found = re.findall(rf"\b{re.escape(word)}\b".encode(), content, re.IGNORECASE)
    return [spelling.decode() for spelling in dict.fromkeys(found)]


def added_at(code: Code, defined: Defined, after: int) -> int | None:
    """The position at which the code gained this name, if that came later than `after`."""
    return _added_to(code, defined.path, defined.definition.name, after)


@shared
def _added_to(code: Code, path: str, name: str, after: int) -> int | None:
    added = None
    for version in reversed(code.versions(path)):
        if line_of(code.content(version.path, version.new), name) is None:
            break
        if version.position <= after:
            return None
        added = version.position
    # It may only have come here from another file.
    moved = added and any(change.position <= added for change in code.removals(name, after + 1))
    return None if moved else added
