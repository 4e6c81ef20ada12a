from tree_sitter import Node

from ..layout import SIGNATURE, Layout
from ..syntax import child, field, initialiser, parts, string_of, text
from ..walk import Scope, Table, Walk, read_bases


def _method(walk: Walk, node: Node, scope: Scope) -> None:
    walk.declare(node, "function", scope)
    for parameter in parts(field(node, "parameters")):
        if parameter.type == "property_promotion_parameter":
            _member(walk, parameter, scope)


def _member(walk: Walk, node: Node, scope: Scope) -> None:
    if name := child(field(node, "name") or node, "name"):
        walk.define(node, name, scope.variable, scope, initialiser(node))


def _call(walk: Walk, node: Node, scope: Scope) -> None:
    arguments = parts(field(node, "arguments"))
    if text(field(node, "function")) == "define" and arguments[1:] and string_of(arguments[0]):
        walk.define(node, arguments[0], "value", scope, arguments[1])


TABLE = Table(
    grammars={"*": "php.language_php"},
    defines={
        "namespace_definition": "module",
        "class_declaration": "class",
        "interface_declaration": "class",
        "trait_declaration": "class",
        "enum_declaration": "enum",
        "enum_case": "variant",
        "function_definition": "function",
    },
    readers={
        "method_declaration": _method,
        "const_element": _member,
        "property_element": _member,
        "function_call_expression": _call,
        "base_clause": read_bases,
        "class_interface_clause": read_bases,
        "use_declaration": read_bases,
    },
    skips="attribute_list anonymous_function arguments array_creation_expression",
    layout=Layout(head=rf"function &?\w+{SIGNATURE}", imports=r"use [\w\\]+;", items=False),
)
