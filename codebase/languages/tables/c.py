"""C and C++. Headers may be either, and the C++ grammar reads nearly all C."""

from tree_sitter import Node

from ..model import Kind
from ..parameters import parameters_of
from ..syntax import child, field, initialiser, parts, text, type_name
from ..walk import Scope, Table, Walk, read_bases


def _declared(declarator: Node) -> tuple[Node, Node | None]:
    """The name inside the pointers and brackets, and the declarator that makes it a function."""
    function = None
    while declarator.type.endswith("declarator") and parts(declarator):
        if declarator.type in ("function_declarator", "parenthesized_declarator"):
            function = declarator if declarator.type == "function_declarator" else None
        declarator = field(declarator, "declarator") or parts(declarator)[-1]
    return declarator, function


def _declaration(walk: Walk, node: Node, scope: Scope) -> None:
    written, declarators = field(node, "type"), node.children_by_field_name("declarator")
    is_alias = node.type == "type_definition"
    for declarator in declarators:
        name, function = _declared(declarator)
        inner = scope
        while name.type == "qualified_identifier" and (last := field(name, "name")):
            inner, name = inner.inside(*filter(None, [type_name(field(name, "scope"))])), last
        if function and not is_alias:
            walk.define(node, name, "function", inner, parameters=parameters_of(function))
        else:
            value = initialiser(declarator) or field(node, "default_value")
            walk.define(node, name, "type" if is_alias else inner.variable, inner, value)
    if is_alias and declarators and field(written, "body"):
        # The members of `typedef struct {...} Name` go by that name.
        walk.enter([field(written, "body")], scope.inside(text(_declared(declarators[0])[0])))
        if not field(written, "name") or type_name(field(written, "name")) == text(declarators[0]):
            return
    walk.enter([written], scope)


def _record(walk: Walk, node: Node, scope: Scope) -> None:
    kind: Kind = "enum" if child(node, "enum") else "class"
    if field(node, "body"):
        walk.declare(node, kind, scope)


TABLE = Table(
    grammars={"*": "cpp", "c": "c"},
    defines={
        "namespace_definition": "module",
        "enumerator": "variant",
        "alias_declaration": "type",
        "concept_definition": "type",
        "preproc_def": "value",
        "preproc_function_def": "function",
    },
    readers={
        **dict.fromkeys(
            ("function_definition", "declaration", "field_declaration", "type_definition"),
            _declaration,
        ),
        **dict.fromkeys(
            ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier"), _record
        ),
        "base_class_clause": read_bases,
    },
    skips="compound_statement expression_statement template_parameter_list friend_declaration",
)
