"""Additions to JSON that may hold comments and trailing commas. Existing text is never changed."""

import json
import re
from collections.abc import Sequence
from typing import Any, cast

from ...codebase.errors import MemvetError

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_SEPARATORS = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()


class Document:
    """A JSON object, as text with LF line ends. A path is the keys that lead to a value."""

    def __init__(self, text: str) -> None:
        self.text = text
        if not self._plain.strip():
            self.text = f"{text.rstrip()}\n{{}}\n".lstrip()

    def get(self, path: Sequence[str]) -> Any:
        """The value at `path`, or None."""
        span = self._find(path)
        return json.loads(self._plain[slice(*span)]) if span else None

    def set_default(self, path: Sequence[str], value: object) -> None:
        if self._find(path):
            return
        if parent := self._find(path[:-1]):
            self._insert(parent, f"{json.dumps(path[-1])}: ", value)
        else:
            self.set_default(path[:-1], {path[-1]: value})

    def append(self, path: Sequence[str], value: object) -> None:
        if not (span := self._find(path)):
            self.set_default(path, [value])
        elif self.text[span[0]] == "[":
            self._insert(span, "", value)
        else:
            raise MemvetError(f"{'.'.join(path)} is not a list")

    @property
    def _plain(self) -> str:
        """Strict JSON in which every value keeps its offset."""
        return _blank(_TRAILING_COMMA, _blank(_COMMENT, self.text))

    def _find(self, path: Sequence[str]) -> tuple[int, int] | None:
        plain = self._plain
        try:
            json.loads(plain)
        except json.JSONDecodeError as error:
            raise MemvetError(f"line {error.lineno} is not valid JSON: {error.msg}") from error
        span = (len(plain) - len(plain.lstrip()), len(plain.rstrip()))
        for depth, key in enumerate(path):
            if plain[span[0]] != "{":
                raise MemvetError(f"{'.'.join(path[:depth]) or 'its content'} is not an object")
            if not (span := _members(plain, span[0]).get(key)):
                return None
        return span

    def _insert(self, container: tuple[int, int], label: str, value: object) -> None:
        text, closer = self.text, container[1] - 1
        step = found[0] if (found := _INDENT.search(text)) else "  "
        line = text[text.rfind("\n", 0, container[0]) + 1 :]
        margin = line[: len(line) - len(line.lstrip(" \t"))]
        entry = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", f"\n{margin}{step}")
        # The comma goes after the last value, and the entry after any comments that follow it.
        last_value = len(_blank(_COMMENT, text)[:closer].rstrip())
        last_comment = len(text[:closer].rstrip())
        comma = "" if text[last_value - 1] in "{[," else ","
        gap = "" if "\n" in text[last_comment:closer] else f"\n{margin}"
        comments, rest = text[last_value:last_comment], text[last_comment:]
        self.text = f"{text[:last_value]}{comma}{comments}{entry}{gap}{rest}"


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(".", " ", match[1]) if match[1] else match[0], text)


def _members(plain: str, opener: int) -> dict[str, tuple[int, int]]:
    def next_token(offset: int) -> int:
        return cast(re.Match[str], _SEPARATORS.match(plain, offset)).end()

    members: dict[str, tuple[int, int]] = {}
    offset = next_token(opener + 1)
    while plain[offset] != "}":
        key, offset = _DECODER.raw_decode(plain, offset)
        start = next_token(offset)
        members[key] = (start, _DECODER.raw_decode(plain, start)[1])
        offset = next_token(members[key][1])
    return members
