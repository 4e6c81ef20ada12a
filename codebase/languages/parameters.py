"""Reads a parameter list. The grammars differ in the names of the nodes, and little else."""

from collections.abc import Iterator

from tree_sitter import Node

from .model import Parameter
from .syntax import child, field, find, initialiser, parts, text

_LISTS = ("parameter_list", "function_value_parameters", "class_parameters")
_NAMES = ("identifier", "simple_identifier", "name", "self", "this")
_VARIADIC = ("splat", "rest_", "variadic", "spread", "forward_parameter", "...")
_NOT_PARAMETERS = ("self_parameter", "block_parameter", "receiver_parameter", "attribute_item")
_KEYS = ("shorthand_property_identifier_pattern", "pair_pattern", "object_assignment_pattern")


def parameters_of(function: Node) -> tuple[Parameter, ...]:
    if single := field(function, "parameter"):
        return (Parameter(text(single)),)
    holder = field(function, "parameters") or child(function, *_LISTS)
    # Swift has no node for the list.
    nodes = (holder or function).children
    found: list[Parameter] = []
    repeats = False
    for previous, node in zip([None, *nodes], nodes, strict=False):
        if previous and previous.type == "=" and found and (holder or previous.next_sibling):
            found[-1] = found[-1]._replace(default=text(node))
        elif node.type in ("params", "parameter_modifiers"):
            repeats = text(node) in ("params", "vararg")
        elif node.type == "parameter" or (holder and _is_parameter(node, holder, repeats)):
            found += _read(node, repeats)
            repeats = False
    return tuple(found)


def _is_parameter(node: Node, holder: Node, repeats: bool) -> bool:
    if repeats:
        return node == field(holder, "name")
    kind = node.type
    named = node.is_named and "comment" not in kind and "separator" not in kind
    return kind == "..." or (named and kind not in _NOT_PARAMETERS and node.text != b"void")


def _read(node: Node, repeats: bool) -> Iterator[Parameter]:
    names = node.children_by_field_name("name")
    if node.type == "parameter" and child(node, "simple_identifier"):
        # A Swift caller writes the label, and the type is filed under "name" as well.
        label = field(node, "external_name")
        names = [label] if label and text(label) != "_" else names[:1]
    first = field(node, "pattern", "declarator", "left") or child(node, "variable_declarator")
    if not first and field(node, "type") and node.type.endswith("parameter_declaration"):
        names = names or [node.children[0]]
    default = text(initialiser(node) or field(node, "right")) or None
    if node.type == "optional_parameter":
        default = default or "undefined"
    for name in [part for part in names if part.is_named] or [first or node]:
        if name.type == "object_pattern":
            yield from _destructured(name)
            continue
        shape = f"{node.type} {name.type} {name.children[0].type if name.children else ''}"
        variadic = repeats or any(word in shape for word in _VARIADIC) or bool(child(node, "..."))
        word = text(next(find(name, _NAMES, skip=("modifiers",)), None))
        if word not in ("self", "this"):
            yield Parameter(word, default, variadic)


def _destructured(pattern: Node) -> Iterator[Parameter]:
    for key in parts(pattern):
        if key.type in _KEYS:
            name = text(field(key, "key", "left") or key)
            yield Parameter(name, text(field(key, "right")) or None)
    yield Parameter("", variadic=True)
