from tree_sitter import Node

from ..layout import SIGNATURE, Layout
from ..syntax import parts
from ..walk import Scope, Table, Walk, read_bases

LAYOUT = Layout(
    head=rf" (?<=[\w>\]?] )\w++(?:<[\w, ]+>)?{SIGNATURE}",
    lookalike=r"(?:record|class|struct) \w[^;{]{1,2000}+\{",
    imports=r"(?:import|using) [\w.*= ]+;",
    items=False,
)


def read_components(walk: Walk, node: Node, scope: Scope) -> None:
    """A parameter list outside a method is that of a record, and so its fields."""
    for parameter in parts(node):
        walk.declare(parameter, "field", scope)


TABLE = Table(
    grammars={"*": "java"},
    defines={
        "class_declaration": "class",
        "interface_declaration": "class",
        "record_declaration": "class",
        "annotation_type_declaration": "class",
        "enum_declaration": "enum",
        "enum_constant": "variant",
        "method_declaration": "function",
        "constructor_declaration": "function",
        "annotation_type_element_declaration": "field",
        "variable_declarator": "field",
    },
    readers={
        "superclass": read_bases,
        "type_list": read_bases,
        "formal_parameters": read_components,
    },
    skips="modifiers block static_initializer argument_list permits type_parameters",
    layout=LAYOUT,
)
