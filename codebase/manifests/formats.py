"""Which reader each file name has. A new ecosystem is one module and its lines here."""

from collections.abc import Callable
from functools import partial

from . import (
    cargo,
    dotnet,
    go,
    just,
    jvm,
    locks,
    make,
    npm,
    php,
    python,
    ruby,
    taskfile,
    toolchains,
)
from .model import Manifest, Runner

Reader = Callable[[str], Manifest]

# The files that each runner looks for, in its own order of preference.
RUNNER_FILES: dict[Runner, tuple[str, ...]] = {
    "npm": ("package.json",),
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", "JUSTFILE", ".justfile"),
    "task": taskfile.FILE_NAMES,
    "poe": ("pyproject.toml", "poe_tasks.toml"),
    "composer": ("composer.json",),
}
# An included file may have any name.
INCLUDE_READERS: dict[Runner, Reader] = {
    "make": make.makefile,
    "just": just.justfile,
    "task": taskfile.taskfile,
    "poe": python.poe_tasks,
}
_VERSION_FILES = {".nvmrc": "node"} | {
    f".{tool}-version": tool for tool in "node python ruby go java bun terraform swift".split()
}
_BY_NAME: dict[str, Reader] = {
    **dict.fromkeys(RUNNER_FILES["make"], make.makefile),
    **dict.fromkeys(RUNNER_FILES["just"], just.justfile),
    **dict.fromkeys(RUNNER_FILES["task"], taskfile.taskfile),
    "package.json": npm.package_json,
    "pnpm-workspace.yaml": npm.pnpm_workspace,
    "pyproject.toml": python.pyproject,
    "poe_tasks.toml": python.poe_tasks,
    "setup.cfg": python.setup_cfg,
    "setup.py": python.setup_py,
    "Pipfile": python.pipfile,
    "go.mod": go.go_mod,
    "go.work": go.go_mod,
    "Cargo.toml": cargo.cargo_toml,
    "rust-toolchain": cargo.rust_toolchain,
    "rust-toolchain.toml": cargo.rust_toolchain,
    "Gemfile": ruby.gemfile,
    "composer.json": php.composer_json,
    "pom.xml": jvm.pom,
    "gradle-wrapper.properties": jvm.wrapper_properties,
    "maven-wrapper.properties": jvm.wrapper_properties,
    "global.json": dotnet.global_json,
    ".tool-versions": toolchains.tool_versions,
    "mise.toml": toolchains.mise,
    ".mise.toml": toolchains.mise,
    "Containerfile": toolchains.images,
    **{name: partial(toolchains.version_file, tool) for name, tool in _VERSION_FILES.items()},
    **{name: partial(locks.lock_file, pattern) for name, pattern in locks.PATTERNS.items()},
}
_BY_ENDING: dict[str, Reader] = {
    ".gemspec": ruby.gemfile,
    ".gradle": jvm.gradle_build,
    ".gradle.kts": jvm.gradle_build,
    ".versions.toml": jvm.version_catalog,
    **dict.fromkeys((".csproj", ".fsproj", ".vbproj", ".props"), dotnet.project),
    **dict.fromkeys(("Dockerfile", "compose.yml", "compose.yaml"), toolchains.images),
}
_ENDINGS = tuple(_BY_ENDING)


def reader_for(path: str) -> Reader | None:
    name = path[path.rfind("/") + 1 :]
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name.endswith(_ENDINGS):
        return next(reader for ending, reader in _BY_ENDING.items() if name.endswith(ending))
    if "requirements" in path and name.endswith((".txt", ".in")):
        return python.requirements_txt
    return toolchains.images if name.startswith("Dockerfile.") else None


def is_manifest(path: str) -> bool:
    return reader_for(path) is not None


def is_lock(path: str) -> bool:
    return path.rpartition("/")[2] in locks.PATTERNS


def parse(reader: Reader, text: str) -> Manifest | None:
    """None if the text is malformed: such a file proves nothing, least of all a removal."""
    if "\0" in text or "\n<<<<<<< " in f"\n{text}":
        return None
    try:
        return reader(text)
    except (ValueError, RecursionError):
        return None
