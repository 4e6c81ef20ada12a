"""What changes took out of the code, read from git's patches."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .git import FIRST_PARENT_LOG, Git, GitFailed, blob_or_none
from .words import distinct_words

_PATCH = ("-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv", "--diff-filter=MD")
_BLOB_PAIR = re.compile(rb"\nindex (\w+)\.\.(\w+)")
_REMOVED_LINE = re.compile(rb"\n-(.*)")
_NUMBER = re.compile(rb"[=:(,] ?[\"']?:?\d")
# Larger files are generated, or mostly data, and diffing them would dominate a first run.
_MAX_FILE, _MAX_TEST = "2m", "100k"
# A longer one is minified, or data.
_MAX_LINE = 2000
_MAX_NUMBER_LINE = 200
_MAX_NUMBER_LINES = 200


class Edit(NamedTuple):
    row: int
    commit: str
    path: bytes
    # The path, or a folder above it in which these commits changed nothing but such code.
    scope: bytes
    in_test: bool
    old: str
    new: str | None


class Loss(NamedTuple):
    words: str
    # The removed lines that set or pass a number.
    numbers: bytes


def loss_of(removed: Sequence[bytes]) -> Loss:
    removed = [line for line in removed if len(line) <= _MAX_LINE]
    numbers = [line for line in removed if len(line) <= _MAX_NUMBER_LINE and _NUMBER.search(line)]
    return Loss(distinct_words(b" ".join(removed)), b"\n".join(numbers[:_MAX_NUMBER_LINES]))


def scopes(wanted: set[bytes], others: set[bytes]) -> dict[bytes, bytes]:
    """For each wanted path, the outermost folder without any of the others, or else itself.

    git compares every entry of a tree with every path that it is given, so few are quicker.
    """

    def above(path: bytes) -> list[bytes]:
        return [path[: slash.start()] for slash in re.finditer(b"/", path)]

    mixed = others.union(*map(above, others))
    return {path: next((f for f in above(path) if f not in mixed), path) for path in wanted}


def read_losses(git: Git, edits: list[Edit]) -> dict[int, Loss]:
    """By each edit's row."""
    tests, others = ([edit for edit in edits if edit.in_test is kind] for kind in (True, False))
    return _read(git, others) | _read(git, tests)


def _read(git: Git, edits: list[Edit]) -> dict[int, Loss]:
    try:
        patch = _patch(git, edits, {edit.scope for edit in edits})
    except GitFailed:
        # One absent blob ends `git log`, so leave out the files that have one.
        absent = git.absent(blob for edit in edits for blob in (edit.old, edit.new) if blob)
        spoiled = {edit.path for edit in edits if edit.old in absent or edit.new in absent}
        if not spoiled:
            raise
        patch = _patch(git, edits, {edit.path for edit in edits} - spoiled)
    losses = {
        (pair[1].decode(), blob_or_none(pair[2])): loss_of(
            _REMOVED_LINE.findall(diff, diff.find(b"\n@@"))
        )
        for diff in patch.split(b"\ndiff --git ")
        if (pair := _BLOB_PAIR.search(diff))
    }
    return {edit.row: loss for edit in edits if (loss := losses.get((edit.old, edit.new)))}


def _patch(git: Git, edits: list[Edit], places: set[bytes]) -> bytes:
    """Naming the commits and files lets git skip every tree that holds no code."""
    paths = sorted(place for place in places if b"\n" not in place)
    if not paths:
        return b""
    commits = dict.fromkeys(edit.commit.encode() for edit in edits)
    request = b"\n".join([*commits, b"--", *paths, b""])
    options = ("--format=", "--no-walk=unsorted", "--sparse", "--stdin")
    limit = ("-c", f"core.bigFileThreshold={_MAX_TEST if edits[0].in_test else _MAX_FILE}")
    return git.run(*limit, *FIRST_PARENT_LOG, *_PATCH, *options, stdin=request)
