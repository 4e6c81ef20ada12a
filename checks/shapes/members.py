"""The enums and classes that a list or a count can mean, and the names of their members."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_test
from ...codebase.languages import can_parse
from ...codebase.languages.model import Definition, Kind, Outline
from ...codebase.languages.outlines import outline_of_name, outline_of_variants
from ..symbols.parts import Defined, definitions_in, shared_definitions
from ..symbols.spelling import fold, parts_of
from ..symbols.uses import definitions, definitions_now, definitions_outside_tests

if TYPE_CHECKING:
    from .timeline import State

_MAX_FILES_PARSED = 20
_MAX_WORDS_SOUGHT = 8
_STRING = re.compile(r"""["':]([\w.-]+)["']?""")


def counted(state: "State") -> list[Definition]:
    """Its variants or, if it has none, its fields."""
    for kind in ("variant", "field"):
        if found := {m.name: m for m in state.members if m.kind == kind}:
            return list(found.values())
    return []


def by_spelling(members: Iterable[Definition]) -> dict[str, Definition]:
    """`StatusOpen = "opened"` of `Status` goes by its name, by "open" and by its value."""
    found: dict[str, Definition] = {}
    for member in members:
        name, owner = fold(member.name), fold(member.owners[-1])
        spellings = [name]
        if member.kind == "variant":
            value = _STRING.fullmatch(member.value or "")
            spellings += [name.removeprefix(owner), name.removesuffix(owner)]
            spellings += [fold(value[1])] if value else []
        found |= dict.fromkeys(filter(None, spellings), member)
    return found


@shared_definitions
def types(code: Code, name: str) -> list[Defined]:
    """Each definition of that name that has members, and those with members inside it."""
    found = definitions_outside_tests(code, name)
    if found is None:
        found = _in_namesake_files(code, name) or definitions(code, name, "enum") or []
    return [
        holder
        for path in dict.fromkeys(defined.path for defined in found if not is_test(defined.path))
        for holder in _holders(code, path, name)
    ]


def _in_namesake_files(code: Code, name: str) -> list[Defined]:
    """A name that is all over the code is mostly defined in a file called after it."""
    paths = [
        path
        for path in code.files_with(name)
        if fold(path.rpartition("/")[2].partition(".")[0]) == fold(name)
    ]
    return [
        defined
        for path in paths[:_MAX_FILES_PARSED]
        for defined in definitions_in(code, path, code.blob(path), name)
    ]


@shared_definitions
def enums_with(code: Code, items: tuple[str, ...], since: int) -> list[Defined]:
    """The enums that have several of these names, in files that changed after `since`."""
    names = items[:_MAX_WORDS_SOUGHT]
    hits = Counter(path for name in names for path in _files_with_member(code, name))
    enough = max(2, len(names) * 2 // 3)
    likely = sorted((-count, path) for path, count in hits.items() if count >= enough)
    sources = (
        (path, enums)
        for _, path in likely
        if can_parse(path) and not is_test(path) and code.changed_after(path, since)
        if (enums := _enums_in(code, path))
    )
    wanted = set(map(fold, items))
    return [
        defined
        for path, enums in islice(sources, _MAX_FILES_PARSED)
        for (*owners, name), spellings in enums.items()
        if len(wanted & spellings) > 1
        for defined in definitions_now(code, path, name)
        if defined.definition.owners == tuple(owners)
    ]


@shared
def _enums_in(code: Code, path: str) -> dict[tuple[str, ...], set[str]]:
    """The spellings of each one's variants, by its owners and name."""
    variants = _members(outline_of_variants(path, code.content(path)), ("variant",))
    return {owners: set(by_spelling(found)) for owners, found in variants.items()}


def _files_with_member(code: Code, name: str) -> set[str]:
    spellings = {name.lower(), fold(name), "_".join(parts_of(name))}
    return {path for spelling in spellings for path in code.files_with(spelling)}


def _holders(code: Code, path: str, name: str) -> Iterator[Defined]:
    """The definitions with members that have that name, or stand right inside one that has."""
    blob = code.blob(path)
    members = _members(outline_of_name(path, code.content(path), name), ("variant", "field"))
    for *owners, own in (owners for owners in members if name in owners[-2:]):
        found = definitions_in(code, path, blob, own)
        yield from (defined for defined in found if defined.definition.owners == tuple(owners))


def _members(found: Outline, kinds: tuple[Kind, ...]) -> dict[tuple[str, ...], list[Definition]]:
    """By their owners."""
    members: dict[tuple[str, ...], list[Definition]] = {}
    for definition in found.definitions:
        if definition.kind in kinds and definition.owners:
            members.setdefault(definition.owners, []).append(definition)
    return members
