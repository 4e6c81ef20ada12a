"""Cargo.toml and rust-toolchain files."""

from .documents import Node, read_toml
from .model import Manifest, Requirement, Script
from .toolchains import version_file

_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")


def cargo_toml(text: str) -> Manifest:
    document = read_toml(text)
    name, workspace = document["package"]["name"], document["workspace"]
    owners = [document, workspace, *(target for _, target in document["target"].items())]
    entries = [entry for owner in owners for group in _GROUPS for entry in owner[group].items()]
    programs = [(p["name"], p["path"].text) for p in document["bin"].elements()]
    return Manifest(
        name=name.text or None,
        name_line=name.line,
        programs=tuple(Script(p.text, p.line, path) for p, path in programs if p.text),
        dependencies=tuple(r for key, value in entries for r in _dependency(key, value)),
        tools=(*_tools(document["package"]), *_tools(workspace["package"])),
    )


def rust_toolchain(text: str) -> Manifest:
    if "[toolchain]" not in text:
        return version_file("rust", text)
    channel = read_toml(text)["toolchain"]["channel"]
    return Manifest(tools=(Requirement("rust", channel.text, channel.line),))


def _dependency(key: str, value: Node) -> list[Requirement]:
    """A renamed dependency goes by both names."""
    spec = value.text or value["version"].text
    spec = f"^{spec}" if spec[:1].isdigit() else spec
    return [Requirement(name, spec, value.line) for name in (key, value["package"].text) if name]


def _tools(package: Node) -> list[Requirement]:
    fields = (("rust", ">=", package["rust-version"]), ("edition", "", package["edition"]))
    return [Requirement(tool, sign + v.text, v.line) for tool, sign, v in fields if v.text]
