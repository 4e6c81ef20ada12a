from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.memories.globs import matches


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.md", "a.md", True),
        ("*.md", "docs/a.md", False),
        ("**/*.md", "a.md", True),
        ("src/**/*.{ts,tsx}", "src/a/b/c.tsx", True),
        ("src/{a,b/{c,d}}/*", "src/b/d/x", True),
        ("src/*", "src/a/b", False),
        ("src", "src/a/b", True),
        ("src", "srcs/a", False),
        ("*/tests", "api/tests/a.py", True),
        ("app/[id]/*.ts", "app/[id]/page.ts", True),
        ("app/[user-id]/*.ts", "app/[user-id]/page.ts", True),
        ("**/[[...slug]].{js,ts}", "app/[[...slug]].ts", True),
        ("*/[id]", "app/[id]/page.ts", True),
        ("app/[[]id]/*", "app/[id]/page.ts", True),
        ("app/(shop)/*", "app/(shop)/page.ts", True),
        ("*.[jt]s", "a.ts", True),
        ("*.[^jt]s", "a.ts", False),
        ("a[!b]c", "a/c", False),
        ("**/a/**/a/*.py", "a/a/b/a/c.py", True),
        ("src/**", "src", True),
        ("src/*", "src", False),
        ("src/[", "src/a", False),
        ("**/" * 200 + "*a" * 200 + "b", "a/" * 100 + "a" * 200, False),
        ("{a,b}" * 100, "ab", False),
    ],
)
def test_matches(glob, path, expected):
    assert matches(glob, path) is expected


def fits(parts, names):
    if not parts:
        return not names
    if parts[0] == "**":
        return any(fits(parts[1:], names[n:]) for n in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], parts[0]) and fits(parts[1:], names[1:])


@given(
    st.lists(st.just("**") | st.text("ab*?", min_size=1, max_size=4), max_size=4),
    st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=5),
)
def test_the_regex_loses_no_match_by_refusing_to_backtrack(folders, names):
    parts = [*folders, "*a*"]
    assert matches("/".join(parts), "/".join(names)) == fits(parts, names)
