"""cobra and pflag."""

import re

from tree_sitter import Node

from ..languages import parse
from ..languages.layout import SIGNATURE, Layout, outer_stretches
from ..languages.syntax import field, parts, string_of, text
from .model import Declarations, Refs
from .reader import Call, Reader, strings_in

_DEFINES_FLAG = re.compile(
    r"(?:Bool|String|U?[Ii]nt|Float|Duration|Time|Count|IP|Bytes|Text|Func|(?=Var))\w*?(Var)?(PF?)?"
)
_FLAG_SETS = ("Flags", "PersistentFlags", "LocalFlags", "Root")
_ADMITS_ANYTHING = ("DisableFlagParsing", "FParseErrWhitelist")
_HANDLERS = ("Run", "RunE", "PreRun", "PreRunE", "PersistentPreRun", "PersistentPreRunE")
_HANDLER_LAYOUT = Layout(head=rf"RunE?: +func{SIGNATURE}")
_FLAG_SET_NAME = re.compile(r"(?i:flag)|\b(?:p?f|fs)$")


class _Cobra(Reader):
    def skips(self, node: Node) -> bool:
        handler = node.type == "keyed_element" and text(node.named_children[0]) in _HANDLERS
        return handler or super().skips(node)

    def other(self, node: Node) -> Refs | None:
        if node.type != "composite_literal" or text(field(node, "type")) != "cobra.Command":
            return None
        pairs = [parts(pair) for pair in parts(field(node, "body"))]
        settings = {text(pair[0]): pair[-1] for pair in pairs if pair}
        use = re.match(r"""(?:fmt\.Sprintf\()?["`]([\w:.-]+)[\s"`]""", text(settings.get("Use")))
        names = [use and use[1], *strings_in(settings.get("Aliases"))]
        command = self.piece("command", node, names)
        if any(text(settings.get(key)) not in ("", "false") for key in _ADMITS_ANYTHING):
            self.flag(command, node, ())
        return command

    def call(self, call: Call) -> Refs | None:
        if call.name in _FLAG_SETS:
            return call.receiver
        if call.name == "NewFlagSet":
            return self.piece("part", call.node)
        if call.name in ("AddCommand", "AddFlagSet", "AddGoFlagSet"):
            for argument in call.arguments:
                link = self.nest if call.name == "AddCommand" else self.lend
                link(call.receiver, self.value(argument))
            return ()
        shape = _DEFINES_FLAG.fullmatch(call.name)
        if shape and len(call.arguments) > 1 and _FLAG_SET_NAME.search(call.qualifier):
            self._flag(call, first=int(bool(shape[1])), short=bool(shape[2]))
            return ()
        return None

    def _flag(self, call: Call, first: int, short: bool) -> None:
        name, letter = string_of(call.arguments[first]), short and call.string(first + 1)
        self.flag(
            call.receiver,
            call.node,
            [f"--{name}", *([f"-{letter}"] if letter else [])] if name else (),
        )


def read(path: str, content: bytes) -> Declarations:
    outside_handlers = outer_stretches("go", content, _HANDLER_LAYOUT)
    return _Cobra().read(parse(path, content, outside_handlers))
