import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.languages import can_parse
from memvet.codebase.languages.outlines import (
    outline,
)

PATHS = [f"a.{s}" for s in "py ts tsx js go rs rb java kt cs c cpp php swift sh".split()]


@pytest.mark.parametrize("start, line_end", [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_lines_and_bytes_lead_back_to_the_definition(start, line_end):
    source = "# é\n@cached\ndef fire(\n    cone,\n):\n    pass\n".encode()
    content = start + source.replace(b"\n", line_end)
    (fire,) = outline("a.py", content).definitions
    assert (fire.line, fire.end_line) == (3, 6)
    assert content[fire.start : fire.end].split() == b"def fire( cone, ): pass".split()


def test_a_syntax_error_is_admitted_and_the_rest_still_read():
    found = outline("a.go", b"package a\nfunc Fire() {}\nfunc (\n")
    assert found.incomplete
    assert [definition.name for definition in found.definitions] == ["Fire"]


def test_a_file_without_a_grammar_is_never_known_to_lack_a_name():
    assert not can_parse("a.lua")
    assert outline("a.lua", b"function fire() end").incomplete


def test_deep_nesting_is_read_without_recursion():
    unions = outline("a.ts", b"type A = " + b" | ".join(b'"a%d"' % n for n in range(5000)))
    assert len(unions.definitions) == 5001
    assert outline("a.rs", b"mod a {" * 5000 + b"}" * 5000).incomplete


TOKENS = (
    "class enum def fn func const type struct impl A b self . :: ( ) { } [ ] < > = , ; : * \" '"
)


@given(st.sampled_from(PATHS), st.lists(st.sampled_from([*TOKENS.split(), "\n"]), max_size=30))
def test_any_text_gives_an_outline_within_its_bounds(path, tokens):
    content = " ".join(tokens).encode()
    for definition in outline(path, content).definitions:
        assert 0 <= definition.start <= definition.end <= len(content)
