"""Small questions about tree-sitter's nodes, the same in every grammar."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Range

from .layout import Stretch

_QUOTED = re.compile(r"""[rbu]?#*(["'`])([^"'`\n]*)\1#*""")
_TYPE_ARGUMENTS = re.compile(r"[<\[(].*", re.DOTALL)
_NAME = re.compile(r"[\w$]+")


@cache
def _language(grammar: str) -> Language:
    module, _, function = grammar.partition(".")
    load: Callable[[], object] = getattr(
        import_module(f"tree_sitter_{module}"), function or "language"
    )
    return Language(load())


def parse_with(grammar: str, content: bytes, stretches: Sequence[Stretch] = ()) -> Node:
    """Of only these stretches, if any are given. Offsets and lines are those of the whole."""
    source, row, reached = bytearray(content), 0, 0
    for start, _, filler in stretches:
        source[start : start + len(filler)] = filler

    def point(at: int) -> tuple[int, int]:
        nonlocal row, reached
        row, reached = row + content.count(b"\n", reached, at), at
        return row, at - content.rfind(b"\n", 0, at) - 1

    parser = Parser(_language(grammar))
    parser.included_ranges = [Range(point(a), point(b), a, b) for a, b, _ in stretches]
    return parser.parse(bytes(source)).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, *names: str) -> Node | None:
    """The first of these fields that the node has."""
    for name in names:
        if node and (found := node.child_by_field_name(name)):
            return found
    return None


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [part for part in node.named_children if "comment" not in part.type] if node else []


def child(node: Node | None, *types: str) -> Node | None:
    return next((part for part in node.children if part.type in types), None) if node else None


def find(node: Node | None, types: Container[str], skip: Container[str] = ()) -> Iterator[Node]:
    """The outermost nodes of these types, in the order of the text."""
    stack = [node] if node else []
    while stack:
        current = stack.pop()
        if current.type in types:
            yield current
        elif current.type not in skip:
            stack += reversed(current.named_children)


def initialiser(node: Node) -> Node | None:
    """What stands after the node's own equals sign."""
    found = field(node, "value", "default_value")
    if not found and (equals := child(node, "=")):
        return equals.next_sibling
    return found


def string_of(node: Node | None) -> str | None:
    """The content of a plain, one-line string literal."""
    quoted = _QUOTED.fullmatch(text(node))
    return quoted[2] if quoted else None


def type_path(node: Node | None) -> list[str]:
    """`["a", "B"]` for `a::B<T>`, `*a.B[T]` and `a\\B(x)`."""
    return _NAME.findall(_TYPE_ARGUMENTS.sub("", text(node)))


def type_name(node: Node | None) -> str:
    return "".join(type_path(node)[-1:])
