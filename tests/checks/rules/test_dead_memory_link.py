from support.checking import summary


def stored(key, body, status="active"):
    return {f".memvet/memories/{key}.md": f"---\ntitle: {key}\nstatus: {status}\n---\n{body}\n"}


def test_a_link_to_a_deleted_memory_is_a_contradiction(repo):
    repo.commit(stored("a", "Read [[b]] first.") | stored("b", "Text."))
    repo.commit({".memvet/memories/b.md": None})
    assert summary(repo) == [("dead-memory-link", "b", None)]


def test_retiring_the_target_is_noticed_by_a_warm_run(repo):
    repo.commit(stored("a", "Read [[b]] first.") | stored("b", "Text."))
    assert summary(repo, None) == []
    repo.write(stored("b", "Text.", "archived"))
    assert summary(repo, "suspect") == [("dead-memory-link", "b", None)]


def test_a_misspelt_key_gets_the_nearest(repo):
    repo.commit(stored("a", "Read [[release-stepz]].") | stored("release-steps", "Text."))
    assert summary(repo, "suspect") == [("dead-memory-link", "release-stepz", "release-steps")]


def test_brackets_in_code_are_no_link(repo):
    repo.commit(stored("a", "Use `[[bin]]` tables."))
    assert summary(repo, None) == []


def test_an_example_of_a_serena_reference_is_no_link(repo):
    repo.commit({".serena/memories/a.md": "Read `mem:lost`. Refer to them, e.g. `mem:topic/name`."})
    assert summary(repo, "suspect") == [("dead-memory-link", "mem:lost", None)]
