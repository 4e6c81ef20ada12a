"""commander."""

import re

from tree_sitter import Node

from ..languages import parse
from ..languages.syntax import text
from .model import Declarations, Refs
from .reader import Call, Reader, flags_in, strings_in

_IMPORTS_PROGRAM = re.compile(r"""[^=(]*\bprogram\b[^(]*?(?:from |require\()["']commander""")
_OPTIONS = ("option", "requiredOption", "helpOption")
_RETURN_THEMSELVES = """action argument arguments description summary usage hook addArgument
    addHelpText allowExcessArguments configureHelp configureOutput showHelpAfterError exitOverride
    enablePositionalOptions helpCommand helpGroup choices default env hideHelp conflicts implies
    argParser makeOptionMandatory preset""".split()


class _Commander(Reader):
    def other(self, node: Node) -> Refs | None:
        """The package exports a ready-made program."""
        if node.type == "import_statement" and _IMPORTS_PROGRAM.match(text(node)):
            self.bind("program", self.piece("program", node))

    def assign(self, node: Node) -> None:
        if _IMPORTS_PROGRAM.match(text(node)[:200]):
            self.bind("program", self.piece("program", node))
        else:
            super().assign(node)

    def call(self, call: Call) -> Refs | None:
        owner = call.receiver
        if call.name in ("Command", "createCommand"):
            return self.piece("program", call.node, strings_in(*call.arguments[:1]))
        if call.name in ("Option", "createOption"):
            return self.flag((), call.node, flags_in(call.string()))
        if not owner:
            return None
        if call.name == "command":
            return self._subcommand(call)
        if call.name in _OPTIONS or call.name in ("allowUnknownOption", "passThroughOptions"):
            self.flag(owner, call.node, flags_in(call.string()))
        elif call.name == "version":
            self.flag(owner, call.node, flags_in(call.string(1) or "-V, --version"))
        elif call.name in ("name", "alias", "aliases"):
            self.rename(owner, strings_in(*call.arguments), first=call.name == "name")
        elif call.name in ("addCommand", "addOption") and call.arguments:
            link = self.nest if call.name == "addCommand" else self.lend
            link(owner, self.value(call.arguments[0]))
            self._by_default(call, self.value(call.arguments[0]))
        elif call.name not in _RETURN_THEMSELVES:
            return None
        return owner

    def helper(self, call: Call) -> Refs:
        # `withCommonOptions(program.command("dev")).option(...)` goes on with its argument.
        returned = super().helper(call)
        return self.passed(call) or returned

    def _by_default(self, call: Call, command: Refs) -> None:
        if any("isDefault" in text(settings) for settings in call.arguments[1:]):
            self.lend(call.receiver, command)

    def _subcommand(self, call: Call) -> Refs:
        command = self.piece("command", call.node, (call.string() or "*").split()[:1])
        self.nest(call.receiver, command)
        self._by_default(call, command)
        if call.string(1) is None:
            return command
        # With a description, it is an executable of its own.
        self.flag(command, call.node, ())
        return call.receiver


def read(path: str, content: bytes) -> Declarations:
    return _Commander().read(parse(path, content))
