"""Other names for instruction files, which Gemini CLI and Codex let a repository choose."""

from collections.abc import Callable
from typing import Any

from ...codebase.snapshot import Snapshot
from ..fields import as_list
from ..parsing import parse_each, read_text


def configured_names(snapshot: Snapshot) -> set[str]:
    def parse(file: str) -> list[str]:
        try:
            return as_list(_READERS[file](read_text(snapshot, file)))
        except (ValueError, LookupError, TypeError, RecursionError):
            return []

    # A settings file that its own tool cannot read names nothing, and is that tool's to report.
    present = {file: snapshot.files[file] for file in _READERS if file in snapshot.files}
    return {name for names in parse_each(snapshot, present, parse)[0].values() for name in names}


def _gemini(text: str) -> Any:
    import json

    uncommented = (line for line in text.split("\n") if not line.lstrip().startswith("//"))
    return json.loads("\n".join(uncommented))["context"]["fileName"]


def _codex(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)["project_doc_fallback_filenames"]


_READERS: dict[str, Callable[[str], Any]] = {
    ".gemini/settings.json": _gemini,
    ".codex/config.toml": _codex,
}
