"""Tells code from comments and strings without a parse, so that it works on any fragment."""

import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ..filetypes import suffix_of

Kind = Literal["code", "string", "comment"]

_FILES_AT_HAND = 64


class _Markers(NamedTuple):
    comment: str
    string: str = "(?!)"
    # Code inside a string.
    hole: str = "(?!)"
    # Text in which a quote or a comment marker opens nothing.
    inert: str = "(?!)"
    # Every character that one of these can start with, other than a hole.
    leads: str = "\"'`/#"


def _between(opening: str, closing: str) -> str:
    # An unclosed one runs to the end: trying again at each later opening would be quadratic.
    return rf"{opening}(?s:.*?)(?:{closing}|\Z)"


def _quoted(quote: str, hole: str = "(?!)", stop: str = r"\n") -> str:
    """Most strings end with their line, so that a stray quote misleads no further."""
    plain = rf"[^{quote[0]}\\$#{{{stop}]++|{hole}|\\(?s:.)|(?!{quote})[^{stop or quote[0]}]"
    tail = rf"|(?!{quote}){quote[0]}" if len(quote) > 1 else ""
    return rf"{quote}(?:{plain}{tail})*+(?:{quote})?"


def _braces(depth: int = 4) -> str:
    return rf"\{{(?:[^{{}}]++{'|' + _braces(depth - 1) if depth else ''})*+\}}"


_BRACES = _braces()
_BLOCK = _between(r"/\*", r"\*/")
_SLASHES = rf"//[^\n]*|{_BLOCK}"
_HASH = r"#(?<![^\s]#)[^\n]*"
_MARKUP = _between("<!--", "-->")
_DOUBLE, _SINGLE = _quoted('"'), _quoted("'")
_EITHER = f"{_DOUBLE}|{_SINGLE}"
_TRIPLE = _quoted('"""', stop="")
_TRIPLES = _TRIPLE + "|" + _quoted("'''", stop="")
_RAW_TRIPLE = _between('"""', '"""+')
_LONG_DOUBLE = _quoted('"', stop="")
_CHARACTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
_VARIABLE = rf"\$\w+|\${_BRACES}"
_HEREDOC = r"""<<<?[~-]?['"]?(?P<tag>[A-Z_]{2,})\b['"]?[^\n]*""" + _between(
    "", r"\n[ \t]*(?P=tag)\b"
)
_REGEX = (
    r"/(?<![^(,=:!&|?~\[\s]/)(?![/* >])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/"
)
# After a colon or a word, in JSX text or a style sheet, these are part of an address or a glob.
_WEB_SLASHES = rf"//(?<!:/\/)[^\n]*|(?<![\w*]){_BLOCK}"
_SCRIPT = _Markers(
    _WEB_SLASHES,
    _DOUBLE + r"|(?<!\w)" + _SINGLE + "|" + _quoted("`", rf"\${_BRACES}", stop=""),
    rf"\${_BRACES}",
    _REGEX,
)
_EXPANSION = rf"{_VARIABLE}|\$\([^()\n]*\)"
_SETTINGS = _Markers(_HASH, r"(?<!\w)(?:" + _quoted('"', _EXPANSION) + f"|{_SINGLE})", _EXPANSION)


def _template(comment: str = "(?!)") -> _Markers:
    return _Markers(f"{_MARKUP}|{comment}", leads="<{@")


_MARKERS = {
    "py pyi": _Markers(r"#[^\n]*", f"{_TRIPLES}|{_EITHER}", _BRACES, leads="\"'#"),
    "ts mts cts tsx js jsx mjs cjs": _SCRIPT,
    "vue svelte astro": _SCRIPT._replace(
        comment=f"{_MARKUP}|{_WEB_SLASHES}", string="(?!)", leads="</"
    ),
    # `//go:embed` and `// +marker` lines are read by tools.
    "go": _Markers(
        rf"//(?!go:| ?\+\w)[^\n]*|{_BLOCK}",
        f"{_DOUBLE}|{_between('`', '`')}",
        inert=rf"{_CHARACTER}|//[^\n]*",
    ),
    "rs": _Markers(
        _SLASHES,
        _between(r'(?<=r)(?<![^\Wbc]r)(?P<hashes>#*)"', '"(?P=hashes)') + f"|{_LONG_DOUBLE}",
        inert=_CHARACTER,
    ),
    "rb rake gemspec jbuilder Gemfile Rakefile": _Markers(
        r"#(?!\{)[^\n]*|" + _between(r"(?m:^=begin)", r"\n=end"),
        _quoted('"', f"#{_BRACES}") + f"|{_SINGLE}|{_HEREDOC}",
        f"#{_BRACES}",
        rf"{_REGEX}|%[wWi]\[[^\[\]]*+\]",
        "\"'/#=<%",
    ),
    "java kt kts scala": _Markers(_SLASHES, f"{_RAW_TRIPLE}|{_DOUBLE}", _VARIABLE, _CHARACTER),
    "groovy gradle dart": _Markers(_SLASHES, f"{_TRIPLES}|{_EITHER}", _VARIABLE),
    "cs": _Markers(
        _SLASHES, rf'{_RAW_TRIPLE}|@\$?"(?:[^"]|"")*+"?|{_DOUBLE}', _BRACES, _CHARACTER, "\"'/@"
    ),
    "c h cc cpp cxx hpp hh m mm zig proto prisma jsonc json": _Markers(
        _SLASHES,
        _between(r'(?<=R)"(?P<tag>\w*)\(', r'\)(?P=tag)"') + f"|{_DOUBLE}",
        inert=_CHARACTER,
    ),
    "php": _Markers(
        rf"{_WEB_SLASHES}|#(?!\[)[^\n]*", f"{_EITHER}|{_HEREDOC}", _VARIABLE, leads="\"'/#<"
    ),
    "swift": _Markers(_SLASHES, f"{_TRIPLE}|{_DOUBLE}", r"\\\([^\n)]*\)"),
    "toml ex exs jl graphql": _Markers(r"#[^\n]*", f"{_TRIPLES}|{_EITHER}"),
    "ini cfg conf properties": _Markers(r"(?m:^)[ \t]*[#;][^\n]*", leads=r" \t#;"),
    "tf nix": _Markers(rf"{_HASH}|(?<!\S){_BLOCK}", _DOUBLE, _VARIABLE),
    "sql lua hs": _Markers(rf"--[^\n]*|{_BLOCK}", _EITHER, leads="-\"'/"),
    "css scss": _Markers(_WEB_SLASHES, _EITHER),
    "html xml xaml csproj props targets": _template(),
    "erb ejs": _template(_between("<% ?#", "%>")),
    "j2 jinja": _template(_between(r"\{#", r"#\}")),
    "hbs tmpl tpl": _template(_between(r"\{\{-? ?(?:!|/\*)", r"\}\}")),
    "razor cshtml": _template(_between(r"@\*", r"\*@")),
}
_BY_NAME = {name: markers for names, markers in _MARKERS.items() for name in names.split()}
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_OPENING = re.compile(rb"""<<[^\n]*|[^"'`]*(?:\"{3}|'{3}|["'`])""")
_CONTINUING = tuple(bytes([byte]) for byte in b"([{,=+\\")
_CLOSING = b"\"'`"
_LINE_END = re.compile(rb"[ \t]*(?:[#\r\n]|\Z)")
# Where braces are code only in a string with such a prefix.
_FORMATTED = re.compile(rb"""(?:\b[rR]?[fFt][rR]?|\$@?|@\$)["']|@\$""")


def without_comments(path: str, content: bytes) -> bytes:
    """`content` with spaces for its comments and docstrings. Offsets and lines stay."""
    return _blanked(path, content, strings=False)


def without_strings(path: str, content: bytes) -> bytes:
    """Also with spaces inside its strings. Their quotes and interpolated code stay."""
    return _blanked(path, content, strings=True)


def kind_at(path: str, content: bytes, at: int) -> Kind:
    syntax, tokens = _syntax_of(path), _tokens_at_hand(path, content)
    index = bisect_right(tokens, at, key=re.Match[bytes].end)
    for start, end, kind in _spans(syntax, tokens, index, strings=True):
        if start <= at < end:
            return kind
    return "code"


def end_of_text_at(suffix: str, content: bytes, start: int, at: int) -> int | None:
    """Where the string or comment that covers `at` ends, if one does. `start` must be in code."""
    tokens = _syntax(suffix).tokens
    # Cut short, a token runs to the cut. An empty match follows it.
    last = deque(tokens.finditer(content, start, at + 1), 2)[0]
    if not last.lastgroup or last.start(last.lastgroup) >= at:
        return None
    whole = tokens.match(content, last.start(last.lastgroup))
    return whole.end() if whole and whole.end() > at else None


def _blanked(path: str, content: bytes, strings: bool) -> bytes:
    result, syntax, tokens = bytearray(content), _syntax_of(path), _tokens(path, content)
    for index in range(len(tokens)):
        for start, end, _ in _spans(syntax, tokens, index, strings):
            result[start:end] = content[start:end].translate(_BLANKS)
    return bytes(result)


class _Syntax(NamedTuple):
    # Each match is some code, then a comment, a string or one more character.
    tokens: re.Pattern[bytes]
    holes: re.Pattern[bytes]
    has_docstrings: bool
    holes_need_prefix: bool


def _syntax_of(path: str) -> _Syntax:
    return _syntax(suffix_of(path) or path.rpartition("/")[2])


@lru_cache(_FILES_AT_HAND)
def _syntax(name: str) -> _Syntax:
    # Shell, YAML, Makefiles, Dockerfiles and most other settings share their markers.
    markers = _BY_NAME.get(name, _SETTINGS)
    kinds = f"(?P<comment>{markers.comment})|(?P<string>{markers.string})|{markers.inert}"
    tokens = rf"[^{markers.leads}]*+(?:{kinds}|(?s:.)|\Z)"
    return _Syntax(
        re.compile(tokens.encode()),
        re.compile(markers.hole.encode()),
        has_docstrings=name in ("py", "pyi"),
        holes_need_prefix=markers.hole == _BRACES,
    )


def _tokens(path: str, content: bytes) -> list[re.Match[bytes]]:
    unmarked = b"   " + content[3:] if content.startswith(BOM_UTF8) else content
    return list(_syntax_of(path).tokens.finditer(unmarked))


_tokens_at_hand = lru_cache(_FILES_AT_HAND)(_tokens)


def _spans(
    syntax: _Syntax, tokens: list[re.Match[bytes]], index: int, strings: bool
) -> Iterator[tuple[int, int, Kind]]:
    token = tokens[index]
    if token.lastgroup == "comment":
        yield *token.span("comment"), "comment"
    elif token.lastgroup == "string":
        if syntax.has_docstrings and (docstring := _docstring(token, tokens[index - 1])):
            yield *docstring, "comment"
        elif strings:
            start = token.start("string")
            head = token.string[max(start - 3, 0) : start + 2]
            plain = syntax.holes_need_prefix and not _FORMATTED.search(head)
            yield from _text_spans(token, None if plain else syntax.holes)


def _docstring(token: re.Match[bytes], previous: re.Match[bytes]) -> tuple[int, int] | None:
    """The span of a triple-quoted string that is a statement of its own."""
    content, (start, end) = token.string, token.span("string")
    if not content.startswith((b'"""', b"'''"), start) or not _LINE_END.match(content, end):
        return None
    window = max(start - 200, 0)
    before, _, indent = content[window:start].rpartition(b"\n")
    before = before.rstrip()
    continues = before.endswith(_CONTINUING) and previous.end("comment") < window + len(before)
    if indent.strip() not in (b"", b"r") or continues:
        return None
    return start - len(indent.lstrip()), end


def _text_spans(
    token: re.Match[bytes], holes: re.Pattern[bytes] | None
) -> Iterator[tuple[int, int, Kind]]:
    first, text = token.start("string"), token["string"]
    opening = _OPENING.match(text)
    start = first + (opening.end() if opening else 0)
    end = max(start, first + len(text.rstrip(b"#").rstrip(_CLOSING)))
    for hole in holes.finditer(token.string, start, end) if holes else ():
        yield start, hole.start(), "string"
        start = hole.end()
    yield start, end, "string"
