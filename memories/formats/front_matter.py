"""Front matter, read one entry at a time: much of it is not valid YAML as a whole.

Cursor's documented `globs: **/*.ts` is an alias to a YAML parser, and titles hold colons.
"""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from ...codebase.errors import MemvetError
from ..fields import as_list, field_name

MAX_FRONT_MATTER = 64 * 1024

# YAML's scanner takes seconds over brackets that nest much deeper.
_MAX_DEPTH = 20
_KEY = re.compile(r"""( *)["']?([A-Za-z_][\w-]*)["']?[ \t]*:(?!//)""")
_PLAIN = re.compile(r"\w[\w ./-]*")


class Entry(NamedTuple):
    # Strings, and lists and mappings of them: nothing is taken for a number or a date.
    value: Any
    # Its lines, counted from 0 in the file; `end` is past the last.
    start: int
    end: int


class FrontMatter(NamedTuple):
    # By `field_name`.
    entries: dict[str, Entry]
    # How many lines it takes, with its fences. 0 if there is none.
    length: int
    repeated: tuple[str, ...] = ()

    def get(self, name: str) -> Any:
        return self.entries[name].value if name in self.entries else None

    def word(self, name: str) -> str:
        value = self.get(name)
        return value.strip() if isinstance(value, str) else ""


def read_front_matter(lines: list[str]) -> FrontMatter:
    opening = next((n for n, line in enumerate(lines) if line.strip()), 0)
    if lines[opening].strip() != "---":
        return FrontMatter({}, 0)
    rest = range(opening + 1, len(lines))
    closing = next((n for n in rest if lines[n].rstrip() in ("---", "...")), None)
    first = next((lines[n] for n in rest if lines[n].strip()[:1] not in ("", "#")), "---")
    key = _KEY.match(first)
    if closing is None and key:
        raise MemvetError(f"the front matter that opens on line {opening + 1} has no closing ---")
    if closing is None or not (key or first.rstrip() == "---"):
        # A rule across the page, above prose.
        return FrontMatter({}, 0)
    if sum(map(len, lines[:closing])) > MAX_FRONT_MATTER:
        raise MemvetError(f"its front matter is over the limit of {MAX_FRONT_MATTER >> 10} KiB")
    return _entries(lines, opening + 1, closing, len(key[1]) if key else 0)


def line_of(lines: list[str], entry: Entry, written: str) -> int | None:
    """The line, from 1, on which `entry` has `written` as one whole value."""
    whole = re.compile(rf"""(?<![^\s"',:\[]){re.escape(written)}(?![^\s"',\]])""")
    return next((n + 1 for n in range(entry.start, entry.end) if whole.search(lines[n])), None)


def with_entries(text: str, values: Mapping[str, object]) -> str:
    """`text` with these entries set, or removed if empty. Every other line stays."""
    lines = text.split("\n")
    if not read_front_matter(lines).length:
        lines[:0] = ["---", "---"]
    for name, value in values.items():
        front = read_front_matter(lines)
        entry = front.entries.get(name) or Entry(None, front.length - 1, front.length - 1)
        first = next((lines[other.start] for other in front.entries.values()), "")
        indent = first[: len(first) - len(first.lstrip())]
        new = [indent + line for line in _dumped(name, value)] if value else []
        if len(new) == 1 == entry.end - entry.start:
            new[0] += _comment(lines[entry.start])
        lines[entry.start : entry.end] = new
    return "\n".join(lines)


def _entries(lines: list[str], first: int, closing: int, indent: int) -> FrontMatter:
    found = ((n, _KEY.match(lines[n])) for n in range(first, closing))
    keys = [(n, key) for n, key in found if key and len(key[1]) <= indent]
    entries: dict[str, Entry] = {}
    repeated: list[str] = []
    for (start, key), end in zip(keys, [*(n for n, _ in keys[1:]), closing], strict=False):
        while end > start + 1 and lines[end - 1].strip()[:1] in ("", "#"):
            end -= 1
        name = field_name(key[2])
        repeated += [name] if name in entries else []
        value = _value("\n".join([lines[start][key.end() :], *lines[start + 1 : end]]))
        entries[name] = Entry(value, start, end)
    return FrontMatter(entries, closing + 1, tuple(repeated))


def _value(written: str) -> Any:
    text = written.strip()
    if not text or _PLAIN.fullmatch(text):
        return "" if text == "null" else text
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text))
    if max(depths, default=0) > _MAX_DEPTH:
        return _loose_value(text)
    import yaml

    try:
        # The C loader would crash the process on deep nesting.
        return yaml.load(f"value: {written}\n", yaml.BaseLoader)["value"]
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return _loose_value(text)


def _loose_value(text: str) -> Any:
    lines = [re.split(r"(?:^|\s)#", line)[0].strip() for line in text.split("\n")]
    joined = " ".join(filter(None, lines))
    if joined.startswith("- "):
        return [line.removeprefix("-").strip().strip("\"'") for line in lines if line]
    if joined.startswith("[") and joined.endswith("]"):
        return as_list(joined[1:-1])
    return joined


def _dumped(name: str, value: object) -> list[str]:
    import yaml

    entry = {name.replace("_", "-"): value}
    text = yaml.safe_dump(entry, allow_unicode=True, width=MAX_FRONT_MATTER)
    return text.removesuffix("\n").split("\n")


def _comment(line: str) -> str:
    before, mark, after = line.rpartition(" #")
    ends_value = mark and _value(before.partition(":")[2]) == _value(line.partition(":")[2])
    return before[len(before.rstrip()) :] + mark + after if ends_value else ""
