"""Other names for instruction files, which Gemini CLI and Codex let a repository choose."""

import re
from collections.abc import Callable
from typing import Any

from ...codebase.errors import MemvetError
from ...codebase.snapshot import Snapshot
from ..fields import as_list
from ..model import Problem
from ..parsing import parse_each, read_text

# A string, which stays, or a comment.
_JSON_COMMENT = re.compile(r'("(?:\\.|[^"\\])*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def configured_names(snapshot: Snapshot) -> tuple[set[str], list[Problem]]:
    def parse(file: str) -> list[str]:
        key, read = _READERS[file]
        # A broken file that names no instructions is for its own tool to report.
        if key not in snapshot.text(file):
            return []
        try:
            return as_list(read(read_text(snapshot, file))[key])
        except (LookupError, TypeError):
            return []
        except (ValueError, RecursionError) as error:
            raise MemvetError(f"it does not parse, so its {key} is not read: {error}") from error

    present = {file: snapshot.files[file] for file in _READERS if file in snapshot.files}
    read, problems = parse_each(snapshot, present, parse)
    return {name for names in read.values() for name in names}, problems


def _gemini(text: str) -> Any:
    import json

    return json.loads(_JSON_COMMENT.sub(r"\1", text))["context"]


def _codex(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


_READERS: dict[str, tuple[str, Callable[[str], Any]]] = {
    ".gemini/settings.json": ("fileName", _gemini),
    ".codex/config.toml": ("project_doc_fallback_filenames", _codex),
}
