from tree_sitter import Node

from ..layout import SIGNATURE, Layout
from ..syntax import child, field, find, parts, text, type_path
from ..walk import Scope, Table, Walk, read_bases


def _class(walk: Walk, node: Node, scope: Scope) -> None:
    keyword = text(field(node, "declaration_kind"))
    if keyword == "extension":
        walk.enter(parts(node), scope.inside(*type_path(field(node, "name"))))
    else:
        walk.declare(node, "enum" if keyword == "enum" else "class", scope)


def _several(walk: Walk, node: Node, scope: Scope) -> None:
    """`let a = 1, b = 2` and `case a = "x", b`."""
    kind = "variant" if node.type == "enum_entry" else scope.variable
    names: list[Node] = []
    values: dict[int, Node] = {}
    for index, part in enumerate(node.children):
        role = node.field_name_for_child(index)
        if role == "name":
            names += find(part, ("simple_identifier",))
        elif role in ("value", "raw_value"):
            values[len(names) - 1] = part
    for index, name in enumerate(names):
        walk.define(node, name, kind, scope, values.get(index))


def _initialiser(walk: Walk, node: Node, scope: Scope) -> None:
    walk.declare(node, "function", scope, child(node, "init"))


TABLE = Table(
    grammars={"*": "swift"},
    defines={
        "protocol_declaration": "class",
        "function_declaration": "function",
        "protocol_function_declaration": "function",
        "typealias_declaration": "type",
        "associatedtype_declaration": "type",
    },
    readers={
        "class_declaration": _class,
        "property_declaration": _several,
        "protocol_property_declaration": _several,
        "enum_entry": _several,
        "init_declaration": _initialiser,
        "inheritance_specifier": read_bases,
    },
    skips="modifiers function_body computed_property call_expression",
    layout=Layout(head=rf"func [^(\n]{{0,200}}+{SIGNATURE}"),
)
