"""What a file defines. Only the top-level statements that bear on a question are parsed."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from ..filetypes import suffix_of
from ..words import occurrences, words_in
from . import can_parse, grammar_of, table_of
from .layout import ITEMS_AT_HAND, Stretch, item_starts, outer_stretches
from .model import HOLDERS, Definition, Outline

if TYPE_CHECKING:
    from .walk import Walked

_FILES_AT_HAND = 200
_ENUM_SIGNS = (b"enum", b"Enum", b"Flag)", b"Choices)", b"Literal[", b"const (", b"as const")
_UNION_SIGNS = (b'| "', b"| '")
_COMMENT_LINE = re.compile(rb"\n[ \t]*+(?://|# |\* ).*")


def outline(path: str, content: bytes) -> Outline:
    """What the file defines outside function bodies, in the order of the text."""
    return _outline(path, content, None, lambda _: True)


def outline_of_name(path: str, content: bytes, name: str) -> Outline:
    """The definitions of `name`, and all that is inside them."""
    offsets = occurrences(content, name)
    return _outline(path, content, offsets, lambda d: d.name == name or name in d.owners)


def outline_of_variants(path: str, content: bytes) -> Outline:
    signs = (at for sign in (*_ENUM_SIGNS, *_UNION_SIGNS) for at in _offsets(content, sign))
    return _outline(path, content, signs, lambda found: found.kind == "variant")


def new_definitions(path: str, content: bytes, earlier: bytes) -> list[Definition]:
    """Those with a name that an earlier version of the file did not define."""
    if not can_parse(path):
        return []
    file, old = _file(suffix_of(path), content), _file(suffix_of(path), earlier)
    found = _of_items(file, file.items_not_in(old), lambda _: True).definitions
    names = {definition.name for definition in found}
    names -= {d.name for d in _of_items(old, old.items_not_in(file), lambda _: True).definitions}
    new = {
        name
        for name in names
        if all(d.name != name for d in outline_of_name(path, earlier, name).definitions)
    }
    return [definition for definition in found if definition.name in new]


class _File:
    def __init__(self, suffix: str, content: bytes) -> None:
        self.suffix, self.content, self.layout = suffix, content, table_of(suffix).layout
        self.starts = item_starts(suffix, content, self.layout)
        self.items = [content[start:end] for start, end in pairwise(self.starts)]

    def items_at(self, offsets: Iterable[int]) -> list[int]:
        """Those that have one of the offsets outside their bodies and imports."""
        found: set[int] = set()
        for at in offsets:
            index = bisect_right(self.starts, at) - 1
            if index not in found and self._is_outer(index, at):
                found.add(index)
        return sorted(found)

    def items_not_in(self, other: "_File") -> list[int]:
        theirs = set(other.items)
        return [index for index, item in enumerate(self.items) if item not in theirs]

    def _is_outer(self, index: int, at: int) -> bool:
        outer = outer_stretches(self.suffix, self.items[index], self.layout)
        at -= self.starts[index]
        return at < outer[bisect_right(outer, (at + 1,)) - 1].end


_file = lru_cache(_FILES_AT_HAND)(_File)


def outer_words(path: str, content: bytes) -> set[bytes]:
    """Told without a parse: every name in the file's outline is made of these."""
    file = _file(suffix_of(path), content)
    outer = (
        item[start:end]
        for item in file.items
        for start, end, _ in outer_stretches(file.suffix, item, file.layout)
    )
    return words_in(_COMMENT_LINE.sub(b"", b" ".join(outer)))


def _offsets(content: bytes, sign: bytes) -> Iterator[int]:
    at = -1
    while (at := content.find(sign, at + 1)) >= 0:
        yield at


def _outside_comment_lines(content: bytes, offsets: Iterable[int]) -> list[int]:
    return [
        at
        for at in offsets
        if not _COMMENT_LINE.match(content, content.rfind(b"\n", max(at - 200, 0), at), at + 1)
    ]


def _outline(
    path: str, content: bytes, offsets: Iterable[int] | None, wanted: Callable[[Definition], bool]
) -> Outline:
    """Of the statements at `offsets`, or else of all."""
    if not can_parse(path):
        return Outline(incomplete=True)
    if offsets is not None and not (offsets := _outside_comment_lines(content, offsets)):
        return Outline()
    file = _file(suffix_of(path), content)
    return _of_items(file, file.items_at(offsets) if offsets else range(len(file.items)), wanted)


def _of_items(file: _File, items: Iterable[int], wanted: Callable[[Definition], bool]) -> Outline:
    content = file.content
    walks = {file.starts[index]: _walk_outer(file.suffix, file.items[index]) for index in items}
    if any(walked.incomplete for walked in walks.values()):
        # The layout may have misled.
        walks = {0: _walk(file.suffix, content, (Stretch(0, len(content)),))}
    bases: dict[tuple[str, ...], list[str]] = {}
    for walked in walks.values():
        for heir, names in walked.bases.items():
            bases.setdefault(heir, []).extend(names)
    definitions: list[Definition] = []
    lines = counted = 0
    for start, walked in walks.items():
        lines, counted = lines + content.count(b"\n", counted, start), start
        definitions += [_placed(d, start, lines, bases) for d in filter(wanted, walked.definitions)]
    return Outline(tuple(definitions), any(walked.incomplete for walked in walks.values()))


def _placed(
    found: Definition, offset: int, lines: int, bases: dict[tuple[str, ...], list[str]]
) -> Definition:
    name, kind, owners, line, end_line, start, end, parameters, value, _ = found
    own = tuple(dict.fromkeys(bases.get((*owners, name), ()))) if kind in HOLDERS else ()
    place = (line + lines, end_line + lines, start + offset, end + offset)
    return Definition(name, kind, owners, *place, parameters, value, own)


def _walk_outer(suffix: str, item: bytes) -> "Walked":
    return _walk(suffix, item, outer_stretches(suffix, item, table_of(suffix).layout))


@lru_cache(ITEMS_AT_HAND)
def _walk(suffix: str, source: bytes, stretches: tuple[Stretch, ...]) -> "Walked":
    from .syntax import parse_with
    from .walk import Walk

    return Walk(table_of(suffix)).over(parse_with(grammar_of(suffix), source, stretches))
