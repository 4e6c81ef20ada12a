import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.errors import Refused
from memvet.codebase.snapshot import as_text
from memvet.memories.changes import protected_change
from memvet.memories.edits import plan_archive, plan_edit
from memvet.memories.rewriting import rewrite
from support.memories import PERSON, TODAY, by_id, catalog_of, stored

MARKED = "## A\n<!-- memvet: severity=high -->\nOne.\n"


def planned(repo, name, text=None, fields=None):
    with catalog_of(repo) as catalog:
        memory = catalog.find(name)
        return plan_edit(catalog.snapshot, memory, text, fields or {}, by=PERSON, today=TODAY)


def test_an_edit_keeps_every_byte_that_it_does_not_concern(repo):
    old = (
        b"\xef\xbb\xbf# A\r\ncaf\xe9 \x1b[31m<b>\n\r\n"
        b"# B\r\nna\xefve old\r\nkept \xff\n\r\n\r\n# C\r\n<<<<<<< HEAD"
    )
    repo.commit({"CLAUDE.md": old})
    text = by_id(repo)["CLAUDE.md#b"].text.replace("old", "new\nline")
    assert planned(repo, "B", text) == {"CLAUDE.md": old.replace(b"old", b"new\r\nline")}
    assert planned(repo, "C", "# C\nEnd") == {"CLAUDE.md": old.replace(b"<<<<<<< HEAD", b"End")}
    assert repo.git("status", "--porcelain") == ""


contents = st.lists(st.sampled_from([b"a", b"b", b" ", b"\n", b"\r\n", b"\xe9", b"\xc3\xa9"]))


@given(contents.map(b"".join), st.text("ab é\n"))
def test_rewritten_bytes_read_as_the_new_text(old, text):
    assert as_text(rewrite(old, text)) == text
    assert rewrite(old, as_text(old)) == old


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("No heading.", "begin with the section's heading"),
        ("# A\n", "says nothing"),
        ("# A\n```\nopen", "swallows the sections after it"),
        ("# A\n\0", "binary"),
        ("# A\n" + "x" * (1 << 20), "limit of 1 MiB"),
    ],
    ids=range(5),
)
def test_text_that_would_damage_the_file_is_refused(repo, text, cause):
    repo.commit({"CLAUDE.md": "# A\nOne.\n# B\nTwo.\n"})
    with pytest.raises(Refused, match=cause):
        planned(repo, "A", text)


def test_a_new_body_keeps_the_front_matter_heading_and_comment(repo):
    front = "---\nglobs: *.ts\n---\n"
    repo.commit({".cursor/rules/a.mdc": front + MARKED})
    (content,) = planned(repo, "A", fields={"title": "B", "body": "Two."}).values()
    assert content.decode() == front + "## B\n<!-- memvet: severity=high -->\n\nTwo.\n"
    with pytest.raises(Refused, match="front matter"):
        planned(repo, "A", MARKED)


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("CLAUDE.md", "## Z\nZ.\n\n## A\nOne.\n\n## B\nB.\n", b"## Z\nZ.\n\n## B\nB.\n"),
        ("CLAUDE.md", "## Z\nZ.\n\n## A\nOne.\n", b"## Z\nZ.\n"),
        ("CLAUDE.md", f"{MARKED}\n### B\nB.\n", f"{MARKED[:-5]}\n### B\nB.\n".encode()),
        ("CLAUDE.md", MARKED, b""),
        (".cursor/rules/a.mdc", f"---\nglobs: a\n---\n{MARKED}", None),
    ],
)
def test_archiving_a_section_removes_only_its_own_text(repo, file, text, expected):
    repo.commit({file: text})
    with catalog_of(repo) as catalog:
        plan = plan_archive(catalog.snapshot, catalog.find("A"), by=PERSON, today=TODAY)
    assert plan == {file: expected}


@pytest.mark.parametrize(
    ("name", "old", "new", "protected"),
    [
        ("A", "One.", "Two.\n### More\nText.", False),
        ("A", "## A", "## Reworded", False),
        ("A", "high", "low", True),
        ("A", "One.", "One. <!-- memvet: ignore dead-path: no -->", True),
        ("A", "## A", "# A", True),
        ("A", "-->\n", "-->\n## Escaped\n", True),
        ("A", "<!-- memvet: severity=high -->", "`<!-- memvet: severity=high -->`", True),
        ("own", "paths: src", "paths: lib", False),
        ("own", "severity: high", "severity: low", True),
        ("own", "severity: high", "severity: high\nstatus: archived", True),
        ("own", "2026-06-01", "2027-06-01", True),
        ("own", "paths:", "lifespan: identity\npaths:", True),
        ("thread", "type: thread", "type: fact\nlifespan: semantic", False),
    ],
)
def test_what_only_a_person_may_change(repo, name, old, new, protected):
    own = stored("own", severity="high", paths="src") | stored("thread", type="thread")
    repo.commit({"CLAUDE.md": MARKED} | own)
    with catalog_of(repo) as catalog:
        memory = catalog.find(name)
    assert old in memory.text
    assert bool(protected_change(memory, memory.text.replace(old, new))) is protected
