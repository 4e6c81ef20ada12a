"""JSON, TOML, YAML and XML with line numbers. Each raises ValueError on malformed text."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast

_MAX_DEPTH = 100
_MAX_DOTS = 500
# An unclosed string ends with its line, which keeps the scan linear.
_TOKEN = re.compile(r"""\n|#.*|([:=][ \t]*+)?+(?:"((?:[^"\\\n]|\\.)*+)"?|'([^'\n]*+)'?|([\w-]+))""")


class _KeyLines:
    """The lines on which each key or list item stands, for parsers that do not tell."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lines(self) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = {}
        number = 1
        for token in _TOKEN.finditer(self._text):
            if token[0] == "\n":
                number += 1
            elif token.lastindex and not token[1]:
                lines.setdefault(token[token.lastindex], []).append(number)
        return lines

    def find(self, key: str, start: int) -> int:
        lines = self._lines.get(key, [])
        index = bisect_left(lines, start)
        return lines[index] if index < len(lines) else start


class Node:
    """A JSON or TOML value. What is missing, or has another type, reads as empty."""

    def __init__(self, value: object, lines: _KeyLines, keys: tuple[str, ...] = ()) -> None:
        self.value = value
        self._lines = lines
        self._keys = keys

    def __getitem__(self, key: str) -> "Node":
        return Node(self._table.get(key), self._lines, (*self._keys, key))

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def line(self) -> int:
        line = 1
        for key in self._keys:
            line = self._lines.find(key, line)
        return line

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def items(self) -> list[tuple[str, "Node"]]:
        return [(key, self[key]) for key in self._table]

    def elements(self) -> list["Node"]:
        """A list's items; any other value is a list of one."""
        value: Any = self.value
        if not isinstance(value, list):
            return [self] if self else []
        return [
            Node(item, self._lines, (*self._keys, item) if isinstance(item, str) else self._keys)
            for item in cast(list[object], value)
        ]

    @property
    def _table(self) -> dict[str, object]:
        value: Any = self.value
        return cast(dict[str, object], value) if isinstance(value, dict) else {}


def read_json(text: str) -> Node:
    if not text.lstrip().startswith("{"):
        raise ValueError("not an object")
    return Node(json.loads(text), _KeyLines(text))


def read_toml(text: str) -> Node:
    import tomllib

    # tomllib takes quadratic time over a key with many parts.
    if any(line.count(".") > _MAX_DOTS for line in text.split("\n")):
        raise ValueError("a line has too many dots")
    return Node(tomllib.loads(text), _KeyLines(text))


class YamlNode:
    """Like `Node`, with every scalar left as text, so that version 1.20 is not 1.2."""

    def __init__(self, node: Any = None, line: int = 1) -> None:
        self._node = node
        self.line = line

    def __getitem__(self, key: str) -> "YamlNode":
        pairs = self._value("mapping")
        found = (YamlNode(v, k.start_mark.line + 1) for k, v in pairs if k.value == key)
        return next(found, YamlNode())

    @property
    def text(self) -> str:
        return self._value("scalar") or ""

    @property
    def identity(self) -> int:
        """The same for a value and for each alias of it."""
        return id(self._node)

    def items(self) -> list[tuple[str, "YamlNode"]]:
        pairs = self._value("mapping")
        return [(YamlNode(k).text, YamlNode(v, k.start_mark.line + 1)) for k, v in pairs]

    def elements(self) -> list["YamlNode"]:
        return [YamlNode(item, item.start_mark.line + 1) for item in self._value("sequence")]

    def _value(self, kind: str) -> Any:
        return self._node.value if self._node and self._node.id == kind else ()


def read_yaml(text: str) -> YamlNode:
    import yaml

    library: Any = yaml
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        # libyaml composes by recursion, and crashes the process where Python would raise.
        depth = 0
        for event in library.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                raise ValueError("nested too deeply")
        return YamlNode(library.compose(text, loader))
    except yaml.YAMLError as error:
        raise ValueError(error) from error


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    line: int
    content: list[str]
    children: list["Element"]

    @property
    def text(self) -> str:
        return "".join(self.content).strip()

    def child_text(self, tag: str) -> str:
        return next((child.text for child in self.children if child.tag == tag), "")

    def walk(self) -> Iterator["Element"]:
        waiting: list[Element] = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += element.children[::-1]


def read_xml(text: str) -> Element:
    """The root element. expat loads no external entity, and limits the growth of the others."""
    from xml.parsers import expat

    parser = expat.ParserCreate("utf-8")
    open_elements = [Element("", {}, 1, [], [])]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, parser.CurrentLineNumber, [], [])
        open_elements[-1].children.append(element)
        open_elements.append(element)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].content.append(data)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(error) from error
    return open_elements[0].children[0]


def matching_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each match, with the line on which it starts."""
    line, offset = 1, 0
    for match in pattern.finditer(text):
        line += text.count("\n", offset, match.start())
        offset = match.start()
        yield match, line
