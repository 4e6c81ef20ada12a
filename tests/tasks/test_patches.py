from hypothesis import given
from hypothesis import strategies as st

from memvet.tasks.model import FileEdit
from memvet.tasks.patches import reverted

lines = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\r\n", b"\n"]), max_size=6).map(b"".join)


@given(lines, lines, st.booleans())
def test_an_edit_is_taken_back_around_later_edits_elsewhere(old, new, above):
    def file(middle, top=b"top\n", end=b"end\n"):
        return top + b"one\ntwo\n" + middle + b"three\nfour\n" + end

    later = {"top": b"new top\nlines\n"} if above else {"end": b""}
    edit = FileEdit("f", file(b"old\n" + old), file(b"new\n" + new))
    assert reverted(edit, file(b"new\n" + new, **later)).after == file(b"old\n" + old, **later)
    assert reverted(edit, file(b"old\n" + old, **later)) is None


def test_a_removal_at_the_end_is_not_seen_in_a_file_that_still_has_the_lines():
    edit = FileEdit("f", b"a\nb\nc\n", b"a\nb\n")
    assert reverted(edit, b"a\nb\nc\n") is None
    assert reverted(edit, b"a\nb\nc, reworded\n") is None
    assert reverted(edit, b"new\na\nb\n").after == b"new\na\nb\nc\n"


def test_an_addition_is_not_seen_in_a_file_without_it():
    assert reverted(FileEdit("f", b"a\n", b"a\nb\n"), b"a\n") is None


def test_line_ends_that_git_converted_do_not_hide_an_edit():
    assert reverted(FileEdit("f", b"a\r\nb\r\n", b"a\r\nc\r\n"), b"a\nc\n")
    assert reverted(FileEdit("f", None, b"a\n"), b"a\r\n").after is None
