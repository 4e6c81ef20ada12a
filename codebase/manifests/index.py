"""The manifests of a snapshot and of its past, each parsed once."""

import posixpath
from functools import cached_property

from ..cache import code_version
from ..errors import Unreadable
from ..filetypes import is_test
from ..snapshot import Snapshot, as_text
from .formats import INCLUDE_READERS, is_lock, is_manifest, parse, reader_for
from .model import Manifest, Runner

_FOREIGN = ("node_modules/", "vendor/", "third_party/", ".yarn/")


def is_own_manifest(path: str) -> bool:
    return is_manifest(path) and not any(f"/{name}" in f"/{path}" for name in _FOREIGN)


class Manifests:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._parsed: dict[str, Manifest | None] = {}

    @cached_property
    def paths(self) -> list[str]:
        """Every manifest and lock file but those of vendored code."""
        links = self.snapshot.links
        return [path for path in self.snapshot.files if is_own_manifest(path) and path not in links]

    def read(self, path: str) -> Manifest | None:
        """None if the file is absent or cannot be parsed."""
        return self.version(path, self.snapshot.files.get(path))

    def version(self, path: str, blob: str | None, runner: Runner | None = None) -> Manifest | None:
        """`path` as `blob` has it. `runner` says how to read a file that was included."""
        reader = reader_for(path) or (INCLUDE_READERS.get(runner) if runner else None)
        if not blob or not reader:
            return None
        version = code_version("codebase/manifests")
        kind = posixpath.basename(path) if is_manifest(path) else runner
        key = f"manifest:{version}:{kind}:{blob}"
        if key not in self._parsed:
            try:
                self._parsed[key] = self.snapshot.repository.cache.remember(
                    key, lambda: parse(reader, as_text(self.snapshot.blob(blob)))
                )
            except Unreadable:
                self._parsed[key] = None
        return self._parsed[key]

    @cached_property
    def declared(self) -> dict[str, Manifest]:
        """The project's own manifests that can be parsed, without lock files and fixtures."""
        paths = [path for path in self.paths if not is_lock(path) and not is_test(path)]
        return {path: manifest for path in paths if (manifest := self.read(path))}

    @cached_property
    def programs(self) -> dict[str, str]:
        """The name of each executable that the project installs, with its manifest."""
        found = {p.name: path for path, m in self.declared.items() for p in m.programs}
        for path in self.snapshot.files:
            if path.endswith((".rs", "main.go")) and not is_test(path):
                found |= self._implied_program(path)
        return found

    def _implied_program(self, path: str) -> dict[str, str]:
        """Cargo and Go name a program after the place of its source."""
        if path.endswith(".go"):
            folder = posixpath.dirname(path)
            module = self.declared.get(posixpath.join(folder, "go.mod"))
            name = posixpath.basename(module.name if module and module.name else folder)
            return {name: "go.mod"} if name else {}
        crate, _, source = f"/{path}".rpartition("/src/")
        manifest = f"{crate}/Cargo.toml"[1:]
        package = self.declared.get(manifest)
        if not package or any(p.recipe == f"src/{source}" for p in package.programs):
            return {}
        if source == "main.rs" and package.name:
            return {package.name: manifest}
        name = source.removeprefix("bin/").removesuffix("/main.rs").removesuffix(".rs")
        return {name: manifest} if source.startswith("bin/") and "/" not in name else {}
