from support.checking import after_change

BEFORE = {"docs/process.md": "# Process\n\n## Cutting a release\n\nTag.\n\n## Rolling back\n"}
AFTER = {"docs/process.md": "# Process\n\n## Shipping\n\nTag.\n\n## Rolling back\n"}


def test_a_reworded_heading_breaks_its_link(repo):
    memory = "[a](docs/process.md#cutting-a-release) [b](docs/process.md#rolling-back)"
    found = after_change(repo, memory, BEFORE, AFTER)
    assert found == [("dead-anchor", "cutting-a-release", "shipping")]


def test_a_quoted_title_counts(repo):
    found = after_change(repo, 'See docs/process.md "Cutting a release".', BEFORE, AFTER)
    assert found == [("dead-anchor", "Cutting a release", "Shipping")]


def test_an_anchor_that_never_was_a_heading_is_not_evidence(repo):
    assert after_change(repo, "[a](docs/process.md#generated)", BEFORE, AFTER, None) == []


def test_a_link_within_the_memory_file(repo):
    repo.commit({"CLAUDE.md": "See [it](#old-ways).\n\n# Old ways\n\nText.\n"})
    later = {"CLAUDE.md": "See [it](#old-ways).\n\n# Customs\n\nText.\n"}
    memory = repo.read("CLAUDE.md")
    assert after_change(repo, memory, {}, later) == [("dead-anchor", "old-ways", "customs")]
