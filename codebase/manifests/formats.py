"""Which reader each file name has. A new ecosystem is one module and its lines here."""

import re
from collections.abc import Callable
from functools import partial

from ..snapshot import as_text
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
# Regular expressions for the end of a path.
_BY_PATTERN: dict[str, Reader] = {
    r"[^/]*\.gemspec": ruby.gemfile,
    r"[^/]*\.gradle(?:\.kts)?": jvm.gradle_build,
    r"[^/]*\.versions\.toml": jvm.version_catalog,
    r"[^/]*\.(?:csproj|fsproj|vbproj|props)": dotnet.project,
    r"[^/]*[Dd]ockerfile|Dockerfile\.[^/]*|[^/]*compose\.ya?ml": toolchains.images,
    r"(?:[^/]*requirements[^/]*|requirements/[^/]*)\.(?:txt|in)": python.requirements_txt,
}
_NAMES = "|".join([*map(re.escape, _BY_NAME), *_BY_PATTERN])
_VENDORED = r"(?:node_modules|vendor|third_party|\.yarn|\.venv)/"
# Matches the paths of all manifests but those of vendored code.
MANIFEST_PATH = rf"^(?:(?!{_VENDORED}|requirements/[^/]*\.(?:txt|in)$)[^/]*+/)*+(?:{_NAMES})$"


def is_lock(path: str) -> bool:
    return path.rpartition("/")[2] in locks.PATTERNS


def parse_manifest(path: str, content: bytes) -> Manifest | None:
    """None if the file is malformed: it then proves nothing, least of all a removal."""
    reader = _BY_NAME.get(path.rpartition("/")[2]) or next(
        reader for end, reader in _BY_PATTERN.items() if re.search(rf"(?:^|/)(?:{end})$", path)
    )
    return _parse(reader, content)


# An included file may have any name, so its runner says how it is read.


def parse_makefile(path: str, content: bytes) -> Manifest | None:
    return _parse(make.makefile, content)


def parse_justfile(path: str, content: bytes) -> Manifest | None:
    return _parse(just.justfile, content)


def parse_taskfile(path: str, content: bytes) -> Manifest | None:
    return _parse(taskfile.taskfile, content)


def parse_poe_tasks(path: str, content: bytes) -> Manifest | None:
    return _parse(python.poe_tasks, content)


def _parse(reader: Reader, content: bytes) -> Manifest | None:
    text = as_text(content).replace("\r", "\n")
    if "\0" in text or "\n<<<<<<< " in f"\n{text}":
        return None
    try:
        return reader(text)
    except (ValueError, RecursionError):
        return None
