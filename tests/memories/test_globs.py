import pytest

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
        ("src/[", "src/a", False),
        ("**/" * 200 + "*a" * 200 + "b", "a/" * 100 + "a" * 200, False),
        ("{a,b}" * 100, "ab", False),
    ],
)
def test_matches(glob, path, expected):
    assert matches(glob, path) is expected
