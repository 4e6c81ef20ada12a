import re

from tree_sitter import Node

from ..layout import SIGNATURE, Layout
from ..syntax import child, field, find, parts, text, type_name
from ..walk import Scope, Table, Walk, read_bases

_ITEM_KEYWORD = re.compile(r"\b(?:struct|enum|fn|const|static|type|trait)\s+(?:ref\s+)?(\w+)")


def _impl(walk: Walk, node: Node, scope: Scope) -> None:
    inner = scope.inside(type_name(field(node, "type")))
    walk.inherit(inner, [field(node, "trait")])
    walk.enter([field(node, "body")], inner)


def _macro_call(walk: Walk, node: Node, scope: Scope) -> None:
    """The grammar sees only tokens here, but `lazy_static!` and its like hold plain items."""
    tokens = child(node, "token_tree")
    names = set(_ITEM_KEYWORD.findall(text(tokens)))
    # A macro whose first argument is a name mostly defines it.
    names.update(text(token) for token in parts(tokens)[:1] if text(token)[:1].isupper())
    for token in find(tokens, ("identifier",)) if names else ():
        if text(token) in names:
            names.remove(text(token))
            walk.define(node, token, scope.variable, scope)


TABLE = Table(
    grammars={"*": "rust"},
    defines={
        "function_item": "function",
        "function_signature_item": "function",
        "struct_item": "class",
        "union_item": "class",
        "trait_item": "class",
        "enum_item": "enum",
        "enum_variant": "variant",
        "field_declaration": "field",
        "type_item": "type",
        "associated_type": "type",
        "mod_item": "module",
        "const_item": "value",
        "static_item": "value",
        "macro_definition": "value",
    },
    readers={
        "impl_item": _impl,
        "macro_invocation": _macro_call,
        "trait_bounds": read_bases,
    },
    skips="""attribute_item inner_attribute_item line_comment block_comment type_parameters
    where_clause use_declaration""",
    layout=Layout(head=rf"fn \w+[^(\n]{{0,200}}+{SIGNATURE}", imports=r"use [\w\s:{},*]{1,2000}+;"),
)
