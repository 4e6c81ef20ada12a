import difflib
import html
import re

from hypothesis import given
from hypothesis import strategies as st

from memvet.daemon.web.diffs import diff_listing, word_diff
from memvet.daemon.web.markup import prose, visible

LINES = st.lists(st.text("ab <&-+@\\語", max_size=6), max_size=8)


def shown(rows, kind):
    return [html.unescape(re.sub("<[^>]*>", "", row.html)) for row in rows if row.kind == kind]


def test_only_the_words_that_differ_are_marked():
    removed, added = word_diff("Call old_name in the loop.\n", "Call new_name in the loop.\n")
    assert removed.html == "Call <del>old_name</del> in the loop."
    assert added.html == "Call <ins>new_name</ins> in the loop."


def test_text_without_spaces_is_compared_by_character():
    assert word_diff("上限は三回です", "上限は五回です")[1].html == "上限は<ins>五</ins>回です"


@given(LINES, LINES)
def test_a_listing_shows_every_changed_line_of_a_diff_exactly(old, new):
    diff = list(difflib.unified_diff(old, new, "a/x", "b/x", lineterm=""))
    rows = diff_listing("\n".join(diff) + "\n")
    assert shown(rows, "removed") == [line[1:] for line in diff[2:] if line[0] == "-"]
    assert shown(rows, "added") == [line[1:] for line in diff[2:] if line[0] == "+"]
    assert all(shown([row], row.kind) == [new[row.number - 1]] for row in rows if row.number)


def test_several_files_are_named():
    diff = (
        "--- a/one\n+++ b/one\n@@ -1 +1 @@\n-a\n+b\n--- a/two\n+++ /dev/null\n@@ -1 +0,0 @@\n-c\n"
    )
    assert shown(diff_listing(diff), "file") == ["one", "two"]


def test_characters_that_only_a_model_would_read_are_spelled_out():
    spelled = visible("a\u202eb\u200bc\U000e0041\x1b é語")
    assert re.findall(r"U\+\w+", spelled) == ["U+202E", "U+200B", "U+E0041", "U+001B"]
    assert spelled.endswith(" é語")


def test_backticks_become_code_and_nothing_else_becomes_markup():
    assert prose("<b> `<i>` `") == "&lt;b&gt; <code>&lt;i&gt;</code> `"
