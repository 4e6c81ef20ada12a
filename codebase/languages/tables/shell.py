from tree_sitter import Node

from ..model import Parameter
from ..syntax import field
from ..walk import Scope, Table, Walk


def _function(walk: Walk, node: Node, scope: Scope) -> None:
    if name := field(node, "name"):
        walk.define(node, name, "function", scope, parameters=(Parameter("@", variadic=True),))


TABLE = Table(
    grammars={"*": "bash"},
    defines={"variable_assignment": "value"},
    readers={"function_definition": _function},
    skips="command",
)
