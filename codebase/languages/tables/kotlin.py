from tree_sitter import Node

from ..layout import SIGNATURE, Layout
from ..syntax import child, field, find, initialiser, type_name
from ..walk import Scope, Table, Walk, read_bases


def _class(walk: Walk, node: Node, scope: Scope) -> None:
    walk.declare(node, "enum" if child(node, "enum_class_body") else "class", scope)


def _function(walk: Walk, node: Node, scope: Scope) -> None:
    receiver, name = child(node, "user_type", "nullable_type"), field(node, "name")
    extends = receiver and name and receiver.start_byte < name.start_byte
    walk.declare(node, "function", scope.inside(type_name(receiver)) if extends else scope)


def _property(walk: Walk, node: Node, scope: Scope) -> None:
    declared = child(node, "variable_declaration", "multi_variable_declaration")
    for variable in find(declared, ("variable_declaration",)):
        if name := child(variable, "identifier"):
            walk.define(node, name, scope.variable, scope, initialiser(node))


def _parameter(walk: Walk, node: Node, scope: Scope) -> None:
    if child(node, "val", "var"):
        walk.declare(node, "field", scope, child(node, "identifier"))


def _entry(walk: Walk, node: Node, scope: Scope) -> None:
    walk.declare(node, "variant", scope, child(node, "identifier"))


def _alias(walk: Walk, node: Node, scope: Scope) -> None:
    walk.declare(node, "type", scope, field(node, "type"))


TABLE = Table(
    grammars={"*": "kotlin"},
    defines={"object_declaration": "class"},
    readers={
        "class_declaration": _class,
        "function_declaration": _function,
        "property_declaration": _property,
        "class_parameter": _parameter,
        "enum_entry": _entry,
        "type_alias": _alias,
        "delegation_specifiers": read_bases,
    },
    skips="modifiers block call_expression value_arguments secondary_constructor",
    layout=Layout(
        head=rf"fun [^(\n{{]{{0,200}}+{SIGNATURE}", imports=r"import [\w.*]+", items=False
    ),
)
