from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from memvet.daemon.webhook import Webhook
from memvet.tasks.leases import claim
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose
from support.assistants import AGENTS, AUTH, RENAMED, UPLOADS, with_stale_memories
from support.servers import WebhookServer
from support.teams import NOW, team_of

CRITICAL = "<!-- memvet: severity=critical -->\n"


@pytest.fixture
def chat():
    with WebhookServer() as server:
        yield server


@pytest.fixture
def team(repo, tmp_path):
    with team_of(tmp_path, {"shop": repo.path}) as team:
        yield team


def webhook(team, chat):
    return Webhook(chat.url, team.store, ["shop"], "https://memvet.example.invalid")


def break_a_memory(team, repo, heading):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS.replace("## Uploads\n", heading)})
    repo.commit(RENAMED)
    team.look()


def test_a_critical_contradiction_is_told_once_across_audits_and_restarts(team, repo, chat):
    break_a_memory(team, repo, f"## Uploads\n{CRITICAL}")
    for hook in (first := webhook(team, chat), first, webhook(team, chat)):
        hook.tick(NOW)
        repo.commit()
        team.look()
    (text,) = chat.texts
    assert "<https://memvet.example.invalid/r/shop/tasks/1|#1>" in text
    assert "critical contradiction" in text and "refresh_token" in text


def test_a_lesser_contradiction_is_not_told_and_its_proposal_is(team, repo, chat):
    break_a_memory(team, repo, "## Uploads\n")
    hook = webhook(team, chat)
    hook.tick(NOW)
    assert chat.texts == []
    with team.open() as queue:
        lease = claim(queue, by="assistant", now=NOW)
        change = Change("edit", UPLOADS.replace("refresh_token", "renew_session"))
        propose(queue, lease.task.id, lease.token, change, "renamed", now=NOW)
    hook.tick(NOW)
    hook.tick(NOW)
    (text,) = chat.texts
    assert "a proposal waits" in text


@pytest.mark.parametrize("status", [500, 302])
def test_a_failed_post_is_logged_without_the_address_and_sent_later(team, repo, chat, status):
    break_a_memory(team, repo, f"## Uploads\n{CRITICAL}")
    hook, chat.status = webhook(team, chat), status
    with capture_logs() as events:
        hook.tick(NOW)
    assert [event["error"] for event in events] == [f"the webhook answered {status}"]
    chat.status = 200
    hook.tick(NOW + timedelta(seconds=5))
    assert chat.texts == []
    hook.tick(NOW + timedelta(minutes=1))
    assert len(chat.texts) == 1


def test_a_memorys_text_cannot_mention_a_channel(team, repo, chat):
    break_a_memory(team, repo, f"## `<!channel>` uploads\n{CRITICAL}")
    webhook(team, chat).tick(NOW)
    assert "&lt;!channel&gt;" in chat.texts[0]


def test_a_flood_is_one_short_message(team, repo, chat):
    with_stale_memories(repo, 13)
    repo.commit({"AGENTS.md": f"# All\n{CRITICAL}\n{repo.read('AGENTS.md')}"})
    team.look()
    webhook(team, chat).tick(NOW)
    (text,) = chat.texts
    assert text.count("•") == 10 and text.endswith("and 3 more")
