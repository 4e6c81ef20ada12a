import pytest

from memvet.codebase.errors import MemvetError, Refused
from memvet.codebase.repository import Repository
from memvet.memories import store
from memvet.memories.catalog import VersionConflict
from memvet.memories.model import Author
from memvet.memories.versions import credited, versions
from support.memories import TODAY, by_id, call, catalog_of, doctrine_item, stored


@pytest.fixture(params=["memvet", "doctrine"])
def add(repo, request):
    repo.commit(doctrine_item() if request.param == "doctrine" else {})

    def add(title, body="Text.", path="src", **options):
        fields = {"title": title, "body": body, "paths": [path]}
        memory = call(repo, store.add_memory, fields, **options)
        assert memory.source == request.param
        return memory

    return add


def test_who_and_when_are_recorded_without_asking(repo, add):
    memory = add("Oven", by=Author("claude", "assistant"))
    assert (memory.author, memory.origin, memory.created) == ("claude", "assistant", TODAY)
    assert (memory.anchor, memory.verified) == (repo.git("rev-parse", "HEAD"), False)
    edited = call(repo, store.edit_memory, "oven", {"trust": "high"})
    assert (edited.author, edited.editor, edited.origin) == ("claude", "Test", "assistant")


@pytest.mark.parametrize(
    ("first", "second"),
    [("École  Straße", "e\u0301cole STRASSE"), ("ПЕЧЬ", "печь"), ("ＡＰＩ 設定", "api 設定")],
)
def test_the_same_title_at_the_same_path_is_refused(repo, add, first, second):
    add(first)
    with pytest.raises(Refused, match="already has the title"):
        add(second)
    elsewhere = add(second, path="lib")
    with pytest.raises(Refused, match="already has the title"):
        call(repo, store.edit_memory, elsewhere.id, {"paths": ["/src/"]})
    assert add(second, allow_duplicate=True).id != elsewhere.id


def test_a_save_against_an_old_version_is_refused_with_the_current_one(repo, add):
    old = add("Oven")
    new = call(repo, store.edit_memory, old.id, {"trust": "high"}, expect_version=old.version)
    with pytest.raises(VersionConflict) as conflict:
        call(repo, store.edit_memory, old.id, {"body": "Late."}, expect_version=old.version)
    assert conflict.value.current == new == by_id(repo)[old.id]


def test_delete_is_reversible_and_restore_minds_duplicates(repo, add):
    memory = add("Oven")
    assert call(repo, store.delete_memory, "Oven").retired
    rival = add("Oven")
    with pytest.raises(Refused, match="already has the title"):
        call(repo, store.restore_memory, memory.id)
    with Repository(repo.path) as repository:
        store.purge_memory(repository, rival.id)
    restored = call(repo, store.restore_memory, "Oven")
    assert (restored.id, restored.status, restored.body) == (memory.id, "active", memory.body)


def test_links_are_made_once_and_can_be_removed(repo, add):
    add("Oven")
    tray = add("Tray")
    for _ in range(2):
        assert call(repo, store.link_memories, "Oven", "Tray").relations == (("related", tray.id),)
    assert call(repo, store.link_memories, "Oven", "Tray", remove=True).relations == ()


def test_history_has_committed_versions_and_those_between(repo, add):
    add("Oven", "One.")
    call(repo, store.edit_memory, "Oven", {"body": "Two."})
    commit = repo.commit()
    call(repo, store.edit_memory, "Oven", {"body": "Three."})
    with catalog_of(repo) as catalog:
        found = versions(catalog, catalog.find("Oven"))
    assert [(v.text.split()[-1], v.commit and v.commit.id) for v in found] == [
        ("Three.", None),
        ("Two.", commit),
        ("One.", None),
    ]


def test_a_sections_history_and_author_come_from_git(repo):
    repo.commit({"CLAUDE.md": "# Oven\nOne.\n# B\nB.\n"})
    repo.commit({"CLAUDE.md": "# Oven\nOne.\n# B\nChanged.\n"})
    repo.commit({"CLAUDE.md": "# Heat\nOne.\n# B\nChanged.\n"})
    with catalog_of(repo) as catalog:
        memory = catalog.find("Heat")
        assert [v.text for v in versions(catalog, memory)] == ["# Heat\nOne.\n", "# Oven\nOne.\n"]
        assert credited(catalog, memory).author == "Test"


def test_an_edit_keeps_comments_order_and_unknown_keys(repo):
    text = "---\n# ours\nmood: fine\ntrust: low # for now\ntitle: A: b\n---\nText.\n"
    repo.commit({".memvet/memories/a.md": text})
    call(repo, store.edit_memory, "A: b", {"trust": "high", "body": "New."})
    assert repo.read(".memvet/memories/a.md") == text.replace("low", "high").replace("Text", "New")


@pytest.mark.parametrize(
    ("options", "fields", "cause"),
    [
        ({"key": "../a"}, {}, "cannot be a key"),
        ({"key": "TAKEN"}, {}, "is taken"),
        ({"key": "ignored"}, {}, "git ignores"),
        ({}, {"paths": ["../a"]}, "outside the repository"),
        ({}, {"title": " "}, "needs a title"),
        ({}, {"body": "\n"}, "needs a body"),
    ],
)
def test_a_memory_that_cannot_be_kept_is_refused(repo, options, fields, cause):
    repo.commit({".gitignore": "ignored.md\n"} | stored("taken"))
    with pytest.raises(MemvetError, match=cause):
        call(repo, store.add_memory, {"title": "A", "body": "B"} | fields, **options)
    assert repo.git("status", "--porcelain", "--ignored") == ""
