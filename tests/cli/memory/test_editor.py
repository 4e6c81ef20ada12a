import pytest

from support.memories import UID, by_id, doctrine_item, stored
from support.repos import MEMVET


def editor(tmp_path, script):
    (tmp_path / "editor.sh").write_text(script)
    return f"sh '{tmp_path / 'editor.sh'}'"


def drafts(repo):
    return [path.read_text() for path in repo.path.glob(".git/memvet/drafts/*")]


def test_add_opens_the_editor_when_there_is_no_other_text(repo, tmp_path):
    repo.commit()
    command = editor(tmp_path, 'echo "Preheat." >> "$1"')
    memory = repo.json("memory", "add", "--title", "Oven", "--trust", "high", EDITOR=command)
    assert (memory["body"], memory["trust"], drafts(repo)) == ("Preheat.\n", "high", [])
    assert "pass --body" in repo.memvet("memory", "add", "--title", "Tray").stderr


def test_a_doctrine_memory_is_edited_as_one_document(repo, tmp_path):
    repo.commit(doctrine_item())
    command = editor(tmp_path, 'sed "s/medium/high/" "$1" > "$1.new"; mv "$1.new" "$1"')
    assert repo.json("memory", "edit", UID, EDITOR=command)["trust"] == "high"
    assert repo.git("diff", "--numstat").split()[:2] == ["2", "2"]


def test_text_that_cannot_be_saved_is_kept(repo, tmp_path):
    repo.commit(stored("a"))
    command = editor(tmp_path, 'printf -- "---\\ntrust: total\\n---\\nMine." > "$1"')
    done = repo.memvet("memory", "edit", "a", EDITOR=command)
    assert "must be one of" in done.stderr and "kept in" in done.stderr
    assert drafts(repo)[0].endswith("Mine.")


@pytest.mark.parametrize(
    ("answer", "code", "body", "kept"),
    [
        ("reload", 0, "Theirs.\nMine.\n", 1),
        ("keep", 1, "Theirs.\n", 1),
        ("", 1, "Theirs.\n", 1),
        ("overwrite", 0, "Some text.\nMine.\n", 0),
    ],
)
def test_after_a_conflict_the_person_chooses(repo, tmp_path, answer, code, body, kept):
    repo.commit(stored("a"))
    script = f"'{MEMVET}' memory edit a --body Theirs. </dev/null\necho Mine. >> \"$1\""
    done = repo.memvet(
        "memory", "edit", "a", "--editor", stdin=answer, EDITOR=editor(tmp_path, script)
    )
    assert (done.returncode, by_id(repo)["a"].body, len(drafts(repo))) == (code, body, kept)
