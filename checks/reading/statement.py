"""The units in which rules read a memory."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["prose", "heading", "row", "code", "declaration"]
# span: inline code. link: a destination. bold: strong text. tree: an entry of a folder diagram.
# word: anything else, in prose or in a fenced block.
Form = Literal["span", "link", "bold", "tree", "word"]

# Stands in `Statement.prose` for each character of inline code.
CODE_MASK = "\ufffc"
_SUFFIXES = {
    "python": "py",
    "typescript": "ts",
    "javascript": "js",
    "golang": "go",
    "rust": "rs",
    "ruby": "rb",
    "kotlin": "kt",
    "csharp": "cs",
    "c#": "cs",
    "c++": "cpp",
}


class Statement:
    """A sentence, a heading, a table row, or one line of a fenced block."""

    def __init__(self, kind: Kind, file: str, line: int, column: int, text: str) -> None:
        self.kind: Kind = kind
        self.file = file
        # Where `text` starts: a 1-based line and a 0-based column.
        self.line = line
        self.column = column
        self.text = text
        # `text` at the same offsets, with inline code masked, and links and markup blanked.
        self.prose = text
        # A fenced block's language, in lower case.
        self.language = ""
        # The sentence before it in its paragraph, or the line before it in its block.
        self.previous: Statement | None = None
        # What introduces it: a parent bullet, the sentence before its list or block, a heading.
        self.parent: Statement | None = None
        # For a line of a folder diagram, the first line of its block.
        self.diagram: Statement | None = None
        # The headings that enclose the memory's own, outermost first.
        self.outer_headings: tuple[str, ...] = ()
        self.mentions: list[Mention] = []

    @property
    def in_sample(self) -> bool:
        """In a fenced block that is no folder diagram."""
        return self.kind == "code" and self.language != "tree"

    @property
    def sample_path(self) -> str:
        """A file name that says its block's language."""
        return f"sample.{_SUFFIXES.get(self.language, self.language)}"

    def span(self, start: int, end: int, form: Form = "word", target: str = "") -> "Mention":
        return Mention(self, start, end, form, target)

    def parents(self) -> Iterator["Statement"]:
        """Nearest first."""
        parent = self.parent
        while parent:
            yield parent
            parent = parent.parent

    def earlier(self, limit: int) -> Iterator["Statement"]:
        """Nearest first."""
        previous = self.previous
        while previous and limit:
            yield previous
            previous, limit = previous.previous, limit - 1


class Mention(NamedTuple):
    """A stretch of a statement that may name something in the code."""

    statement: Statement
    start: int
    end: int
    form: Form
    # For a tree entry, its path from the diagram's top; for a declaration, what it means.
    target: str = ""

    @property
    def text(self) -> str:
        return self.statement.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.statement.line + self.statement.text.count("\n", 0, self.start)

    @property
    def column(self) -> int:
        """1-based."""
        line_break = self.statement.text.rfind("\n", 0, self.start)
        return self.start - line_break + (self.statement.column if line_break < 0 else 0)

    @property
    def before(self) -> str:
        """The statement's prose up to here."""
        return self.statement.prose[max(self.start - _REACH, 0) : self.start]

    @property
    def after(self) -> str:
        return self.statement.prose[self.end : self.end + _REACH]

    def part(self, start: int, end: int) -> "Mention":
        """The mention narrowed to `text[start:end]`."""
        return self._replace(start=self.start + start, end=self.start + end)


# Words further away say nothing of a mention, and a bound keeps long lines linear.
_REACH = 400
