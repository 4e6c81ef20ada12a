"""Files that only pin tools: version files, asdf, mise and container images."""

import re

from .documents import matching_lines, read_toml
from .model import Manifest, Requirement

_USUAL_NAMES = {
    "nodejs": "node",
    "golang": "go",
    "postgresql": "postgres",
    "mongo": "mongodb",
    "dotnet-core": "dotnet",
    **dict.fromkeys(("openjdk", "eclipse-temurin", "amazoncorretto"), "java"),
}
# "ruby-3.3.0", "temurin-21".
_DISTRIBUTION = re.compile(r"^[a-z]++-(?=\d)")
_IMAGE = re.compile(
    r"""^[ \t]*+(?:(?:FROM|image:)[ \t]++(?:--\S++[ \t]++)*+["']?(?P<image>[^\s"']++)"""
    r"""|ARG[ \t]++(?P<argument>\w++)=["']?(?P<value>[^\s"']{1,200}+))""",
    re.MULTILINE | re.IGNORECASE,
)
_ARGUMENT = re.compile(r"\$\{?(\w++)(?::?-([^${}]*+))?\}?")


def version_file(tool: str, text: str) -> Manifest:
    lines = [(line.partition("#")[0].strip(), n) for n, line in enumerate(text.split("\n"), 1)]
    return Manifest(tools=tuple(_tool(tool, version, n) for version, n in lines if version))


def tool_versions(text: str) -> Manifest:
    rows = [(line.partition("#")[0].split(), n) for n, line in enumerate(text.split("\n"), 1)]
    return Manifest(tools=tuple(_tool(row[0], v, n) for row, n in rows for v in row[1:]))


def mise(text: str) -> Manifest:
    tools = read_toml(text)["tools"].items()
    pins = [(name, pin, value.line) for name, value in tools for pin in value.elements()]
    return Manifest(tools=tuple(_tool(name, p.text or p["version"].text, n) for name, p, n in pins))


def images(text: str) -> Manifest:
    """The tagged images of a Dockerfile or a Compose file."""
    arguments: dict[str, str] = {}
    tools: list[Requirement] = []
    for match, line in matching_lines(_IMAGE, text):
        if match["argument"]:
            arguments[match["argument"]] = match["value"]
            continue
        image = _ARGUMENT.sub(lambda used: arguments.get(used[1], used[2] or ""), match["image"])
        name, _, tag = image.partition("@")[0].rpartition(":")
        if name:
            name = "dotnet" if "/dotnet/" in name else name
            tools.append(_tool(name, tag.partition("-")[0], line))
    return Manifest(tools=(*tools,))


def _tool(name: str, version: str, line: int) -> Requirement:
    name = name.lower().rpartition("/")[2].rpartition(":")[2]
    return Requirement(_USUAL_NAMES.get(name, name), _DISTRIBUTION.sub("", version), line)
