"""Follows parsers through variables, method chains and helper functions, without running them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from ..languages.syntax import field, find, parts, string_of, text
from .model import Declarations, Flag, Link, Piece, Refs, Role

_FUNCTIONS = frozenset(
    """function_definition function_declaration method_declaration function_item method_definition
    arrow_function function_expression func_literal closure_expression""".split()
)
_ASSIGNMENTS = frozenset(
    """assignment short_var_declaration assignment_statement var_spec let_declaration
    variable_declarator assignment_expression""".split()
)
_SELECTORS = frozenset(
    "attribute selector_expression member_expression field_expression scoped_identifier".split()
)
_WRAPPERS = frozenset(
    """parenthesized_expression unary_expression reference_expression expression_list list array
    array_expression tuple await_expression variadic_argument literal_element""".split()
)
_STRINGS = ("string", "interpreted_string_literal", "raw_string_literal", "string_literal")
_INERT = frozenset({*_STRINGS, "comment", "line_comment", "attribute_item", "import_declaration"})
# Only what is called or typed like a parser is followed into functions.
_PARSER_LIKE = re.compile(r"cmd|command|program|pars|group|sub|flag|app|cli|root|\bp\b", re.I)
_MAX_REFS = 50
_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z0-9?][\w.-]*")


class Call(NamedTuple):
    node: Node
    # The function's own name, the text before its dot, and what that stands for.
    name: str
    qualifier: str
    receiver: Refs
    arguments: list[Node]
    keywords: dict[str, Node]

    def string(self, index: int = 0) -> str | None:
        return string_of(self.arguments[index]) if index < len(self.arguments) else None


class Reader:
    """A framework's reader says what its calls mean, by overriding `call` and `other`."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.links: list[Link] = []
        self.symbols: list[tuple[str, Refs]] = []
        self._values: dict[int, Refs] = {}
        self._scopes: list[tuple[str, dict[str, Refs]]] = [("", {})]

    def call(self, call: Call) -> Refs | None:
        """What the call returns, or None if it is not the framework's."""

    def other(self, node: Node) -> Refs | None:
        """As `call`, for any other node, after its children."""

    def skips(self, node: Node) -> bool:
        return node.type in _INERT

    def read(self, root: Node) -> Declarations:
        stack = [(root, False)]
        while stack:
            node, done = stack.pop()
            if done:
                self._leave(node)
            elif node.named_child_count and not self.skips(node):
                if node.type in _FUNCTIONS:
                    self._enter_function(node)
                stack.append((node, True))
                stack += [(part, False) for part in reversed(node.named_children)]
        found = (tuple(self.pieces), tuple(self.links), tuple(self.symbols))
        return Declarations(*found, root.has_error)

    def value(self, node: Node | None) -> Refs:
        if node and node.type == "identifier":
            name = text(node)
            known = (names[name] for _, names in reversed(self._scopes) if name in names)
            return next(known, (name,))
        return self._values.get(node.id, ()) if node else ()

    def piece(self, role: Role, node: Node, names: Iterable[str | None] = ()) -> Refs:
        """A new piece. None stands for a name that is computed."""
        self.pieces.append(Piece(role, _line(node), tuple(name or "*" for name in names)))
        return (f"#{len(self.pieces) - 1}",)

    def rename(self, refs: Refs, names: Iterable[str], first: bool = False) -> None:
        for index in (int(ref[1:]) for ref in refs if ref[0] == "#"):
            old = self.pieces[index].names
            new = (*names, *old[1:]) if first else (*old, *names)
            self.pieces[index] = self.pieces[index]._replace(names=new)

    def nest(self, parent: Refs, child: Refs, names: Iterable[str] = ()) -> None:
        self.links.append(Link(parent, child, "nests", tuple(names)))

    def lend(self, parent: Refs, child: Refs) -> None:
        self.links.append(Link(parent, child, "lends"))

    def flag(self, owner: Refs, node: Node, names: Iterable[str]) -> Refs:
        """Without names, it is a flag whose name is computed, or a setting that admits any."""
        names = tuple(names)
        flags = (Flag(names, _line(node)),) if names else ()
        self.pieces.append(Piece("part", _line(node), (), flags, unknowns=int(not names)))
        part = (f"#{len(self.pieces) - 1}",)
        if owner:
            self.lend(owner, part)
        return part

    def bind(self, name: str, value: Refs) -> None:
        self._scopes[-1][1][name] = value
        if len(self._scopes) == 1:
            self.symbols.append((name, value))

    def _enter_function(self, node: Node) -> None:
        name = text(field(node, "name") or field(node.parent, "name"))
        variables: dict[str, Refs] = {}
        for parameter in parts(field(node, "parameters")):
            part = self.piece("part", node) if _PARSER_LIKE.search(text(parameter)) else ()
            variables[text(next(find(parameter, ("identifier",)), None))] = part
            if part and name:
                self.symbols.append((f"{name}()", part))
        self._scopes.append((name, variables))

    def _leave(self, node: Node) -> None:
        kind, value = node.type, None
        if kind in ("call", "call_expression", "new_expression"):
            call = self._call_of(node)
            if (value := self.call(call)) is None:
                value = self.helper(call)
        elif kind in _SELECTORS:
            value = (".".join(re.findall(r"\w+", text(node)[-200:])[-2:]),)
        elif kind in _WRAPPERS:
            value = tuple(ref for part in node.named_children for ref in self.value(part))
        elif kind in _ASSIGNMENTS:
            self.assign(node)
        elif kind in ("return_statement", "return_expression"):
            self._returns(node.named_children[0])
        elif kind in _FUNCTIONS:
            # The body itself, or the last expression of a Rust block.
            body = field(node, "body")
            self._returns(parts(body)[-1] if kind == "function_item" and parts(body) else body)
            self._scopes.pop()
        else:
            value = self.other(node)
        if value:
            self._values[node.id] = value[:_MAX_REFS]

    def helper(self, call: Call) -> Refs:
        """A function of the project's own: it may add to its arguments, or return a command."""
        qualifier = re.findall(r"\w+$", call.qualifier[-100:])
        name = ".".join([*qualifier, call.name])
        if passed := self.passed(call):
            self.links.append(Link(passed, (f"{name}()",), "passes"))
        return (name,)

    def passed(self, call: Call) -> Refs:
        given = (
            ref for node in (*call.arguments, *call.keywords.values()) for ref in self.value(node)
        )
        return tuple(ref for ref in given if ref[:1] == "#" or _PARSER_LIKE.search(ref))

    def _call_of(self, node: Node) -> Call:
        function = field(node, "function", "constructor")
        receiver, name = None, function
        if function and function.type in _SELECTORS:
            receiver, name = function.named_children[0], function.named_children[-1]
        given = parts(field(node, "arguments"))
        keywords = {
            text(field(a, "name")): value
            for a in given
            if (value := field(a, "value")) and a.type == "keyword_argument"
        }
        arguments = [a for a in given if a.type != "keyword_argument"]
        # A chain's text grows with each call, and only a plain qualifier is of interest.
        plain = receiver and receiver.end_byte - receiver.start_byte < 100
        qualifier = text(receiver) if plain else ""
        return Call(node, text(name)[:100], qualifier, self.value(receiver), arguments, keywords)

    def assign(self, node: Node) -> None:
        target, value = field(node, "left", "name", "pattern"), field(node, "right", "value")
        if target and target.type == "expression_list":
            target = target.named_children[0]
        if not target or not (refs := self.value(value)):
            return
        name = text(target)
        if target.type in _SELECTORS:
            self.symbols.append((name.rpartition(".")[2], refs))
        elif node.type == "assignment_statement" and name not in self._scopes[-1][1]:
            # Go sets a package's variable from inside a function.
            self.symbols.append((name, refs))
        self.bind(name, refs)

    def _returns(self, node: Node | None) -> None:
        if (name := self._scopes[-1][0]) and (refs := self.value(node)):
            self.symbols.append((name, refs))


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def strings_in(*nodes: Node | None) -> list[str]:
    found = (string_of(string) for node in nodes for string in find(node, _STRINGS))
    return [string for string in found if string]


def flags_in(*texts: str | None) -> list[str]:
    """`["-a", "--all"]` for `"-a, --all <x>"`."""
    return [flag for written in texts for flag in _FLAG.findall(written or "")]


def kebab(name: str) -> str:
    """`dry-run` for `dry_run` and `DryRun`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name)
    return spaced.replace("_", "-").strip("-").lower()
