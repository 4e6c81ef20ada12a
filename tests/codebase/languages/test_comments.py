import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.languages import without_comments, without_strings

# In each sample, KEPT is code, TEXT is in a string, and GONE is in a comment.
SAMPLES = {
    "a.py": '''"""GONE"""
KEPT = "TEXT # TEXT"  # GONE it's
def f():  # GONE,
    r"""GONE
    GONE"""
    KEPT(
        """TEXT"""
    )
    return f"TEXT {KEPT}", "{TEXT}"
''',
    "a.tsx": """/* GONE */ KEPT("TEXT // TEXT"); // GONE
const a = `TEXT ${KEPT ? `//` : ""} TEXT
TEXT`, b = /\\/\\/["]/.test(KEPT), c = KEPT / 2; // GONE
const d = <p>it's at https://KEPT/*</p>; KEPT(); {/* GONE */}
""",
    "a.go": "//go:embed KEPT\nvar a = `TEXT\n// TEXT\\` + KEPT('\"') // GONE\n",
    "a.rs": '/// GONE\nfn f<\'a>(x: &\'a KEPT) { r#"TEXT " // TEXT"#; \'"\'; KEPT("TEXT\nTEXT") }',
    "a.rb": '=begin\nGONE\n=end\n"TEXT #{KEPT}" # GONE\n%w[#KEPT]\n<<~SQL\n# TEXT\nSQL\nKEPT\n',
    "A.java": '/** GONE */ KEPT("""\n// TEXT\n"""); char c = \'"\'; // GONE',
    "a.cs": 'var a = @"TEXT\\" + $"TEXT {KEPT}"; // GONE',
    "a.cpp": '#include KEPT\nauto a = R"x(TEXT " // TEXT)x"; KEPT(); /* GONE */',
    "a.php": '<?php #[KEPT]\n$a = "TEXT $KEPT"; # GONE',
    "a.swift": 'let a = "TEXT \\(KEPT)" // GONE',
    "a.sh": 'echo ${#KEPT} "TEXT $(cat "$KEPT") # TEXT" # GONE',
    "a.toml": 'KEPT = "TEXT # TEXT" # GONE',
    "a.yml": "KEPT: it's a#KEPT # GONE",
    "Makefile": "KEPT: # GONE\n",
    "a.sql": "SELECT KEPT, 'TEXT -- TEXT' -- GONE\n/* GONE */",
    "a.nix": "KEPT = ./src/*; # GONE\nKEPT /* GONE */",
    "a.html.erb": "<%# GONE %><%= KEPT %><!-- GONE -->",
    "a.vue": "<!-- GONE --><p>it's KEPT</p>\n<script>KEPT() // GONE\n</script>",
}


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_code_strings_and_comments_are_told_apart(path, line_end):
    content = SAMPLES[path].replace("\n", line_end).encode()

    def counts(text):
        return [text.count(word) for word in (b"KEPT", b"TEXT", b"GONE")]

    kept, text, _ = counts(content)
    assert counts(without_comments(path, content)) == [kept, text, 0]
    assert counts(without_strings(path, content)) == [kept, 0, 0]


def test_a_byte_order_mark_does_not_hide_the_first_comment():
    assert b"old" not in without_comments("a.sh", b"\xef\xbb\xbf# old\n")
    assert b"old" not in without_comments("a.py", b'\xef\xbb\xbf"""old"""\n')


def test_a_stray_quote_misleads_no_further_than_its_line():
    assert without_strings("a.py", b'it"s\nkept # old').split() == [b'it"', b"kept"]


MARKS = st.sampled_from([*"\"'`#/*\\{}$\n\r aé", '"""', "<<EOF", "${", "r#"])


@given(st.sampled_from(sorted(SAMPLES)), st.lists(MARKS, max_size=40))
def test_any_text_is_only_ever_blanked(path, marks):
    content = "".join(marks).encode()
    for result in (without_comments(path, content), without_strings(path, content)):
        pairs = zip(content, result, strict=True)
        assert all(new == old or (new == 32 and old not in b"\r\n") for old, new in pairs)
