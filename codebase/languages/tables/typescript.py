"""TypeScript and JavaScript, with or without JSX."""

from tree_sitter import Node

from ..layout import PARENTHESES, Layout
from ..parameters import parameters_of
from ..syntax import child, field, find, parts, text
from ..walk import Scope, Table, Walk, read_bases

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "function_type")
_WRAPPERS = ("as_expression", "satisfies_expression", "parenthesized_expression", "type_annotation")
_BOUND_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_RETURNS = r": [^\n=(){}]{0,200}[\w>\]]"
_PROPERTY_MARKS = ("accessibility_modifier", "readonly")


def _unwrapped(node: Node | None) -> Node | None:
    while node and node.type in _WRAPPERS:
        node = next(iter(parts(node)), None)
    return node


def _variable(walk: Walk, node: Node, scope: Scope) -> None:
    name = field(node, "name", "property", "key") or node
    if name.type in ("object_pattern", "array_pattern"):
        names = list(find(name, _BOUND_NAMES))
        if not text(field(node, "value")).startswith("require("):
            for bound in names:
                walk.define(node, bound, scope.variable, scope)
    else:
        _bind(walk, node, name, field(node, "value"), scope)


def _bind(walk: Walk, node: Node, name: Node, written: Node | None, scope: Scope) -> None:
    value = _unwrapped(written)
    shape = value or _unwrapped(field(node, "type"))
    if shape and shape.type in _FUNCTIONS:
        walk.define(node, name, "function", scope, parameters=parameters_of(shape))
        return
    walk.define(node, name, scope.variable, scope, value)
    inner = scope.inside(text(name).strip("\"'"))
    if not shape:
        return
    if shape.type == "array" and text(written).endswith("const"):
        walk.define_choices(parts(shape), inner)
    elif shape.type in ("object", "object_type", "class"):
        walk.enter(parts(shape), inner)
    elif shape.type == "call_expression":
        _built(walk, shape, inner)


def _built(walk: Walk, call: Node | None, scope: Scope) -> None:
    """Schemas and stores take their members as a literal: `z.object({...}).strict()`."""
    while call and call.type == "call_expression":
        function = field(call, "function")
        for argument in parts(field(call, "arguments")):
            if argument.type == "object":
                walk.enter([argument], scope)
            elif argument.type == "array" and text(field(function, "property")) == "enum":
                walk.define_choices(parts(argument), scope)
        call = field(function, "object")


def _assignment(walk: Walk, node: Node, scope: Scope) -> None:
    """`exports.a = ...`, `module.exports = {...}` and `A.prototype.b = ...`."""
    target, value = field(node, "left"), field(node, "right")
    path = text(field(target, "object")).split(".")
    if text(target) == "module.exports":
        walk.enter([value], scope)
    elif name := field(target, "property"):
        owners = [step for step in path if step not in ("module", "exports", "prototype", "this")]
        _bind(walk, node, name, value, scope.inside(*owners) if owners else scope)


def _method(walk: Walk, node: Node, scope: Scope) -> None:
    walk.declare(node, "function", scope)
    if text(field(node, "name")) != "constructor":
        return
    for parameter in parts(field(node, "parameters")):
        if child(parameter, *_PROPERTY_MARKS):
            walk.declare(parameter, "field", scope, field(parameter, "pattern"))
    for statement in parts(field(node, "body")):
        if text(statement).startswith("this."):
            walk.enter([child(statement, "assignment_expression")], scope)


def _alias(walk: Walk, node: Node, scope: Scope) -> None:
    inner, members = walk.declare(node, "type", scope), [field(node, "value")]
    choices: list[Node] = []
    while members:
        member = members.pop()
        if member and member.type in ("union_type", "intersection_type"):
            members += reversed(parts(member))
        elif member:
            choices.append(member)
    walk.define_choices(choices, inner)
    walk.inherit(inner, [c for c in choices if c.type in ("type_identifier", "generic_type")])


def _enum_body(walk: Walk, node: Node, scope: Scope) -> None:
    for member in parts(node):
        walk.define(
            member, field(member, "name") or member, "variant", scope, field(member, "value")
        )


def _heritage(walk: Walk, node: Node, scope: Scope) -> None:
    for part in parts(node):
        # JavaScript has the base itself where TypeScript has a clause.
        walk.inherit(scope, parts(part) if part.type.endswith("_clause") else [part])


TABLE = Table(
    grammars={
        "*": "javascript",
        "tsx": "typescript.language_tsx",
        **dict.fromkeys(("ts", "mts", "cts"), "typescript.language_typescript"),
    },
    defines={
        "class": "class",
        "class_declaration": "class",
        "abstract_class_declaration": "class",
        "interface_declaration": "class",
        "enum_declaration": "enum",
        "internal_module": "module",
        "function_declaration": "function",
        "generator_function_declaration": "function",
        "function_signature": "function",
        "method_signature": "function",
        "abstract_method_signature": "function",
    },
    readers={
        "variable_declarator": _variable,
        "public_field_definition": _variable,
        "field_definition": _variable,
        "property_signature": _variable,
        "pair": _variable,
        "shorthand_property_identifier": _variable,
        "assignment_expression": _assignment,
        "method_definition": _method,
        "type_alias_declaration": _alias,
        "enum_body": _enum_body,
        "class_heritage": _heritage,
        "extends_type_clause": read_bases,
    },
    skips="""call_expression new_expression arrow_function function_expression decorator array
    type_parameters formal_parameters class_static_block for_statement jsx_element
    import_statement""",
    layout=Layout(
        head=rf"(?:=> |(?<=[\w>])(?<!constructor){PARENTHESES}(?:{_RETURNS})? )\{{",
        lookalike=r"extends [^;{]{1,500}+\{",
        imports=r"""import [\w\s{},*$]{1,2000}+["'][^"'\n]+["'];?""",
    ),
)
