"""package.json, as npm, pnpm, yarn and bun read it, and pnpm's catalogs."""

from .documents import Node, read_json, read_yaml
from .model import Manifest, Requirement, Script

_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def package_json(text: str) -> Manifest:
    package = read_json(text)
    name = package["name"]
    catalogs = [package["catalog"], package["workspaces"]["catalog"]]
    return Manifest(
        name=name.text or None,
        name_line=name.line,
        runner="npm",
        scripts=_scripts(package["scripts"].items()),
        programs=_programs(name.text, package["bin"]),
        dependencies=requirements(*(package[group] for group in _GROUPS)),
        resolved=requirements(*catalogs),
        tools=(*requirements(package["engines"], package["volta"]), *_manager(package)),
    )


def pnpm_workspace(text: str) -> Manifest:
    workspace = read_yaml(text)
    catalogs = [workspace["catalog"], *(named for _, named in workspace["catalogs"].items())]
    entries = [entry for catalog in catalogs for entry in catalog.items()]
    return Manifest(resolved=tuple(Requirement(name, v.text, v.line) for name, v in entries))


def requirements(*tables: Node) -> tuple[Requirement, ...]:
    """From tables of name to version."""
    return tuple(Requirement(name, v.text, v.line) for t in tables for name, v in t.items())


def _scripts(entries: list[tuple[str, Node]]) -> tuple[Script, ...]:
    return tuple(Script(name, command.line, command.text) for name, command in entries)


def _programs(package: str, programs: Node) -> tuple[Script, ...]:
    if programs.text and package:
        return _scripts([(package.rpartition("/")[2], programs)])
    return _scripts(programs.items())


def _manager(package: Node) -> list[Requirement]:
    manager = package["packageManager"]
    name, _, version = manager.text.partition("@")
    return [Requirement(name, version.partition("+")[0], manager.line)] if version else []
