"""clap, by its derive macros and by its builder."""

import re

from tree_sitter import Node

from ..languages import parse
from ..languages.syntax import child, field, find, parts, text
from .model import Declarations, Link, Refs
from .reader import Call, Reader, flags_in, kebab, strings_in

_DERIVES = re.compile(r"derive\([^)]*\b(Parser|StructOpt|Clap|Args|Subcommand)\b")
_OWN_ATTRIBUTE = re.compile(r"\b(?:arg|command|clap|structopt)\(")
_SETTING = re.compile(r"""(\w+)\s*(?:[=(]\s*&?(\[[^\]]*\]|"(?:[^"\\]|\\.)*"|'.'|[\w:]+))?""")
_LITERAL = re.compile(r"""["']([^"']+)["']""")
_ADMITS_ANYTHING = """external_subcommand allow_external_subcommands allow_hyphen_values
    trailing_var_arg infer_subcommands infer_long_args ignore_errors get_matches_from
    try_get_matches_from""".split()
_NEW = {("Command", "new"), ("App", "new"), ("SubCommand", "with_name")}

_BUILDER_SIGNS = (b"Arg::", b".subcommand", b"arg!", b"command!", b"clap::Command", b"clap::App")
_TESTS = re.compile(rb"\n#\[cfg\(test\)\]\s*(?:#.*\s*)*mod tests \{(?:\r?\n(?!\}).*)*+\n?\}?")
_DOC_LINE = re.compile(rb"\n[ \t]*+///.*")
_ATTRIBUTES_ABOVE = re.compile(rb"(?:^[ \t]*#\[.*\n)+\Z", re.MULTILINE)

_Settings = dict[str, str]


class _Clap(Reader):
    def skips(self, node: Node) -> bool:
        # `_members` reads these.
        return node.type in ("field_declaration_list", "enum_variant_list") or super().skips(node)

    def call(self, call: Call) -> Refs | None:
        owner, name, kind = call.receiver, call.name, call.qualifier.rpartition("::")[2]
        if (kind, name) in _NEW and "process" not in call.qualifier:
            return self.piece("program", call.node, [call.string()])
        if kind == "Arg" and name in ("new", "with_name"):
            return self.piece("part", call.node)
        if not owner or "::" in text(field(call.node, "function"))[-len(name) - 2 :]:
            return None
        written = _LITERAL.findall("".join(map(text, call.arguments)))
        if name in ("subcommand", "subcommands") and call.arguments:
            for ref in self.value(call.arguments[0]) or ("",):
                self.nest(owner, (ref,))
        elif name in ("arg", "args") and call.arguments:
            self.links.append(Link(owner, self.value(call.arguments[0]), "passes"))
        elif name in ("long", "short") or name in _ADMITS_ANYTHING:
            self.flag(owner, call.node, [_dashed(word) for word in written])
        elif "alias" in name:
            self.rename(owner, written)
            self.flag(owner, call.node, [_dashed(word) for word in written])
        return owner

    def other(self, node: Node) -> Refs | None:
        if node.type in ("struct_item", "enum_item"):
            self._derived(node)
        macro = text(field(node, "macro")).rpartition("::")[2]
        if macro == "command":
            return self.piece("program", node, strings_in(node)[:1])
        if macro == "arg" and (names := flags_in(re.sub(r'"[^"]* [^"]*"|"', "", text(node)))):
            return self.flag((), node, names)
        return None

    def _derived(self, node: Node) -> None:
        attributes = _attributes(node)
        if not (derived := _DERIVES.search(attributes)):
            return
        settings = _settings(attributes)
        is_part = derived[1] in ("Args", "Subcommand")
        names = _LITERAL.findall(settings.get("bin_name") or settings.get("name", ""))
        owner = self.piece("part" if is_part else "program", node, names)
        self.symbols.append((text(field(node, "name")), owner))
        self._members(owner, node, settings)

    def _members(self, owner: Refs, node: Node, settings: _Settings) -> None:
        if any(key in settings for key in _ADMITS_ANYTHING):
            self.flag(owner, node, ())
        body = field(node, "body")
        if body and body.type == "ordered_field_declaration_list":
            self.lend(owner, _type_of(body))
        for member in parts(body):
            own = _settings(_attributes(member))
            # The case that `rename_all` asks for is not worked out: each spelling is admitted.
            own["spellings"] = settings.get("rename_all", "")
            if member.type == "enum_variant":
                self._variant(owner, member, own)
            elif member.type == "field_declaration":
                self._field(owner, member, own)

    def _variant(self, owner: Refs, node: Node, settings: _Settings) -> None:
        if "external_subcommand" in settings:
            self.flag(owner, node, ())
        elif "flatten" in settings:
            self._members(owner, node, settings)
        elif "skip" not in settings:
            command = self.piece("command", node, _names(node, settings, "name"))
            self.nest(owner, command)
            self._members(command, node, settings)

    def _field(self, owner: Refs, node: Node, settings: _Settings) -> None:
        if "flatten" in settings or "subcommand" in settings:
            self.lend(owner, _type_of(field(node, "type")))
        if any(key in settings for key in _ADMITS_ANYTHING) and "long" not in settings:
            self.flag(owner, node, ())
        names = _names(node, settings, "long") if "long" in settings else []
        if "short" in settings:
            names += _LITERAL.findall(settings["short"]) or kebab(text(field(node, "name")))[:1]
        if names:
            self.flag(owner, node, [] if None in names else [_dashed(n) for n in names if n])


def _attributes(node: Node) -> str:
    found: list[str] = []
    above = node.prev_named_sibling
    while above and (above.type == "attribute_item" or "comment" in above.type):
        found += [text(above)] if child(above, "attribute") else []
        above = above.prev_named_sibling
    return "\n".join(reversed(found))


def _settings(attributes: str) -> _Settings:
    settings: _Settings = {}
    for attribute in attributes.split("#["):
        if start := _OWN_ATTRIBUTE.search(attribute):
            for key, value in _SETTING.findall(attribute, start.end()):
                key = "alias" if "alias" in key else key
                settings[key] = settings.get(key, "") + value
    return settings


def _names(node: Node, settings: _Settings, key: str) -> list[str | None]:
    """Its name by `key` or else by default, then its aliases. None if it is computed."""
    own = text(field(node, "name")).removeprefix("r#")
    names: list[str | None] = [kebab(own)]
    if written := settings.get(key) or settings.get("name"):
        names = [*_LITERAL.findall(written)] or [None]
    elif settings["spellings"]:
        names += [own, own.lower(), kebab(own).replace("-", "_")]
    return [*dict.fromkeys([*names, *_LITERAL.findall(settings.get("alias", ""))])]


def _type_of(node: Node | None) -> Refs:
    """The innermost type: `users.Args` for `Option<Box<crate::users::Args>>`."""
    last = [*find(node, ("type_identifier", "scoped_type_identifier"))][-1:]
    return tuple(".".join(text(name).split("::")[-2:]) for name in last)


def _dashed(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def read(path: str, content: bytes) -> Declarations:
    content = _TESTS.sub(lambda tests: b"\n" * tests[0].count(b"\n"), content)
    builds = any(sign in content for sign in _BUILDER_SIGNS)
    telling = content if builds else _derived_items(content)
    return _Clap().read(parse(path, _DOC_LINE.sub(b"\n", telling)))


def _derived_items(content: bytes) -> bytes:
    """Only the lines around each derive, in their places: most of such a file is other code."""
    kept, end = b"", 0
    for derive in re.finditer(_DERIVES.pattern.encode(), content):
        if derive.start() >= end:
            line = content.rfind(b"\n", 0, derive.start()) + 1
            indent = content[line : derive.start()].partition(b"#")[0]
            start = _ATTRIBUTES_ABOVE.search(content, max(end, line - 500), line)
            start = start.start() if start else line
            closing = content.find(b"\n%b}" % indent, line)
            kept += b"\n" * content.count(b"\n", end, start)
            end = closing + len(indent) + 2 if closing >= 0 else len(content)
            kept += content[start:end]
    return kept
