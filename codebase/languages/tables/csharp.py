from ..walk import Table, read_bases
from .java import LAYOUT, read_components

TABLE = Table(
    grammars={"*": "c_sharp"},
    defines={
        "namespace_declaration": "module",
        "file_scoped_namespace_declaration": "module",
        "class_declaration": "class",
        "struct_declaration": "class",
        "interface_declaration": "class",
        "record_declaration": "class",
        "enum_declaration": "enum",
        "enum_member_declaration": "variant",
        "method_declaration": "function",
        "constructor_declaration": "function",
        "delegate_declaration": "function",
        "local_function_statement": "function",
        "property_declaration": "field",
        "event_declaration": "field",
        "variable_declarator": "value",
    },
    readers={
        "base_list": read_bases,
        "parameter_list": read_components,
    },
    skips="""attribute_list block arrow_expression_clause expression_statement operator_declaration
    conversion_operator_declaration indexer_declaration""",
    layout=LAYOUT,
)
