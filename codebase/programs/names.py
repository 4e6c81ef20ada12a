"""What a user types to start each program."""

import posixpath

from ..code import Code, shared
from ..languages import language_of
from ..manifests.index import programs, read_manifest
from ..manifests.model import Manifest
from ..snapshot import ancestors
from .declarations import may_declare, possible_names
from .index import interface
from .linking import Command, Interface

_MANIFESTS = {
    "python": ("pyproject.toml", "setup.cfg"),
    "typescript": ("package.json",),
    "rust": ("Cargo.toml",),
    "go": ("go.mod",),
}
# A file in which a parser gives itself a name has one of these.
_NAMING_WORDS = ("prog", "typer", "cobra", "clap", "commander")


@shared
def parser_names(code: Code) -> frozenset[str]:
    return frozenset(parsers(code, interface(code)))


@shared
def has_parser(code: Code, name: str) -> bool:
    """Most commands start other programs, and that is told without reading any parser."""
    if name.startswith("."):
        path = name.removeprefix(".").removeprefix("/")
        plausible = not path or (may_declare(path) if code.is_file(path) else code.exists(path))
    else:
        plausible = name in programs(code) or name in _self_given_names(code)
    return plausible and name in parser_names(code)


@shared
def _self_given_names(code: Code) -> frozenset[str]:
    paths = filter(may_declare, {path for word in _NAMING_WORDS for path in code.files_with(word)})
    found = (code.fact(path, code.blob(path) or "", possible_names) for path in paths)
    return frozenset[str]().union(*found)


def parsers(code: Code, declared: Interface) -> dict[str, list[Command]]:
    """By executable name, and after "./" by the file or folder that can be run."""
    tops = [declared.commands[index] for index in declared.tops]
    by_file: dict[str, list[Command]] = {}
    for top in tops:
        if top.flags or top.subcommands:
            by_file.setdefault(top.place.path, []).append(top)
    found: dict[str, list[Command]] = {}
    for path, commands in by_file.items():
        roots = _roots(commands, declared)
        for name in {name for root in roots for name in _names(code, path, root)}:
            found.setdefault(name, []).extend(r for r in roots if name in _names(code, path, r))
    return found


def _roots(commands: list[Command], declared: Interface) -> list[Command]:
    language = language_of(commands[0].place.path) or ""
    if language == "go" or len(commands) == 1:
        return commands
    # Several commands and no parser: they are gathered at run time, in a way that is not known.
    loose = declared.loose.get(language)
    gathered = [loose._replace(unknowns=1)] if loose else []
    return [command for command in commands if command.role == "program"] or gathered


def _names(code: Code, path: str, root: Command) -> list[str]:
    folder, manifest = _manifest(code, path)
    inside = path.removeprefix(f"{folder}/")
    own = [name for name in root.place.names[:1] if root.role == "program" and name != "*"]
    match language_of(path):
        case "go":
            return _go_names(code, path, root)
        case "rust":
            return [*own, *_cargo_names(code, path, folder), f"./{folder}".removesuffix("/")]
        case "python":
            return [*own, *_entry_points(inside, root, manifest), f"./{path}"]
        case _:
            return [*_node_names(inside, own, root, manifest), f"./{path}"]


def _node_names(source: str, own: list[str], root: Command, package: Manifest) -> list[str]:
    """A `bin` mostly names built output, and commander's subcommands look like programs."""
    installed = [program.name for program in package.programs]
    if own:
        return own if own[0] in (installed or own) else []
    exact = [p.name for p in package.programs if _stem(p.recipe) == _stem(source)]
    return exact or (installed if len(installed) == 1 and root.subcommands else [])


def _go_names(code: Code, path: str, root: Command) -> list[str]:
    """cobra does not mark its root, and a subcommand whose parent was not found is no program."""
    name = "".join(root.place.names[:1])
    main = programs(code).get(name)
    if not main and _stem(path) not in ("main", "root"):
        return []
    return [name, f"./{posixpath.dirname(main or path)}".removesuffix("/")]


def _cargo_names(code: Code, path: str, crate: str) -> list[str]:
    homes = (posixpath.join(crate, "Cargo.toml"), posixpath.join(crate, "src/main.rs"))
    installed = programs(code).items()
    exact = [name for name, source in installed if source == path]
    of_crate = [name for name, source in installed if source in homes]
    own_binary = path.startswith(tuple(posixpath.join(crate, f) for f in ("src/bin/", "examples/")))
    return exact or (of_crate if len(of_crate) == 1 and not own_binary else [])


def _entry_points(source: str, root: Command, package: Manifest) -> list[str]:
    """An entry point in another module of the package is taken to start its command group."""
    module = source.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
    modules = {p.name: p.recipe.partition(":")[0].replace(".", "/") for p in package.programs}
    exact = [name for name, target in modules.items() if target == module]
    beside = [n for n, target in modules.items() if target.split("/")[0] == module.split("/")[0]]
    return exact or (beside if root.subcommands and len(beside) == 1 else [])


def _manifest(code: Code, path: str) -> tuple[str, Manifest]:
    for folder in reversed(["", *ancestors(path)]):
        for name in _MANIFESTS[language_of(path) or ""]:
            file = posixpath.join(folder, name)
            if manifest := read_manifest(code, file, code.blob(file)):
                return folder, manifest
    return "", Manifest()


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
