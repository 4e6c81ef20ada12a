"""Folder diagrams in fenced blocks."""

import re
from collections.abc import Sequence

from .statement import Statement

_BRANCH = re.compile(r"[├└]|[|+`]-- ")
_ENTRY = re.compile(
    r"(?P<lead>(?:[\s│├└─┬┣┗━┃]|[|+`]--+|\|)*+)"
    r"(?P<name>[\w.@$\[*{<(/][^\s│]*+)(?P<rest>.*)"
)
_REMARK = re.compile(r"\s*$|\s+(?:#|//|--?\s|[—–←→(]|<-)|\s{2}")


def mark_tree_entries(block: Sequence[Statement]) -> None:
    """If the block is a diagram, give each of its entries as a mention with its whole path."""
    entries = [(line, match) for line in block if (match := _ENTRY.match(line.text))]
    drawn = any(_BRANCH.search(match["lead"]) for _, match in entries)
    entries = [(line, match) for line, match in entries if _REMARK.match(match["rest"])]
    folders = sum(match["name"].endswith("/") for _, match in entries)
    if not drawn and not (folders and len(entries) >= max(len(block) - 1, 2)):
        return
    above: list[tuple[int, str]] = []
    for line, match in entries:
        depth = len(match["lead"])
        while above and above[-1][0] >= depth:
            above.pop()
        path = "/".join([*(name for _, name in above), match["name"].strip("/")])
        above.append((depth, match["name"].strip("/")))
        line.language, line.diagram = "tree", block[0]
        if "/" in match["name"] or "." in match["name"].strip("."):
            line.mentions.append(line.span(*match.span("name"), "tree", path))
