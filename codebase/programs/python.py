"""argparse, click and typer."""

import re

from tree_sitter import Node

from ..languages import parse
from ..languages.syntax import field, find, parts, string_of, text
from .model import Declarations, Link, Refs
from .reader import Call, Reader, flags_in, kebab, strings_in

_SAME_PARSER = ("add_subparsers", "add_argument_group", "add_mutually_exclusive_group")
_ADMITS_ANYTHING = re.compile(r"ignore_unknown_options|REMAINDER|\bcls=")
_BUILT_IN_OPTIONS = {"version_option": "--version", "confirmation_option": "--yes"}
# click leaves these off a function's name.
_SUFFIX = re.compile(r"-(?:command|cmd|group|grp)$")


class _Python(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._decorators: set[str] = set()

    def call(self, call: Call) -> Refs | None:
        owner, name = call.receiver, call.name
        if name.endswith("ArgumentParser") or name in ("Typer", "Group"):
            named = strings_in(call.keywords.get("prog"), call.keywords.get("name"))
            return self._configured(self.piece("program", call.node, named), call)
        if name == "add_parser":
            aliases = strings_in(call.keywords.get("aliases"))
            command = self.piece("command", call.node, [_name_of(call), *aliases])
            self.nest(owner, command)
            return self._configured(command, call)
        if name in ("add_command", "add_typer") and call.arguments:
            names = strings_in(call.keywords.get("name"), *call.arguments[1:2])
            self.nest(owner, self.value(call.arguments[0]), names)
        elif name in ("add_argument", "parse_known_args"):
            self._option(owner, call)
        elif name in ("option", "Option") or name in _BUILT_IN_OPTIONS:
            return self._option((), call)
        elif name in ("command", "group", "callback") and _decorates(call.node):
            return self._command(call)
        elif name not in _SAME_PARSER:
            return None
        return owner

    def other(self, node: Node) -> Refs | None:
        """A decorated function becomes the command that its outermost such decorator makes."""
        function = field(node, "definition") if node.type == "decorated_definition" else None
        values = [self.value(parts(d)[0]) for d in parts(node)[:-1] if function and parts(d)]
        commands = [refs for refs in values if self._is_command(refs)]
        name = text(field(function, "name"))
        for command in commands:
            if not self.pieces[int(command[0][1:])].names:
                self.rename(command, dict.fromkeys([kebab(name), _SUFFIX.sub("", kebab(name))]))
            for refs in values:
                if refs not in commands:
                    self.links.append(Link(command, refs, "passes"))
            for parameter in parts(field(function, "parameters")):
                self._parameter(command, parameter)
            self.bind(name, command)

    def _is_command(self, refs: Refs) -> bool:
        return bool(refs) and refs[0] in self._decorators

    def _command(self, call: Call) -> Refs:
        if call.name == "callback":
            command = self.piece("part", call.node)
            self.lend(call.receiver, command)
        else:
            named = call.arguments or "name" in call.keywords
            alone = call.qualifier in ("", "click", "rich_click")
            role = "program" if alone and call.name == "group" else "command"
            command = self.piece(role, call.node, [_name_of(call)] if named else [])
            if not alone:
                self.nest(call.receiver, command)
        self._decorators.add(command[0])
        return self._configured(command, call)

    def _configured(self, parser: Refs, call: Call) -> Refs:
        if "parents" in call.keywords:
            self.lend(parser, self.value(call.keywords["parents"]))
        if _ADMITS_ANYTHING.search(text(field(call.node, "arguments"))):
            self.flag(parser, call.node, ())
        if call.name.lower().endswith("parser") and "allow_abbrev" not in call.keywords:
            index = int(parser[0][1:])
            self.pieces[index] = self.pieces[index]._replace(abbreviates=True)
        return parser

    def _option(self, owner: Refs, call: Call) -> Refs:
        written = [string_of(argument) for argument in call.arguments]
        names = flags_in(
            *(w for w in written if w and w[0] == "-"), _BUILT_IN_OPTIONS.get(call.name)
        )
        settings = text(field(call.node, "arguments"))
        if "BooleanOptionalAction" in settings:
            names += [f"--no-{name[2:]}" for name in names if name.startswith("--")]
        positional = call.name == "Option" or (written and all(written))
        if not names and positional and not _ADMITS_ANYTHING.search(settings):
            return ()
        return self.flag(owner, call.node, names)

    def _parameter(self, command: Refs, parameter: Node) -> None:
        """typer makes a flag of each typed parameter that is not an argument."""
        values = [self.value(call) for call in find(parameter, ("call",))]
        options = [refs for refs in values if refs and refs[0][0] == "#"]
        for option in options:
            self.lend(command, option)
        optional = field(parameter, "value") or "Option" in text(parameter)
        if optional and not options and "Argument(" not in text(parameter):
            name = kebab(text(next(find(parameter, ("identifier",)), None)))
            self.flag(command, parameter, [f"--{name}", f"--no-{name}"])


def _decorates(node: Node) -> bool:
    """As `@app.command()` and `app.command()(function)` do, and `match.group(1)` does not."""
    return bool(node.parent and node.parent.type in ("decorator", "call"))


def _name_of(call: Call) -> str | None:
    return call.string() or string_of(call.keywords.get("name"))


def read(path: str, content: bytes) -> Declarations:
    return _Python().read(parse(path, content))
