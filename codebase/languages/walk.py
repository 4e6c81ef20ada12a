"""One shallow walk over a syntax tree, steered by a language's table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from .layout import Layout
from .model import HOLDERS, Definition, Kind, Parameter
from .parameters import parameters_of
from .syntax import field, initialiser, parts, string_of, text, type_name, type_path

_MAX_VALUE_BYTES = 200
# Each definition carries its owners, so deeper nesting would take quadratic room.
_MAX_OWNERS = 32


class Scope(NamedTuple):
    owners: tuple[str, ...] = ()
    kind: Kind = "module"

    def inside(self, *names: str, kind: Kind = "class") -> "Scope":
        return Scope((*self.owners, *names), kind)

    @property
    def variable(self) -> Kind:
        """What a variable is here."""
        return "value" if self.kind == "module" else "field"


Reader = Callable[["Walk", Node, Scope], object]


class Table(NamedTuple):
    """Says what to do at each type of node. The walk passes through all other types."""

    # By file suffix, or "*": the package after `tree_sitter_`, and its function if it has several.
    grammars: Mapping[str, str]
    # Nodes with a "name" field.
    defines: Mapping[str, Kind]
    # Nodes that need more than that.
    readers: Mapping[str, Reader]
    # Nodes not to look into.
    skips: str
    # What the parser need not read.
    layout: Layout | None = None


class Walked(NamedTuple):
    definitions: list[Definition]
    # By owners and name. The type itself may be defined elsewhere in the file.
    bases: dict[tuple[str, ...], list[str]]
    incomplete: bool


class Walk:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._pending: list[tuple[Node, Scope]] = []
        self._definitions: list[Definition] = []
        self._bases: dict[tuple[str, ...], list[str]] = {}
        self._incomplete = False

    def over(self, root: Node) -> Walked:
        table, skips = self._table, frozenset(self._table.skips.split())
        self.enter([root], Scope())
        while self._pending:
            node, scope = self._pending.pop()
            if reader := table.readers.get(node.type):
                reader(self, node, scope)
            elif kind := table.defines.get(node.type):
                self.declare(node, kind, scope)
            elif node.type not in skips:
                self.enter(node.named_children, scope)
        ordered = sorted(self._definitions, key=lambda found: (found.start, -found.end))
        return Walked(ordered, self._bases, self._incomplete or root.has_error)

    def enter(self, nodes: Sequence[Node | None], scope: Scope) -> None:
        if len(scope.owners) > _MAX_OWNERS:
            self._incomplete = True
        else:
            self._pending += [(node, scope) for node in reversed(nodes) if node]

    def declare(self, node: Node, kind: Kind, scope: Scope, name: Node | None = None) -> Scope:
        """Define what the node names, and go on to its members. Returns their scope."""
        name = name or field(node, "name")
        if not name:
            self.enter(parts(node), scope)
            return scope
        if kind not in HOLDERS:
            kind = scope.variable if kind == "value" else kind
            self.define(node, name, kind, scope, None if kind == "function" else initialiser(node))
            return scope
        *outer, last = type_path(name) or [text(name)]
        scope = scope.inside(*outer, kind=scope.kind)
        value = initialiser(node) if kind in ("type", "variant") else None
        self.define(node, name, kind, scope, value, called=last)
        self.enter(parts(node), inner := scope.inside(last, kind=kind))
        return inner

    def define(
        self,
        node: Node,
        name: Node,
        kind: Kind,
        scope: Scope,
        value: Node | None = None,
        *,
        called: str = "",
        parameters: tuple[Parameter, ...] | None = None,
    ) -> None:
        if kind == "function" and parameters is None:
            parameters = parameters_of(node)
        short = value and value.end_byte - value.start_byte <= _MAX_VALUE_BYTES
        row, column = node.end_point
        self.add(
            Definition(
                called or string_of(name) or text(name),
                kind,
                scope.owners,
                name.start_point[0] + 1,
                row + bool(column),
                node.start_byte,
                node.end_byte,
                parameters,
                text(value) if short else None,
            )
        )

    def add(self, definition: Definition) -> None:
        self._definitions.append(definition)

    def define_choices(self, choices: list[Node], scope: Scope) -> None:
        """A closed set of strings is an enum in all but name."""
        if all(string_of(choice) for choice in choices):
            for choice in choices:
                self.define(choice, choice, "variant", scope, choice)

    def inherit(self, scope: Scope, bases: Iterable[Node | None]) -> None:
        self._bases.setdefault(scope.owners, []).extend(filter(None, map(type_name, bases)))


def read_bases(walk: Walk, node: Node, scope: Scope) -> None:
    """For a node that lists what the class around it inherits."""
    walk.inherit(scope, [part for part in parts(node) if part.type != "access_specifier"])
