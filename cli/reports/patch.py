"""Planned fixes as a unified diff, which `git apply` takes."""

import difflib
import io
from collections.abc import Mapping

from ...codebase.snapshot import Snapshot
from ..terminal import Style, one_line, paint

_STYLES: dict[str, tuple[Style, ...]] = {"+": ("green",), "-": ("red",), "@": ("cyan",)}


def unified(snapshot: Snapshot, planned: Mapping[str, bytes]) -> str:
    lines: list[str] = []
    for path, content in sorted(planned.items()):
        names = f"a/{one_line(path)}", f"b/{one_line(path)}"
        lines += difflib.unified_diff(_lines(snapshot.read(path)), _lines(content), *names)
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)


def painted(patch: str) -> str:
    """Safe for a terminal, with each line's own ending kept."""
    lines: list[str] = []
    for line in patch.split("\n"):
        text = line.removesuffix("\r")
        lines.append(paint(text, *_STYLES.get(text[:1], ())) + line[len(text) :])
    return "\n".join(lines)


def _lines(content: bytes) -> list[str]:
    return [line.decode(errors="surrogateescape") for line in io.BytesIO(content)]
