import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.errors import MemvetError
from memvet.memories.changes import checked_fields
from memvet.memories.fields import as_list
from memvet.memories.formats.front_matter import read_front_matter, with_entries
from memvet.memories.formats.native import document_fields, read_native, with_document_fields


@pytest.mark.parametrize(
    "text",
    [
        "---\nglobs: **/*.ts, a/{b,c}\n---",
        "\n--- \nGlobs : '**/*.ts,a/{b,c}'\n\n---\t",
        '---\nglobs: "**/*.ts", "a/{b,c}"\n---',
        "---\nglobs: [**/*.ts, a/{b,c}]  # ours\n---",
        "---\n# ours\nglobs:\n- **/*.ts\n\n- 'a/{b,c}'\n---",
        "---\n  name: a: b\n  globs:\n\t- '**/*.ts' # why\n\t- a/{b,c}\n---",
        '---\nglobs: [\n  "**/*.ts",\n  "a/{b,c}",\n]\n...',
    ],
)
def test_loose_spellings_read_alike(text):
    assert as_list(read_front_matter(text.split("\n")).get("globs")) == ["**/*.ts", "a/{b,c}"]


def test_a_rule_above_prose_is_not_front_matter():
    assert read_front_matter(["---", "Some words.", "---"]).length == 0


def test_setting_entries_keeps_every_other_line():
    text = "---\n# why\nmood: ok\nTrust: low  # for now\ntags:\n- a\n\n# end\n---\nBody\n"
    assert with_entries(text, {"trust": "high", "tags": [], "weight": 2}) == (
        "---\n# why\nmood: ok\ntrust: high  # for now\n\n# end\nweight: 2\n---\nBody\n"
    )


def test_deep_nesting_and_great_length_are_survived():
    for deep in ("[" * 3000, "\n" + "- " * 3000):
        assert read_front_matter(["---", "a: " + deep, "---"]).length == 3
    with pytest.raises(MemvetError, match="limit of 64 KiB"):
        read_front_matter(["---", "a: " + "x" * 70_000, "---"])


PIECES = [*"[]{}*&!|>'\"#,:-?%\\\t\n\n\n é\x85\u2028", "---", ": ", "- ", "\\U1", "2026-02-30"]
PIECES += [f"\n{key}: " for key in ("title", "paths", "relations", "weight", "created", "trust")]
noise = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(noise)
def test_any_front_matter_is_read_or_refused(text):
    try:
        memory = read_native(".memvet/memories/a.md", f"---\na: {text}\n---\nBody\n", {})
    except MemvetError as error:
        assert str(error)
    else:
        assert memory.body.endswith("Body\n") and memory.title


@given(st.one_of(noise, st.text()).filter(lambda text: text.strip() and "\0" not in text))
def test_any_text_survives_being_written(text):
    fields = checked_fields({"title": "a" + text, "commands": [text], "body": text})
    assert document_fields(with_document_fields("", fields)) == fields
