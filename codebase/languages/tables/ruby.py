from tree_sitter import Node

from ..syntax import field, find, parts, text, type_path
from ..walk import Scope, Table, Walk, read_bases

_SYMBOLS = ("simple_symbol", "hash_key_symbol", "bare_symbol", "bare_string", "string")
_LISTS = ("hash", "array", "symbol_array", "string_array")
_MIXINS = ("include", "extend", "prepend")
_CLASS_MAKERS = ("Data.define", "Struct.new", "Class.new", "Module.new")
# Class-level calls that define a member for each symbol, or for the first one only.
_NAMES_EACH = """attr_reader attr_writer attr_accessor cattr_reader cattr_accessor mattr_reader
    mattr_accessor class_attribute delegate def_delegators store_accessor monetize""".split()
_NAMES_FIRST = """scope has_many has_one belongs_to has_and_belongs_to_many has_one_attached
    has_many_attached has_rich_text delegated_type attribute alias_method alias_attribute
    define_method renders_one renders_many field""".split()


def _symbol(node: Node) -> str:
    return text(node).strip(":\"'")


def _define_symbols(walk: Walk, call: Node, symbols: list[Node], scope: Scope) -> None:
    for symbol in symbols:
        if symbol.type in _SYMBOLS:
            walk.define(call, symbol, "field", scope, called=_symbol(symbol))


def _call(walk: Walk, node: Node, scope: Scope) -> None:
    method, arguments = text(field(node, "method")), parts(field(node, "arguments"))
    if method in _MIXINS:
        walk.inherit(scope, arguments)
    elif method == "enum" and arguments:
        _enums(walk, node, arguments, scope)
    elif method in _NAMES_EACH or method in _NAMES_FIRST:
        _define_symbols(walk, node, arguments if method in _NAMES_EACH else arguments[:1], scope)
    else:
        # `private def ...`, and the blocks of concerns and Rake tasks.
        walk.enter([*arguments, field(node, "block")], scope)


def _enums(walk: Walk, call: Node, arguments: list[Node], scope: Scope) -> None:
    """Rails takes `enum :role, {...}`, `enum :role, a: 1` and `enum role: {...}`."""
    first, *rest = arguments
    if first.type in _SYMBOLS:
        pairs = [pair for pair in rest if text(field(pair, "value")) not in ("true", "false")]
        listed = rest and rest[0].type != "pair"
        _enum(walk, call, first, _members(rest[0]) if listed else pairs, scope)
        return
    for pair in arguments:
        name, value = field(pair, "key"), field(pair, "value")
        if name and value and value.type in _LISTS:
            _enum(walk, call, name, parts(value), scope)


def _members(node: Node | None) -> list[Node]:
    """The items of a literal list, also behind calls such as `.freeze`."""
    while node and node.type == "call":
        node = field(node, "receiver")
    return parts(node) if node and node.type in _LISTS else []


def _enum(walk: Walk, call: Node, name: Node, members: list[Node], scope: Scope) -> None:
    walk.define(call, name, "enum", scope, called=_symbol(name))
    for member in members:
        key = field(member, "key") or member
        inner = scope.inside(_symbol(name))
        walk.define(member, key, "variant", inner, field(member, "value"), called=_symbol(key))


def _assignment(walk: Walk, node: Node, scope: Scope) -> None:
    target, value = field(node, "left"), field(node, "right")
    if value and target and text(value).startswith(_CLASS_MAKERS):
        *outer, name = type_path(target) or [""]
        walk.define(node, target, "class", scope.inside(*outer), called=name)
        inner, arguments = scope.inside(*outer, name), parts(field(value, "arguments"))
        _define_symbols(walk, node, arguments, inner)
        walk.inherit(inner, [a for a in arguments if a.type in ("constant", "scope_resolution")])
        walk.enter([field(value, "block")], inner)
        return
    for constant in find(target, ("constant", "scope_resolution"), ("call", "element_reference")):
        *outer, name = type_path(constant) or [""]
        walk.define(node, constant, "value", scope.inside(*outer), value, called=name)


def _alias(walk: Walk, node: Node, scope: Scope) -> None:
    if name := field(node, "name"):
        walk.define(node, name, "field", scope, called=_symbol(name))


TABLE = Table(
    grammars={"*": "ruby"},
    defines={
        "class": "class",
        "module": "module",
        "method": "function",
        "singleton_method": "function",
    },
    readers={
        "call": _call,
        "assignment": _assignment,
        "operator_assignment": _assignment,
        "superclass": read_bases,
        "alias": _alias,
    },
    skips="lambda string hash pair array",
)
