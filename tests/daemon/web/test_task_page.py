import pytest

from memvet.tasks.listing import list_events
from support.daemons import publish, write_server_settings
from support.servers import GitServer
from support.web import MENDED, NOTES, Html, drift, open_web, text_of


def open_task(web, title="Billing", query="", repository="local"):
    return web.client.get(f"/r/{repository}/tasks/{web.task(title, repository).id}{query}")


def test_a_task_shows_the_memory_the_evidence_and_the_diff(web):
    web.propose()
    page = open_task(web)
    assert "<mark>src/billing.py</mark>" in page.text
    assert "Name modules for what they make" in text_of(page)
    assert "<del>billing</del>" in page.text and "<ins>invoices</ins>" in page.text


def test_approving_writes_the_text_and_undo_takes_it_back(web, repo):
    web.propose()
    page = web.submit(open_task(web), "/approve")
    assert MENDED in repo.read("CLAUDE.md") and "commit it to finish" in text_of(page)
    assert list_events(web.store).items[0].actor == "Reviewer"

    web.submit(page, "/undo")
    assert repo.read("CLAUDE.md") == NOTES and web.task().state == "proposed"
    assert "its change taken back" in text_of(open_task(web))


def test_after_a_decision_comes_the_next_proposal(web):
    web.propose()
    web.propose("# Mail\n\nReceipts are sent from `src/receipts.py`.\n", "Mail")
    page = web.submit(open_task(web, "Mail"), "/approve")
    assert page.url.path.endswith(f"/tasks/{web.task().id}") and "Mail is approved" in text_of(page)


@pytest.mark.parametrize("action", ["/approve", "/reject"])
def test_a_proposal_replaced_while_the_page_was_open_is_not_decided(web, repo, action):
    web.propose()
    stale = open_task(web)
    web.submit(stale, "/reject", reason="too long")
    web.propose(MENDED.replace("each order", "each customer"))

    answer = web.submit(stale, action, reason="no")
    assert answer.status_code == 409 and "each customer" in text_of(answer)
    assert web.task().state == "proposed" and repo.read("CLAUDE.md") == NOTES


def test_a_finding_that_came_while_the_page_was_open_is_not_dismissed(web, repo):
    repo.commit({"CLAUDE.md": NOTES.replace("billing.py`", "billing.py` and `src/receipts.py`")})
    web.audit()
    stale = open_task(web)
    repo.commit({"src/receipts.py": None})
    web.audit()
    assert web.submit(stale, "/dismiss", reason="an example").status_code == 409
    assert web.task().state == "open"


def test_a_double_click_decides_once(web, repo):
    web.propose()
    page = open_task(web)
    assert [web.submit(page, "/approve").status_code for _ in "12"] == [200, 409]
    assert repo.read("CLAUDE.md").count("one for each order") == 1


def test_edit_then_approve_starts_from_the_proposal(web, repo):
    web.propose()
    page = open_task(web, query="?edit=1")
    draft = next(fields["text"] for _, fields in Html(page.text).forms if "text" in fields)
    assert draft.strip() == MENDED.strip()

    web.submit(page, "/settle", text=draft.replace("order", "basket"))
    assert repo.read("CLAUDE.md") == NOTES.replace(
        "billing.py`", "invoices.py`, one for each basket"
    )


def test_a_doctrine_memorys_dead_scope_is_mended_in_its_task(web, repo):
    repo.write({".doctrine/memory/items/.keep": "", "src/retry.py": "LIMIT = 2\n"})
    repo.json("memory", "add", "--title", "Retries", "--body", "Twice.", "--path", "src/retry.py")
    repo.commit()
    repo.commit({"src/retry.py": None})
    web.audit()
    web.submit(open_task(web, "Retries", "?edit=1"), "/settle", paths="src/invoices.py")
    assert web.task("Retries").state == "approved" and "src/invoices.py" in repo.git("diff")


def test_a_refused_edit_keeps_what_was_typed(web, repo):
    typed = "# Billing\n\nCarefully reworded, but still in `src/billing.py`.\n"
    answer = web.submit(open_task(web, query="?edit=1"), "/settle", text=typed)
    assert answer.status_code == 409 and repo.read("CLAUDE.md") == NOTES
    assert typed in [fields.get("text") for _, fields in Html(answer.text).forms]


@pytest.mark.parametrize(
    ("action", "typed", "state"),
    [
        ("/reject", {"reason": "say which order"}, "open"),
        ("/dismiss", {"reason": "an example"}, "dismissed"),
        ("/snooze", {}, "snoozed"),
    ],
)
def test_other_decisions_and_their_undo(web, repo, action, typed, state):
    web.propose()
    page = web.submit(open_task(web), action, **typed)
    assert web.task().state == state and typed.get("reason", "2026-03-24") in text_of(page)
    assert web.submit(page, "/undo").status_code == 200
    assert web.task().state in ("open", "proposed") and not repo.git("status", "--porcelain")


def test_all_the_fixes_of_one_commit_are_approved_at_once(web, repo):
    commit = repo.git("rev-parse", "HEAD")
    assert f"/r/local/fixes/{commit}" in web.client.get("/r/local").text
    web.submit(web.client.get(f"/r/local/fixes/{commit}"), commit)
    mended = NOTES.replace("billing.py", "invoices.py").replace("mail.py", "receipts.py")
    assert repo.read("CLAUDE.md") == mended


def test_a_fix_overtaken_by_a_proposal_is_left_out_and_reported(web, repo):
    commit = repo.git("rev-parse", "HEAD")
    page = web.client.get(f"/r/local/fixes/{commit}")
    web.propose()
    assert "1 of 2 were approved" in text_of(web.submit(page, commit))
    assert repo.read("CLAUDE.md") == NOTES.replace("mail.py", "receipts.py")


def test_on_a_server_an_approval_shows_its_branch(team, repo):
    team.propose(repository="shop")
    page = team.submit(open_task(team, repository="shop"), "/approve")
    branch = repo.git("ls-remote", "origin", "refs/heads/memvet/*").split("refs/heads/")[1]
    assert f"Pushed to {branch}" in text_of(page)


def test_a_failed_push_is_visible_everywhere(team, repo, tmp_path):
    hook = tmp_path / "shop.git/hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho 'closed; see https://me:hunter2@git.test/x' >&2\nexit 1\n")
    hook.chmod(0o755)
    team.propose(repository="shop")
    decided = team.submit(open_task(team, repository="shop"), "/approve")

    for page in (decided, open_task(team, repository="shop"), team.client.get("/r/shop")):
        assert "failed, and is tried again" in text_of(page) and "hunter2" not in page.text
    assert "1 failed push" in text_of(team.client.get("/"))
    metrics = team.caller(team.token("Scraper", "assistant")).get("/metrics").text
    assert 'memvet_failed_deliveries{repository="shop"} 1.0' in metrics

    commit = repo.git("rev-parse", "HEAD")
    at_once = team.submit(team.client.get(f"/r/shop/fixes/{commit}"), commit)
    assert text_of(at_once).count("failed, and is tried again") == 2


def test_an_approval_links_to_the_page_that_opens_its_pull_request(repo, tmp_path):
    drift(repo)
    publish(repo, tmp_path / "shop.git")
    with GitServer(tmp_path) as forge:
        config = write_server_settings(tmp_path, {"shop": forge.url("shop")})
        with open_web(config) as web:
            web.registry.repositories["shop"].forge = "github"
            web.audit()
            web.propose(repository="shop")
            page = web.submit(open_task(web, repository="shop"), "/approve")
    branch = repo.git("ls-remote", "origin", "refs/heads/memvet/*").split("refs/heads/")[1]
    links = [attributes["href"] for tag, attributes in Html(page.text).tags if tag == "a"]
    assert any(link.endswith(f"/shop/compare/main...{branch}?expand=1") for link in links)
    assert "Open the pull request" in text_of(page) and "hunter2" not in page.text
