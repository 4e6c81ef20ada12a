import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.assistant.setup.jsonc import Document
from memvet.codebase.errors import MemvetError

tricky = st.text(alphabet='a/*",]}{[\\\n é', max_size=8)
values = st.recursive(
    st.none() | st.integers() | tricky,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(tricky, inner, max_size=3),
    max_leaves=8,
)


def is_subsequence(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@given(
    st.dictionaries(tricky, values, max_size=4),
    st.sampled_from([None, 2, 4, "\t"]),
    st.sampled_from(["", ' // a "note", }', " /* ] */"]),
)
def test_an_addition_keeps_every_character_and_every_value(content, indent, comment):
    before = json.dumps(content, indent=indent).replace("\n", f"{comment}\n") + comment
    document = Document(before)
    document.set_default(("servers", "memvet"), {"args": ["mcp"]})
    document.append(("servers", "memvet", "args"), "more")
    assert is_subsequence(before, document.text)
    assert document.get(()) == content | {"servers": {"memvet": {"args": ["mcp", "more"]}}}


@pytest.mark.parametrize("comma", ["", ","])
def test_a_comment_stays_beside_its_value(comma):
    document = Document(f'{{\n\t"a": 1{comma} // why\n}}\n')
    document.set_default(("b",), [2])
    assert document.text == '{\n\t"a": 1, // why\n\t"b": [\n\t\t2\n\t]\n}\n'


@pytest.mark.parametrize("text", ["", "\n", "// nothing yet"])
def test_an_empty_file_is_an_empty_object(text):
    document = Document(text)
    document.set_default(("a",), 1)
    assert document.get(()) == {"a": 1} and text.strip() in document.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('/* one\ntwo */ {\n"a" 1}', "line 3 is not valid JSON"),
        ("[]", "its content is not an object"),
        ('{"hooks": null}', "hooks is not an object"),
        ('{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"),
    ],
)
def test_another_shape_is_named(text, cause):
    with pytest.raises(MemvetError, match=cause):
        Document(text).append(("hooks", "Stop"), 1)
