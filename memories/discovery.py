"""Finding and reading every memory of a snapshot.

Readers are imported where they are used: with a warm cache, none is.
"""

from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from .formats.locations import Location, is_text, locate
from .formats.serena import apply_serena_settings
from .globs import matches_any
from .model import DOCTRINE_STORE, NATIVE_STORE, STAMPS, Collection, Fields, Memory, Problem, merged
from .parsing import parse_each, read_text
from .settings import Settings
from .stamps import attach_stamps

# Gemini's limit; Claude Code stops one hop earlier.
MAX_IMPORT_HOPS = 5


def load_memories(snapshot: Snapshot, settings: Settings) -> Collection:
    stores = (NATIVE_STORE, DOCTRINE_STORE)
    stored = [path for path in snapshot.files if path.startswith((*stores, STAMPS))]
    kept = (
        [p for p in stored if not matches_any(settings.exclude, p)] if settings.exclude else stored
    )
    parts = (
        _instructions(snapshot, settings, set(stored)),
        _native(snapshot, settings, [p for p in kept if p.startswith(NATIVE_STORE)]),
        _doctrine(snapshot, settings, [p for p in kept if p.startswith(DOCTRINE_STORE)]),
    )
    found = merged(parts)
    stamps = [path for path in stored if path.startswith(STAMPS)]
    memories, problems = attach_stamps(snapshot, stamps, found.memories)
    return Collection(tuple(memories), tuple(sorted([*found.problems, *problems])))


def _instructions(snapshot: Snapshot, settings: Settings, taken: set[str]) -> Collection:
    pending, problems = locate(snapshot, settings)
    problems += apply_serena_settings(snapshot, pending)
    memories: list[Memory] = []
    for _ in range(MAX_IMPORT_HOPS + 1):
        pending = {file: location for file, location in pending.items() if file not in taken}
        taken.update(pending)
        read = _read_files(snapshot, settings, pending)
        memories += read.memories
        problems += read.problems
        pending = _imported(snapshot, settings, read.memories)
    cause = f"it is more than {MAX_IMPORT_HOPS} imports deep, where no assistant reads it"
    problems += [Problem(file, cause) for file in pending if file not in taken]
    return Collection(tuple(sorted(memories, key=lambda m: (m.file, m.line))), tuple(problems))


def _read_files(snapshot: Snapshot, settings: Settings, found: dict[str, Location]) -> Collection:
    located = {
        file: location._replace(fields=location.fields | settings.fields_for(file))
        for file, location in found.items()
    }

    def parse(file: str) -> Collection:
        from .formats.instructions import read_instructions

        return read_instructions(file, read_text(snapshot, file), located[file])

    inputs = {file: (snapshot.files[file], location) for file, location in located.items()}
    read, problems = parse_each(snapshot, inputs, parse)
    return merged(read.values(), problems)


def _imported(
    snapshot: Snapshot, settings: Settings, importers: tuple[Memory, ...]
) -> dict[str, Location]:
    """An imported file applies where its outermost importer does."""
    found: dict[str, Location] = {}
    for memory in sorted(importers, key=lambda memory: len(memory.folder)):
        for declared in memory.declarations:
            file = snapshot.follow(declared.value) if declared.kind == "import" else None
            if file and file in snapshot.files and not memory.retired and _is_prose(file, settings):
                scope: Fields = {"paths": memory.scope.paths, "globs": memory.scope.globs}
                found.setdefault(file, Location("imported", memory.folder, scope))
    return found


def _is_prose(file: str, settings: Settings) -> bool:
    # With no suffix, README is prose, and Makefile or bin/setup is not.
    name = file.rpartition("/")[2]
    named_so = "." in name.lstrip(".") or name.isupper()
    return named_so and is_text(file) and not matches_any(settings.exclude, file)


def _native(snapshot: Snapshot, settings: Settings, paths: list[str]) -> Collection:
    def parse(file: str) -> Memory:
        from .formats.native import read_native

        return read_native(file, read_text(snapshot, file), settings.fields_for(file))

    files = [p for p in paths if p.endswith(".md") and not _is_alias(snapshot, p)]
    inputs = {file: (snapshot.files[file], settings.memories) for file in files}
    read, problems = parse_each(snapshot, inputs, parse)
    return Collection(tuple(read.values()), tuple(problems))


def _is_alias(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.links and (snapshot.follow(path) or "").startswith(NATIVE_STORE)


def _doctrine(snapshot: Snapshot, settings: Settings, paths: list[str]) -> Collection:
    def parse(toml: str) -> Collection:
        from .formats.doctrine import read_doctrine

        if toml not in snapshot.files:
            raise MemvetError("it is missing, so doctrine cannot read this store either")
        file = bodies[toml]
        body = read_text(snapshot, file) if file in snapshot.files else ""
        return read_doctrine(toml, read_text(snapshot, toml), body, settings.fields_for(file))

    depth = DOCTRINE_STORE.count("/") + 1
    named = [p for p in paths if p.endswith(("/memory.toml", "/memory.md"))]
    stems = {path.rpartition(".")[0] for path in named if path.count("/") == depth}
    bodies = {f"{s}.toml": f"{s}.md" for s in stems if not matches_any(settings.exclude, f"{s}.md")}
    blob = snapshot.files.get
    inputs = {toml: (blob(toml), blob(body), settings.memories) for toml, body in bodies.items()}
    read, problems = parse_each(snapshot, inputs, parse)
    return merged(read.values(), problems)
