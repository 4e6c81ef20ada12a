"""A repository's settings. They never name a command to run, a URL or a token."""

from typing import Any, Literal, NamedTuple, cast, get_args

from ..codebase.cache import code_version
from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from .fields import as_list, choice, from_root, read_fields, unknown
from .globs import matches_any
from .model import SEVERITIES, Fields, Severity

FailOn = Literal["contradiction", "suspect", "overdue"]

# Most lenient first; each includes those before it.
FAIL_ON: tuple[FailOn, ...] = get_args(FailOn)
SETTINGS_FILE = "memvet.toml"


class Marking(NamedTuple):
    """One `[[memories]]` table: fields for the memories in some files."""

    files: tuple[str, ...]
    fields: Fields


class Settings(NamedTuple):
    decision_records: bool = False
    # Globs of further files to read as memories, and of files to leave out.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    memories: tuple[Marking, ...] = ()
    # The gate: only memories of this severity and above fail it.
    severity: Severity = "none"
    fail_on: FailOn = "contradiction"
    # Names of rules.
    disable: tuple[str, ...] = ()
    # The branch that audits follow. None: the default branch.
    branch: str | None = None
    # How many tasks that rest only on age or suspicion may be open at once.
    soft_tasks: int = 10
    # Where these were read.
    file: str | None = None

    def fields_for(self, file: str) -> Fields:
        """What the memories in `file` have unless they say otherwise. Later tables win."""
        fields: Fields = {}
        for marking in self.memories:
            if matches_any(marking.files, file):
                fields |= marking.fields
        return fields


def load_settings(snapshot: Snapshot) -> Settings:
    """From memvet.toml, or else from `[tool.memvet]` in pyproject.toml."""
    file = SETTINGS_FILE if SETTINGS_FILE in snapshot.files else "pyproject.toml"
    target = snapshot.follow(file)
    if target is None or target not in snapshot.files:
        if file == SETTINGS_FILE:
            raise MemvetError(f"{file} links to no file in this repository")
        return Settings()
    key = f"settings:{code_version('memories')}:{file}:{snapshot.files[target]}"
    try:
        return snapshot.repository.cache.remember(key, lambda: _parse(file, snapshot.text(target)))
    except MemvetError as error:
        raise MemvetError(f"{file}: {error}") from error


def _parse(file: str, text: str) -> Settings:
    # Another tool's broken pyproject.toml is not ours to complain of.
    if file != SETTINGS_FILE and "memvet" not in text:
        return Settings()
    import tomllib

    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MemvetError(f"not valid TOML: {error}") from error
    tools = _table("tool", document.get("tool", {}))
    if "memvet" in tools and (file != SETTINGS_FILE or len(document) == 1):
        document = _table("tool.memvet", tools["memvet"])
    elif file != SETTINGS_FILE:
        return Settings()
    values = {key.lower().replace("-", "_"): _value(key, value) for key, value in document.items()}
    return Settings(**values, file=file)


def _value(key: str, value: object) -> Any:
    match key.lower().replace("_", "-"):
        case "decision-records":
            return choice(key, value, ("true", "false")) == "true"
        case "include" | "exclude":
            return tuple(map(from_root, _names(key, value)))
        case "disable":
            return tuple(name.lower() for name in _names(key, value))
        case "memories":
            tables = cast(list[object], value) if isinstance(value, list) else [value]
            return tuple(_marking(_table(key, table)) for table in tables)
        case "severity":
            return choice(key, value, SEVERITIES)
        case "fail-on":
            return choice(key, value, FAIL_ON)
        case "branch":
            if isinstance(value, str) and value.strip() and not value.strip().startswith("-"):
                return value.strip()
            raise MemvetError(f"branch is {value!r}, and must be the name of a branch")
        case "soft-tasks":
            if str(value).isdecimal():
                return int(str(value))
            raise MemvetError(f"soft-tasks is {value!r}, and must be a whole number, 0 or more")
        case _:
            known = [name.replace("_", "-") for name in Settings._fields if name != "file"]
            raise unknown("setting", key, known)


def _marking(table: dict[str, Any]) -> Marking:
    files = _names("files", table.pop("files", []))
    if not files:
        raise MemvetError('each [[memories]] table needs its files, like files = ["AGENTS.md"]')
    try:
        return Marking(tuple(map(from_root, files)), read_fields(table))
    except MemvetError as error:
        raise MemvetError(f"in [[memories]] for {files[0]}, {error}") from error


def _names(key: str, value: object) -> list[str]:
    entries = cast(list[object], value) if isinstance(value, list) else [value]
    if not all(isinstance(entry, str) for entry in entries):
        raise MemvetError(f"{key} must be a list of strings")
    return as_list(cast(object, value))


def _table(key: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise MemvetError(f"{key} must be a table")
    return cast(dict[str, Any], value)
