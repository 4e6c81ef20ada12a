"""What one file says of one name, so that edits elsewhere in the file leave results standing."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from ...codebase.code import Code, lasting, shared
from ...codebase.languages.model import Definition
from ...codebase.languages.outlines import outline_of_name

P = ParamSpec("P")


class Defined(NamedTuple):
    path: str
    blob: str
    definition: Definition


class Part(NamedTuple):
    # Several, if the name is overloaded or has namesakes.
    definitions: tuple[Definition, ...] = ()
    members: tuple[Definition, ...] = ()
    # The grammar met errors, or there is none.
    incomplete: bool = False
    # Equal for as long as all of this reads the same, wherever in the file it stands.
    gist: bytes = b""


class _Pointer(NamedTuple):
    path: str
    name: str
    number: int
    gist: bytes


Found = TypeVar("Found", list[Defined], list[Defined] | None)


@lasting
def part_of(code: Code, path: str, blob: str, name: str) -> Part:
    """Empty if that version of the file does not define the name."""
    content = code.content(path, blob)
    found = outline_of_name(path, content, name)
    own = tuple(d for d in found.definitions if d.name == name)
    if not own:
        return Part(incomplete=found.incomplete)
    members = tuple(d for d in found.definitions if d.owners and d.owners[-1] == name)
    shapes = [(d.name, d.kind, d.owners, d.parameters, d.value, d.bases) for d in (*own, *members)]
    said = [repr((shapes, found.incomplete)).encode(), *(content[d.start : d.end] for d in own)]
    return Part(own, members, found.incomplete, hashlib.sha1(b"\0".join(said)).digest()[:8])


def definitions_in(code: Code, path: str, blob: str | None, name: str) -> list[Defined]:
    found = part_of(code, path, blob, name).definitions if blob else ()
    return [Defined(path, blob or "", definition) for definition in found]


def shared_definitions(
    function: Callable[Concatenate[Code, P], Found],
) -> Callable[Concatenate[Code, P], Found]:
    """As `shared`, for a question whose answer is present definitions.

    The asker comes to depend on their text and members, not on where they stand. To use a line
    number, it must also read the file, as quoting it does.
    """

    @shared
    @wraps(function)
    def pointers(code: Code, *args: P.args, **options: P.kwargs) -> list[_Pointer] | None:
        found = function(code, *args, **options)
        return None if found is None else [_point_at(code, defined) for defined in found]

    @wraps(function)
    def ask(code: Code, *args: P.args, **options: P.kwargs) -> Found:
        found = pointers(code, *args, **options)
        return cast(Found, found and [_follow(code, pointer) for pointer in found])

    return ask


def _point_at(code: Code, defined: Defined) -> _Pointer:
    path, blob, definition = defined
    part = part_of(code, path, blob, definition.name)
    return _Pointer(path, definition.name, part.definitions.index(definition), part.gist)


def _follow(code: Code, pointer: _Pointer) -> Defined:
    path, name, number, _ = pointer
    return definitions_in(code, path, code.blob(path, whole=False), name)[number]
