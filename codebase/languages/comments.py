"""Tells code from comments and strings without a parse, so that it works on any fragment."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..filetypes import suffix_of


class _Markers(NamedTuple):
    comment: str
    string: str = "(?!)"
    # Code inside a string.
    hole: str = "(?!)"
    # Text in which a quote or a comment marker opens nothing.
    inert: str = "(?!)"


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

_MARKERS = {
    "py pyi": _Markers(r"#[^\n]*", f"{_TRIPLES}|{_EITHER}", _BRACES),
    "ts mts cts tsx js jsx mjs cjs": _SCRIPT,
    "vue svelte astro": _SCRIPT._replace(comment=f"{_MARKUP}|{_WEB_SLASHES}", string="(?!)"),
    # `//go:embed` and `// +marker` lines are read by tools.
    "go": _Markers(
        rf"//(?!go:| ?\+\w)[^\n]*|{_BLOCK}",
        f"{_DOUBLE}|{_between('`', '`')}",
        inert=rf"{_CHARACTER}|//[^\n]*",
    ),
    "rs": _Markers(
        _SLASHES,
        _between(r'r(?<![^\Wbc]r)(?P<hashes>#*)"', '"(?P=hashes)') + f"|{_LONG_DOUBLE}",
        inert=_CHARACTER,
    ),
    "rb rake gemspec jbuilder Gemfile Rakefile": _Markers(
        r"#(?!\{)[^\n]*|" + _between(r"(?m:^=begin)", r"\n=end"),
        _quoted('"', f"#{_BRACES}") + f"|{_SINGLE}|{_HEREDOC}",
        f"#{_BRACES}",
        rf"{_REGEX}|%[wWi]\[[^\[\]]*+\]",
    ),
    "java kt kts scala": _Markers(_SLASHES, f"{_RAW_TRIPLE}|{_DOUBLE}", _VARIABLE, _CHARACTER),
    "groovy gradle dart": _Markers(_SLASHES, f"{_TRIPLES}|{_EITHER}", _VARIABLE),
    "cs": _Markers(_SLASHES, rf'{_RAW_TRIPLE}|@\$?"(?:[^"]|"")*+"?|{_DOUBLE}', _BRACES, _CHARACTER),
    "c h cc cpp cxx hpp hh m mm zig proto prisma jsonc json": _Markers(
        _SLASHES,
        _between(r'R"(?P<tag>\w*)\(', r'\)(?P=tag)"') + f"|{_DOUBLE}",
        inert=_CHARACTER,
    ),
    "php": _Markers(rf"{_WEB_SLASHES}|#(?!\[)[^\n]*", f"{_EITHER}|{_HEREDOC}", _VARIABLE),
    "swift": _Markers(_SLASHES, f"{_TRIPLE}|{_DOUBLE}", r"\\\([^\n)]*\)"),
    "toml ex exs jl graphql": _Markers(r"#[^\n]*", f"{_TRIPLES}|{_EITHER}"),
    "ini cfg conf properties": _Markers(r"(?m:^)[ \t]*[#;][^\n]*"),
    "tf nix": _Markers(rf"{_HASH}|(?<!\S){_BLOCK}", _DOUBLE, _VARIABLE),
    "sql lua hs": _Markers(rf"--[^\n]*|{_BLOCK}", _EITHER),
    "css scss": _Markers(_WEB_SLASHES, _EITHER),
    "html xml xaml csproj props targets": _Markers(_MARKUP),
    "erb ejs": _Markers(f"{_MARKUP}|{_between('<% ?#', '%>')}"),
    "j2 jinja": _Markers(f"{_MARKUP}|" + _between(r"\{#", r"#\}")),
    "hbs tmpl tpl": _Markers(_MARKUP + "|" + _between(r"\{\{-? ?(?:!|/\*)", r"\}\}")),
    "razor cshtml": _Markers(_MARKUP + "|" + _between(r"@\*", r"\*@")),
}
_BY_NAME = {name: markers for names, markers in _MARKERS.items() for name in names.split()}
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_OPENING = re.compile(rb"""<<[^\n]*|[^"'`]*(?:\"{3}|'{3}|["'`])""")
_CLOSING = b"\"'`"
_LINE_END = re.compile(rb"[ \t]*(?:[#\r\n]|\Z)")
# Where braces are code only in a string with such a prefix.
_FORMATTED = re.compile(rb"""(?:\b[rR]?[fFt][rR]?|\$@?|@\$)["']|@\$""")


def without_comments(path: str, content: bytes) -> bytes:
    """`content` with spaces for its comments and docstrings. Offsets and lines stay."""
    return _blanked(content, _spans(path, content, strings=False))


def without_strings(path: str, content: bytes) -> bytes:
    """Also with spaces inside its strings. Their quotes and interpolated code stay."""
    return _blanked(content, _spans(path, content, strings=True))


def _blanked(content: bytes, spans: Iterator[tuple[int, int]]) -> bytes:
    result = bytearray(content)
    for start, end in spans:
        result[start:end] = content[start:end].translate(_BLANKS)
    return bytes(result)


def _spans(path: str, content: bytes, strings: bool) -> Iterator[tuple[int, int]]:
    name = suffix_of(path) or path.rpartition("/")[2]
    # Shell, YAML, Makefiles, Dockerfiles and most other settings share their markers.
    markers = _BY_NAME.get(name, _SETTINGS)
    tokens, holes = _compiled(markers)
    start = 3 if content.startswith(b"\xef\xbb\xbf") else 0
    previous = -1
    for token in tokens.finditer(b" " * start + content[start:] if start else content):
        if token.lastgroup == "comment":
            yield token.span()
            previous = token.end()
        elif token.lastgroup == "string":
            if name in ("py", "pyi") and (docstring := _docstring(token, previous)):
                yield docstring
            elif strings:
                head = content[max(token.start() - 3, 0) : token.start() + 2]
                plain = markers.hole == _BRACES and not _FORMATTED.search(head)
                yield from _text_spans(token, None if plain else holes)


@cache
def _compiled(markers: _Markers) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    # Passing over words and spaces in one step is several times faster than failing at each byte.
    tokens = (
        f"(?P<comment>{markers.comment})|(?P<string>{markers.string})|{markers.inert}"
        r"""|\w[\w .;)]*+(?!["#])"""
    )
    return re.compile(tokens.encode()), re.compile(markers.hole.encode())


def _docstring(token: re.Match[bytes], comment_end: int) -> tuple[int, int] | None:
    """The span of a triple-quoted string that is a statement of its own."""
    content, (start, end) = token.string, token.span()
    if token[0][:3] not in (b'"""', b"'''") or not _LINE_END.match(content, end):
        return None
    window = max(start - 200, 0)
    before, _, indent = content[window:start].rpartition(b"\n")
    before = before.rstrip()
    continues = before.endswith(tuple(bytes([b]) for b in b"([{,=+\\"))
    if indent.strip() not in (b"", b"r") or (continues and comment_end < window + len(before)):
        return None
    return start - len(indent.lstrip()), end


def _text_spans(
    token: re.Match[bytes], holes: re.Pattern[bytes] | None
) -> Iterator[tuple[int, int]]:
    opening = _OPENING.match(token[0])
    start = token.start() + (opening.end() if opening else 0)
    end = max(start, token.start() + len(token[0].rstrip(b"#").rstrip(_CLOSING)))
    for hole in holes.finditer(token.string, start, end) if holes else ():
        yield start, hole.start()
        start = hole.end()
    yield start, end
