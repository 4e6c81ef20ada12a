"""All the statements of one memory, with their mentions."""

import re
from collections.abc import Iterator

from ...memories.model import Declaration, Memory
from .markdown import read_statements
from .statement import Statement
from .trees import mark_tree_entries

# ASCII only, so that a reference ends where Japanese or Chinese text touches it.
_WORD = re.compile(r"(?:[\w@$~./*{<\[-]|::)(?:[\w@$~./*{}<>\[\]+#-]|:(?=[:\w/]))*+(?:\(\))?", re.A)
# A separator, an underscore or a capital inside a word: what plain English does not have.
_CODE_LIKE = re.compile(r"[^\W_][/_.#][\w*<{]|\w/|::\w|\w\(\)|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^\.\w")


def read_memory(memory: Memory) -> list[Statement]:
    statements = [s for passage in memory.passages for s in read_statements(passage)]
    for block in _blocks(statements):
        mark_tree_entries(block)
    for statement in statements:
        statement.outer_headings = memory.headings[:-1]
        _mark_words(statement)
    return statements


def read_declaration(declaration: Declaration, line_text: str) -> Statement:
    column = max(line_text.find(declaration.written), 0)
    file, line, text = declaration.file, declaration.line, declaration.written
    statement = Statement("declaration", file, line, column, text)
    statement.language = declaration.kind
    statement.mentions = [statement.span(0, len(text), "span", declaration.value)]
    return statement


def _blocks(statements: list[Statement]) -> Iterator[list[Statement]]:
    block: list[Statement] = []
    for statement in statements:
        if block and statement.previous is not block[-1]:
            yield block
            block = []
        if statement.kind == "code":
            block.append(statement)
    yield block


def _mark_words(statement: Statement) -> None:
    """Add the bare words that look like code, and put all mentions in order."""
    entries = [m for m in statement.mentions if m.form == "tree"]
    bold = {(m.start, m.end) for m in statement.mentions if m.form == "bold"}
    for match in _WORD.finditer(statement.prose, entries[0].end if entries else 0):
        word = match[0].lstrip("[").rstrip(".:-")
        if word.endswith("]") and "[" not in word:
            word = word[:-1]
        start = match.start() + match[0].index(word)
        # Emphasis marks are blanked in prose, and a glob's stars with them.
        starred = "*" in statement.text[max(start - 1, 0) : start + len(word) + 1]
        if starred and statement.kind != "code" and word.strip("/._") != word:
            continue
        if _CODE_LIKE.search(word) and (start, start + len(word)) not in bold:
            statement.mentions.append(statement.span(start, start + len(word)))
    statement.mentions.sort(key=lambda mention: mention.start)
