"""Gemfiles and gemspecs, as far as their declarations are literal."""

import re

from .documents import matching_lines
from .model import Manifest, Requirement

_DECLARATION = re.compile(
    r"""^[ \t]*+(gem|ruby|\w++\.add_\w*dependency|\w++\.(?:name|required_ruby_version))"""
    r"""[ \t(=]++["']([^"'\n]++)["']((?:,[ \t]*+["'][^"'\n]*+["'])*+)""",
    re.MULTILINE,
)
_QUOTES = str.maketrans("", "", "\"'")


def gemfile(text: str) -> Manifest:
    name, name_line = None, 1
    gems: list[Requirement] = []
    tools: list[Requirement] = []
    for match, line in matching_lines(_DECLARATION, text):
        verb, first, rest = match[1], match[2], match[3].translate(_QUOTES)
        if verb.endswith(("ruby", "ruby_version")):
            tools.append(Requirement("ruby", first + rest, line))
        elif verb.endswith(".name"):
            name, name_line = first, line
        else:
            gems.append(Requirement(first, rest.lstrip(", \t"), line))
    return Manifest(name, name_line, dependencies=(*gems,), tools=(*tools,))
