from tree_sitter import Node

from ..layout import SIGNATURE, Layout
from ..syntax import child, field, find, parts, text
from ..walk import Scope, Table, Walk, read_bases

_BUILT_IN = ("string", "int", "uint", "float", "byte", "rune", "bool", "len")


def _names(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def _type(walk: Walk, node: Node, scope: Scope) -> None:
    has_members = child(node, "struct_type", "interface_type")
    inner = walk.declare(node, "class" if has_members else "type", scope)
    if not has_members:
        walk.inherit(inner, [field(node, "type")])


def _method(walk: Walk, node: Node, scope: Scope) -> None:
    receiver = next(find(field(node, "receiver"), ("type_identifier",)), None)
    walk.declare(node, "function", scope.inside(text(receiver)))


def _field(walk: Walk, node: Node, scope: Scope) -> None:
    if not _names(node):
        walk.inherit(scope, [field(node, "type")])
    for name in _names(node):
        walk.define(node, name, "field", scope)
        walk.enter([field(node, "type")], scope.inside(text(name)))


def _constants(walk: Walk, node: Node, scope: Scope) -> None:
    """Constants of a named type are its variants. One without a value repeats the type above."""
    owner = ""
    for spec in find(node, ("const_spec",)):
        if values := parts(field(spec, "value")):
            written = field(spec, "type") or field(values[0], "function")
            owner = text(written) if written and written.type.endswith("identifier") else ""
            owner = "" if owner.rstrip("0123456789") in _BUILT_IN else owner
        _variables(walk, spec, scope.inside(owner, kind="enum") if owner else scope)


def _variables(walk: Walk, node: Node, scope: Scope) -> None:
    values = dict(enumerate(parts(field(node, "value"))))
    for index, name in enumerate(_names(node)):
        if text(name) != "_":
            kind = "variant" if scope.kind == "enum" else "value"
            walk.define(node, name, kind, scope, values.get(index))


TABLE = Table(
    grammars={"*": "go"},
    defines={"function_declaration": "function", "method_elem": "function"},
    readers={
        "type_spec": _type,
        "type_alias": _type,
        "method_declaration": _method,
        "field_declaration": _field,
        "type_elem": read_bases,
        "const_declaration": _constants,
        "var_spec": _variables,
    },
    skips="type_parameter_list type_arguments parameter_list import_declaration",
    layout=Layout(head=rf"func [^(\n]{{0,200}}+{SIGNATURE}"),
)
