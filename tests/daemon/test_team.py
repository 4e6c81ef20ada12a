"""A team server and its workers, as real processes."""

import re
import signal
import socket
from contextlib import ExitStack
from datetime import UTC, datetime

import httpx2
from mcp.client.streamable_http import streamable_http_client

from memvet.daemon import jobs
from memvet.daemon.web.tokens import Access, create_token
from memvet.tasks.listing import list_events
from support.assistants import AGENTS, AUTH, RENAMED, UPLOADS, connected, with_stale_memory
from support.daemons import Daemon, Service, publish, write_server_settings
from support.postgres import postgres_server, postgres_url  # noqa: F401
from support.repos import Repo
from support.servers import GitServer, Redis, WebhookServer
from support.teams import team_from


def token_for(team, role, repositories=None):
    return create_token(team.store, Access(role, role, repositories), datetime.now(UTC))


def propose_over_http(url, token):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120)
    with connected(streamable_http_client(f"{url}/mcp", http_client=http)) as assistant:
        claim = assistant.call("claim_refresh_task")
        text = UPLOADS.replace("refresh_token", "renew_session")
        assistant.call("propose_refresh", **assistant.answer(claim, text=text))
    return claim["task_id"]


def browser(url, token):
    client = httpx2.Client(
        base_url=url, headers={"Origin": url}, follow_redirects=True, timeout=120
    )
    client.post("/sign-in", data={"token": token}).raise_for_status()
    return client


def test_from_a_push_through_a_proposal_a_branch_and_a_squash_merge_to_a_closed_task(
    repo, tmp_path
):
    first = repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    remote = Repo(publish(repo, tmp_path / "shop.git"))
    with GitServer(tmp_path) as forge, WebhookServer() as chat, ExitStack() as stack:
        addresses = {"shop": forge.url("shop.git"), "locked": forge.url("shop.git", "hunter2-old")}
        config = write_server_settings(tmp_path, addresses, webhook=chat.url)
        config.write_text(config.read_text().replace('"shop"', '"shop"\nforge = "github"'))
        daemon = stack.enter_context(Daemon(tmp_path, "--config", config))
        team = stack.enter_context(team_from(config))
        daemon.audited(first)
        daemon.wait_for("audit_failed", repository="locked")

        repo.commit(RENAMED)
        repo.git("push", "-q", "origin", "main")
        daemon.wait_for("task_opened")
        task = propose_over_http(daemon.url, token_for(team, "assistant", ["shop"]))
        assert "a proposal waits" in chat.arrivals.get(timeout=120)
        assert remote.git("branch", "--list", "memvet/*") == ""

        page = browser(daemon.url, token_for(team, "reviewer"))
        stack.callback(page.close)
        shown = {"proposal": team.tasks()[0].proposal}
        approved = page.post(f"/r/shop/tasks/{task}/approve", data=shown).raise_for_status().text
        branch = re.search(r"/shop/compare/main\.\.\.(memvet/[\w-]+)\?expand=1", approved)[1]
        assert remote.git("show", "main:AGENTS.md") == AGENTS.strip()

        repo.git("pull", "-q", "--squash", "origin", branch)
        repo.commit(message="Refresh the notes")
        repo.git("push", "-q", "origin", "main", f":{branch}")
        assert daemon.wait_for("task_closed", task=task)["state"] == "done"
        assert repo.read("AGENTS.md") == AGENTS.replace("refresh_token", "renew_session")

        pages = [page.get(path).text for path in ("/", "/r/locked", "/r/shop", "/metrics")]
        assert "Authentication failed" in pages[1]
        assert daemon.stop() == 0
    stored = [file.read_bytes() for file in (tmp_path / "state").rglob("*") if file.is_file()]
    assert "hunter2" not in "".join([daemon.log, approved, *pages, *chat.texts])
    assert not any(b"hunter2" in content for content in stored)
    assert len(chat.texts) == 1


def test_a_token_asks_for_an_audit_now_of_its_own_repositories_only(repo, tmp_path):
    first = repo.commit({"a": "1"})
    addresses = {"shop": repo.path, "billing": repo.path}
    config = write_server_settings(tmp_path, addresses, schedule="0 0 29 2 *")
    with Daemon(tmp_path, "--config", config) as daemon, team_from(config) as team:
        daemon.wait_for("audited", repository="shop", commit=first)
        tip = repo.commit()
        bearer = {"Authorization": f"Bearer {token_for(team, 'assistant', ['shop'])}"}

        def ask(name, headers):
            url = f"{daemon.url}/api/repositories/{name}/audit"
            return httpx2.post(url, headers=headers, timeout=120).status_code

        assert [ask("shop", {}), ask("billing", bearer), ask("shop", bearer)] == [401, 404, 202]
        daemon.wait_for("audited", repository="shop", commit=tip)


def test_sigterm_ends_a_fetch_that_hangs(tmp_path):
    with GitServer(tmp_path) as forge:
        forge.answering.clear()
        config = write_server_settings(tmp_path, {"shop": forge.url("shop.git")})
        with Daemon(tmp_path, "--config", config) as daemon:
            assert forge.asked.wait(120)
            assert daemon.stop() == 0
    assert daemon.named("audit_interrupted") and not daemon.named("audit_failed")


def test_a_database_that_is_down_exits_so_that_systemd_tries_again(repo, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        database = f"postgresql://memvet:hunter2@127.0.0.1:{deaf.getsockname()[1]}/memvet"
        config = write_server_settings(tmp_path, {"shop": repo.path}, database=database)
        done = repo.memvet("daemon", "--config", config)
    assert done.returncode == 75
    assert "cannot use the queue" in done.stderr and "hunter2" not in done.stderr


def test_50_repositories_survive_a_killed_worker_and_a_restart_of_redis(
    repo,
    tmp_path,
    postgres_url,  # noqa: F811
):
    with_stale_memory(repo)
    names = [f"shop-{number}" for number in range(50)]
    with Redis(tmp_path) as redis, ExitStack() as stack:
        # The schedule never comes due, so each repository is asked for once.
        settings = {"database": postgres_url, "redis": redis.url, "schedule": "0 0 29 2 *"}
        config = write_server_settings(tmp_path, dict.fromkeys(names, repo.path), **settings)
        victim, survivor = (
            stack.enter_context(
                Service("worker", "--config", config, "--state", name, cwd=tmp_path)
            )
            for name in ("victim", "survivor")
        )
        daemon = stack.enter_context(Daemon(tmp_path, "--config", config))
        team = stack.enter_context(team_from(config))
        survivor.wait_for("audited")
        for _ in range(5):
            victim.wait_for("audit_started")
        victim.stop(signal.SIGKILL)
        redis.kill()
        assert len(jobs.waiting(team.store)) > 10
        redis.start()
        while jobs.waiting(team.store):
            survivor.wait_for("audited")

        assert sorted(task.repository for task in team.tasks()) == sorted(names)
        assert {task.state for task in team.tasks()} == {"open"}
        assert list_events(team.store).total == 50
        assert team.errors() == {}
        assert not daemon.named("audited")
        propose_over_http(daemon.url, token_for(team, "assistant", names[:1]))
        assert (survivor.stop(), daemon.stop()) == (0, 0)
    assert "hunter2" not in survivor.log + daemon.log
