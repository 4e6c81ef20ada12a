import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.checks.reading.commands import read_commands
from memvet.checks.reading.memory import read_memory
from memvet.checks.reading.stance import stance
from memvet.memories.model import Memory, Passage
from support.checking import findings


def read(text):
    passage = Passage("CLAUDE.md", 1, text)
    return read_memory(
        Memory("id", "instructions", "t", text, text, "CLAUDE.md", 1, "v", passages=(passage,))
    )


def stance_on_x(text):
    return next(stance(m) for s in read(text) for m in s.mentions if m.text == "x")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call `x`.", "asserted"),
        ("Do not edit `x`.", "hedged"),
        ("Do not use `x`.", "banned"),
        ("Do not use `y`; call `x`.", "hedged"),
        ("Use `y`, not `x`.", "banned"),
        ("There is no `x`.", "denied"),
        ("`x` does not exist yet.", "denied"),
        ("We removed these:\n\n- `x`", "past"),
        ("`x` 已删除。", "past"),
        ("`x` está aquí.", "hedged"),
        ("## Roadmap\n\n- `x`", "planned"),
        ("- 2031-04-02: tuned the pump. It calls `x`.", "logged"),
        ("- Added a cache to `x`.", "logged"),
        ("## Pump fixes (March 2031)\n\n- `x`", "logged"),
        ("## Pumps, as of March 2031\n\n- `x`", "asserted"),
        ("Migrated all of the pump code in one go from `x`.", "past"),
        ("Call `y` (was `x`).", "past"),
        ("Then tidy up: delete `y` and `x`.", "past"),
        ("| 2.x | now |\n|---|---|\n| `x` | `y` |", "past"),
        ("`x` → `y`", "hedged"),
        ("`w` → `x` → `y`", "asserted"),
        ("Tests go in `x` (none yet).", "denied"),
        ("The release job generates `x`.", "planned"),
        ("The list was seeded from `x`.", "past"),
        ("Do not call the old pump from here. This includes:\n\n- `x`", "banned"),
        ("Short names, e.g. `x`.", "example"),
    ],
)
def test_stance(text, expected):
    assert stance_on_x(text) == expected


def test_a_diagram_gives_whole_paths():
    text = "```\napp/\n├── a.py  # one\n└── lib/\n    └── b.py\n```"
    targets = [m.target for s in read(text) for m in s.mentions if m.form == "tree"]
    assert targets == ["app", "app/a.py", "app/lib", "app/lib/b.py"]


def test_commands_lose_their_prompt_and_remember_cd():
    commands = read_commands(read("```sh\n$ cd web && CI=1 npm run \\\n  build # now\n```"))
    assert [([w.text for w in c.words], c.folders) for c in commands] == [
        (["cd", "web"], ()),
        (["npm", "run", "build"], ("web",)),
    ]


PIECES = [
    *"`*_[]()<>|#-\n\n  \t:./\\\"'{},~é茶😀",
    "```",
    "<!--",
    "-->",
    "](",
    "├── ",
    "src/a.py",
    "a_b",
    "1 MB",
    "::",
]
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@given(MARKDOWN)
def test_every_mention_stands_where_it_says(text):
    lines = text.split("\n")
    statements = read(text)
    words = [word for command in read_commands(statements) for word in command.words]
    for mention in [m for s in statements for m in s.mentions] + words:
        assert lines[mention.line - 1][mention.column - 1 :].startswith(mention.text.split("\n")[0])
        stance(mention)


def test_no_rule_fails_on_odd_markdown(repo):
    repo.commit({"src/a.py": "def a_b(): ...\n"})
    repo.commit({"src/a.py": None, "CLAUDE.md": "Notes."})

    @given(MARKDOWN)
    def examine(text):
        repo.write({"CLAUDE.md": text})
        for finding in findings(repo):
            assert finding.text[finding.column - 1 :].startswith(finding.subject)

    examine()


def calls_to_check(repo, text):
    """Function calls stand in for time, which a test must not measure."""
    repo.write({"CLAUDE.md": text})
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        findings(repo)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "piece", ["`src/a.py` `a_b` 30s ", "- `a_b` in `src/a.py`\n", "[a](b) ", "cd a && "]
)
def test_work_grows_in_step_with_the_text(repo, piece):
    repo.commit({"src/a.py": "def a_b(): ...\n", "CLAUDE.md": piece})
    findings(repo)
    assert calls_to_check(repo, piece * 800) < 5 * calls_to_check(repo, piece * 200)
