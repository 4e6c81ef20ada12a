"""Showing an edit, finding it again in a file that has moved on, and taking it back."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher, unified_diff

from ..codebase.errors import Unreadable
from ..codebase.snapshot import Snapshot, as_text
from ..memories.writer import content_of
from .columns import storable
from .model import FileEdit

_CONTEXT = 3


def edits_of(snapshot: Snapshot, plan: Mapping[str, bytes | None]) -> list[FileEdit]:
    edits = [FileEdit(path, content_of(snapshot, path), after) for path, after in plan.items()]
    return [edit for edit in edits if edit.before != edit.after]


def unified(path: str, before: str | None, after: str | None) -> str:
    """As `git diff` would show it. None: the file does not exist."""
    old, new = (
        (text or "").removesuffix("\n").split("\n") if text else [] for text in (before, after)
    )
    names = (
        "/dev/null" if before is None else f"a/{path}",
        "/dev/null" if after is None else f"b/{path}",
    )
    return "".join(f"{line}\n" for line in unified_diff(old, new, *names, n=_CONTEXT, lineterm=""))


def diff_of(edits: Iterable[FileEdit]) -> str:
    def text(content: bytes | None) -> str | None:
        return None if content is None else as_text(content)

    return "".join(unified(edit.path, text(edit.before), text(edit.after)) for edit in edits)


def same_change(left: str, right: str) -> bool:
    """Whether two diffs do the same, wherever in their files they do it."""
    changed = re.compile(r"^[-+].*", re.MULTILINE)
    return changed.findall(storable(left)) == changed.findall(storable(right))


def shows(snapshot: Snapshot, edits: Iterable[FileEdit]) -> bool:
    """Whether the snapshot has these edits, whatever else has changed around them."""
    try:
        return all(reverted(edit, content_of(snapshot, edit.path)) for edit in edits)
    except Unreadable:
        return False


def reverted(edit: FileEdit, content: bytes | None) -> FileEdit | None:
    """The edit that takes `edit` out of `content`; None if its lines are not there as written."""
    if content == edit.after:
        return FileEdit(edit.path, content, edit.before)
    if content is None or edit.after is None:
        return None
    written, present = _lines(edit.after), _lines(content)
    if edit.before is None:
        return FileEdit(edit.path, content, None) if _bare(written) == _bare(present) else None
    kept = list(_same_runs(_bare(written), _bare(present)))
    for start, end, replacement in reversed(list(_differences(written, _lines(edit.before)))):
        # Where lines were only removed, their neighbours show the place.
        low, high = (start, end) if start < end else (start - 1, end + 1)
        shift = next((at - of for of, at, size in kept if of <= low and high <= of + size), None)
        if shift is None or (start == end and _is_beside(replacement, present, start + shift)):
            return None
        present[start + shift : end + shift] = replacement
    return FileEdit(edit.path, content, b"".join(present[1:-1]))


def line_now(line: int, then: bytes, now: bytes) -> int | None:
    """Where a line of an older version stands, or stood; None if its neighbours are gone too."""
    runs = list(_same_runs(_bare(_lines(then)), _bare(_lines(now))))
    for near in sorted(
        range(max(line - _CONTEXT, 1), line + _CONTEXT + 1), key=lambda n: abs(n - line)
    ):
        for of, at, size in runs:
            if of <= near < of + size:
                return max(line + at - of, 1)
    return None


def _lines(content: bytes) -> list[bytes]:
    """Between two marks, so that the first and last lines have neighbours too."""
    return [b"\0start", *content.splitlines(keepends=True), b"\0end"]


def _bare(lines: Sequence[bytes]) -> list[bytes]:
    """git may convert line ends between the working tree and a commit."""
    return [line.rstrip(b"\r\n") for line in lines]


def _is_beside(removed: list[bytes], lines: list[bytes], place: int) -> bool:
    """Among repeated lines, the neighbours can meet although the removed ones are still there."""
    before, after = lines[max(place - len(removed), 0) : place], lines[place : place + len(removed)]
    return _bare(removed) in (_bare(before), _bare(after))


def _same_runs(left: list[bytes], right: list[bytes]) -> Iterator[tuple[int, int, int]]:
    """(start in `left`, start in `right`, length), ending with the run at their common end."""
    shorter = min(len(left), len(right))
    head = next((i for i in range(shorter) if left[i] != right[i]), shorter)
    tail = next((i for i in range(shorter - head) if left[~i] != right[~i]), shorter - head)
    yield 0, 0, head
    middle = SequenceMatcher(None, left[head : len(left) - tail], right[head : len(right) - tail])
    for of, at, size in middle.get_matching_blocks()[:-1]:
        yield of + head, at + head, size
    yield len(left) - tail, len(right) - tail, tail


def _differences(left: list[bytes], right: list[bytes]) -> Iterator[tuple[int, int, list[bytes]]]:
    """Each span of `left` that `right` has otherwise, with what it has there."""
    left_done = right_done = 0
    for of, at, size in _same_runs(left, right):
        if (of, at) != (left_done, right_done):
            yield left_done, of, right[right_done:at]
        left_done, right_done = of + size, at + size
