"""The replacements that git or the syntax tree proves, as new bytes. Nothing is written."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ..codebase.snapshot import Snapshot, as_text
from ..memories.model import Memory
from .findings import Finding

# Start and end in a line's bytes, and what goes there.
_Edit = tuple[int, int, bytes]

_QUOTED = re.compile(rb"(`+).+?\1|\]\([^)]*\)")
_LOOKS_LIKE_CODE = re.compile(rb"\w[_/.]\w|[a-z][A-Z]")
_NAME_GOES_ON = re.compile(rb"[\w/-]|\.\w")
_QUALIFIER_BYTES = frozenset(b"_./:@#$-")


def plan_fixes(snapshot: Snapshot, findings: Iterable[Finding]) -> dict[str, bytes]:
    """The new content of each file that a fixable finding changes."""
    by_file: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.fixable and finding.file in snapshot.files:
            by_file[finding.file].append(finding)
    planned: dict[str, bytes] = {}
    for path, found in by_file.items():
        content = snapshot.read(path)
        if (fixed := _fixed(content, 1, found)) != content:
            planned[path] = fixed
    return planned


def fixed_text(memory: Memory, findings: Iterable[Finding]) -> str | None:
    """`memory.text` with the fixable findings in it mended, or None if that changes nothing."""
    found = [finding for finding in findings if finding.fixable and finding.file == memory.file]
    text = _fixed(memory.text.encode(), memory.line, found).decode()
    return text if text != memory.text else None


def _fixed(content: bytes, first_line: int, findings: list[Finding]) -> bytes:
    lines = content.split(b"\n")
    edits: dict[int, set[_Edit]] = defaultdict(set)
    for finding in findings:
        if 0 <= (index := finding.line - first_line) < len(lines):
            edits[index].update(_edits(lines[index], finding))
    for index, found in edits.items():
        lines[index] = _applied(lines[index], found)
    return b"\n".join(lines)


def _edits(line: bytes, finding: Finding) -> list[_Edit]:
    """The subject where the finding points, and wherever else the line names the same thing."""
    text, subject = as_text(line), finding.subject.encode()
    if finding.replacement is None or not text.startswith(finding.subject, finding.column - 1):
        return []
    # Columns count characters, and the file need not be valid UTF-8: count occurrences instead.
    places = [match.start() for match in re.finditer(b"(?=%b)" % re.escape(subject), line)]
    ordinal = len(re.findall(f"(?={re.escape(finding.subject)})", text[: finding.column - 1]))
    if ordinal >= len(places):
        return []
    quoted = [match.span() for match in _QUOTED.finditer(line)]

    def names_the_same(place: int) -> bool:
        in_code = any(start < place < end for start, end in quoted)
        return (
            (in_code or _LOOKS_LIKE_CODE.search(subject) is not None)
            and _qualifier(line, place) == _qualifier(line, places[ordinal])
            and not _NAME_GOES_ON.match(line, place + len(subject))
        )

    chosen = [place for place in places if place == places[ordinal] or names_the_same(place)]
    return [(place, place + len(subject), finding.replacement.encode()) for place in chosen]


def _qualifier(line: bytes, place: int) -> bytes:
    """What is written directly before `place`, such as `Client.` or `src/`."""
    start = place
    while start and (line[start - 1 : start].isalnum() or line[start - 1] in _QUALIFIER_BYTES):
        start -= 1
    return line[start:place].removeprefix(b"./")


def _applied(line: bytes, edits: set[_Edit]) -> bytes:
    """Of two edits that overlap, the one that starts first, or else the longer, is made."""
    pieces: list[bytes] = []
    done = 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1], edit[2])):
        if start >= done:
            pieces += line[done:start], replacement
            done = end
    return b"".join([*pieces, line[done:]])
