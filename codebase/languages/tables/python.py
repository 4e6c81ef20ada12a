import re

from tree_sitter import Node

from ..layout import PARENTHESES, Layout
from ..model import Definition, Kind
from ..parameters import parameters_of
from ..syntax import field, find, parts, text, type_name
from ..walk import Scope, Table, Walk

_ENUM_BASES = ("Enum", "Flag", "Choices")
# Searching the text is far quicker than walking every method.
_OWN_ATTRIBUTE = re.compile(
    rb"self\.(\w+)(?=(?:(?:, *[\w.]+){1,9} |:[^=\n]{1,200}| *)=(?!=) *([^\r\n]{0,200}))"
)
_RETURNS = r" ->(?:[^:\n]|(?<=[\[(,])\r?\n|\n(?= *[\])|])){0,500}+"
_SIMPLE_VALUE = re.compile(rb"""[\w.]+|"[^"]*"|'[^']*'""")


def _class(walk: Walk, node: Node, scope: Scope) -> None:
    bases = [base for base in parts(field(node, "superclasses")) if base.type != "keyword_argument"]
    is_enum = any(type_name(base).endswith(_ENUM_BASES) for base in bases)
    walk.inherit(walk.declare(node, "enum" if is_enum else "class", scope), bases)


def _function(walk: Walk, node: Node, scope: Scope) -> None:
    parameters = parameters_of(node)
    if scope.owners and parameters and parameters[0].name == "cls":
        parameters = parameters[1:]
    if name := field(node, "name"):
        walk.define(node, name, "function", scope, parameters=parameters)
    if scope.owners:
        _attributes(walk, node, scope)


def _attributes(walk: Walk, method: Node, scope: Scope) -> None:
    source, line, counted = method.text or b"", method.start_point[0] + 1, 0
    seen: set[bytes] = set()
    for found in _OWN_ATTRIBUTE.finditer(source):
        start, end = method.start_byte + found.start(), method.start_byte + found.end()
        token = None if found[1] in seen else method.descendant_for_byte_range(start, end)
        if token and token.type == "attribute":
            seen.add(found[1])
            line, counted = line + source.count(b"\n", counted, found.start()), found.start()
            alone = token.parent and token.parent.type == "assignment"
            simple = alone and _SIMPLE_VALUE.fullmatch(found[2])
            value = found[2].decode(errors="replace") if simple else None
            end += len(found[2]) + found.start(2) - found.end()
            name = found[1].decode()
            walk.add(Definition(name, "field", scope.owners, line, line, start, end, value=value))


def _assignment(walk: Walk, node: Node, scope: Scope) -> None:
    value = field(node, "right")
    is_alias = node.type == "type_alias_statement" or "TypeAlias" in text(field(node, "type"))
    names = list(find(field(node, "left"), ("identifier",), ("attribute", "subscript")))
    for name in names[:1] if is_alias else names:
        kind: Kind = "type" if is_alias else scope.variable
        if scope.kind == "enum" and value and not text(name).startswith("_"):
            kind = "variant"
        walk.define(node, name, kind, scope, value if is_alias or len(names) == 1 else None)
        if value and type_name(value) == "Literal" and text(value).endswith("]"):
            literal = next(find(value, ("subscript", "type_parameter")), value)
            choices = literal.children_by_field_name("subscript") or parts(literal)
            walk.define_choices([c for c in choices if c.is_named], scope.inside(text(name)))
    if value and value.type == "assignment":
        walk.enter([value], scope)


TABLE = Table(
    grammars={"*": "python"},
    defines={},
    readers={
        "class_definition": _class,
        "function_definition": _function,
        "assignment": _assignment,
        "type_alias_statement": _assignment,
    },
    skips="call string decorator argument_list import_statement import_from_statement",
    layout=Layout(
        head=rf"def \w+(?:\[[^(\n]{{0,200}}+)?{PARENTHESES}(?:{_RETURNS})?:(?: *#.*)?",
        imports=r"(?:from \S+ )?import (?:\([^()#]*\)|[^;(\\\n]*)",
        defining=_OWN_ATTRIBUTE,
        braces=False,
    ),
)
