import pytest

from support.web import NOTES, Html, text_of

STYLE = {"id": "CLAUDE.md#style"}
MINE = "# Style\n\nPrefer short files.\n"
STORED = ".memvet/memories/retries.md"


def stored(status):
    return f"---\ntitle: Retries\nstatus: {status}\n# why\n---\nRetry twice.\n"


def editor(web, memory=STYLE, repository="local"):
    return web.client.get(f"/r/{repository}/memory/edit", params=memory)


def test_an_edit_keeps_the_files_other_bytes(web, repo):
    original = "\ufeff" + NOTES.replace("\n", "\r\n")
    repo.write({"CLAUDE.md": original})
    assert "Saved" in text_of(web.submit(editor(web), "/edit", text=MINE))
    assert repo.read("CLAUDE.md") == original.replace("small functions", "short files")


def test_a_doctrine_memory_is_edited_by_its_fields(web, repo):
    repo.write({".doctrine/memory/items/.keep": ""})
    added = repo.json(
        "memory", "add", "--title", "Retries", "--body", "Twice.", "--store", "doctrine"
    )
    repo.commit()
    page = editor(web, {"id": added["id"]})
    web.submit(page, "/edit")
    assert not repo.git("status", "--porcelain")

    shown = text_of(web.submit(page, "/edit", severity="high", paths="src/a.py\nsrc/b.py\n"))
    assert "Severityhigh" in shown and "src/a.py src/b.py" in shown
    assert repo.git("diff", "--name-only").endswith("/memory.toml")


def test_the_text_survives_a_memory_that_vanished_meanwhile(web, repo):
    page = editor(web)
    repo.write({"CLAUDE.md": None})
    assert "Prefer short files." in text_of(web.submit(page, "/edit", text=MINE))


class TestAConflictingSave:
    @pytest.fixture
    def conflict(self, web, repo):
        page = editor(web)
        repo.write({"CLAUDE.md": NOTES.replace("small", "pure")})
        answer = web.submit(page, "/edit", text=MINE)
        assert answer.status_code == 409 and "pure functions" in repo.read("CLAUDE.md")
        assert "Reload" in text_of(answer)
        return answer

    def test_can_be_kept_aside(self, web, repo, conflict):
        page = web.submit(conflict, "/aside")
        assert "pure functions" in Html(page.text).forms[-1][1]["text"]
        assert "short files" in text_of(page) and "pure functions" in repo.read("CLAUDE.md")

    def test_can_overwrite(self, web, repo, conflict):
        (url,) = (a["formaction"] for _, a in Html(conflict.text).tags if "formaction" in a)
        web.client.post(url, data=Html(conflict.text).forms[-1][1])
        assert repo.read("CLAUDE.md") == NOTES.replace("small functions", "short files")


def test_verifying_stamps_a_true_memory_and_refuses_a_false_one(web, repo):
    false = web.client.get("/r/local/memory", params={"id": "CLAUDE.md#billing"})
    assert web.submit(false, "/verify").status_code == 409
    assert not repo.git("status", "--porcelain")

    page = web.submit(web.client.get("/r/local/memory", params=STYLE), "/verify")
    assert "Verified2026-03-10" in text_of(page) and ".memvet" in repo.git("status", "--porcelain")


def test_restoring_from_the_archive(web, repo):
    repo.commit({STORED: stored("archived")})
    assert "Retries" not in text_of(web.client.get("/r/local/memories"))
    assert "Retries" in text_of(web.client.get("/r/local/memories?archive=1"))
    web.submit(web.client.get("/r/local/memory?id=retries"), "/restore")
    assert "Retries" in text_of(web.client.get("/r/local/memories"))


@pytest.mark.parametrize(
    ("page", "action", "typed", "written"),
    [
        ("memory/edit?id=CLAUDE.md%23style", "/edit", {"text": MINE}, "+Prefer short files."),
        (
            "memory/edit?id=retries",
            "/edit",
            {"text": stored("active\nseverity: high")},
            "+severity: high",
        ),
        ("memory?id=CLAUDE.md%23style", "/verify", {}, ".memvet/stamps/"),
        ("memory?id=old", "/restore", {}, "-status: archived"),
    ],
)
def test_on_a_server_each_change_is_a_branch(team, repo, page, action, typed, written):
    old = stored("archived").replace("Retries", "Old")
    tip = repo.commit({STORED: stored("active"), ".memvet/memories/old.md": old})
    repo.git("push", "-q", "origin", "main")
    team.audit()
    answer = team.submit(team.client.get(f"/r/shop/{page}"), action, **typed)
    assert "Pushed to memvet/" in text_of(answer)

    team.audit()
    repo.git("fetch", "-q", "origin")
    branch = repo.git("for-each-ref", "--format=%(refname)", "refs/remotes/origin/memvet/")
    assert written in repo.git("diff", "main", branch)
    assert repo.git("rev-parse", "origin/main") == tip
