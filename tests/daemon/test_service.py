"""`memvet daemon` in a checkout, as a real process."""

import json
import shlex
import signal
import socket
import sqlite3
import sys
from contextlib import closing
from urllib.request import urlopen

import pytest

from support.assistants import AGENTS, AUTH, RENAMED, UPLOADS, with_stale_memory
from support.daemons import Daemon


def states(repo):
    return [task["state"] for task in repo.json("tasks", "--all")["tasks"]]


def test_it_audits_at_start_and_after_a_commit_and_stops_cleanly(repo):
    first = repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    with Daemon(repo.path / "src") as daemon:
        assert daemon.ready["branch"] == "main"
        assert daemon.ready["sign_in"].startswith(daemon.url)
        assert daemon.audited(first)["opened"] == 0
        assert daemon.audited(repo.commit(RENAMED))["opened"] == 1
        with urlopen(f"{daemon.url}/healthz") as answer:
            assert answer.status == 200
        assert daemon.stop() == 0
    assert {event["level"] for event in daemon.events} == {"info"}
    assert daemon.events[-1]["event"] == "stopped"
    assert states(repo) == ["open"]


def test_a_second_daemon_is_refused_until_the_first_is_gone_even_by_a_kill(repo):
    tip = repo.commit({"a": "1"})
    repo.git("branch", "release")
    with Daemon(repo.path) as first:
        second = repo.memvet("daemon")
        assert second.returncode == 2
        assert f"process {first.process.pid}, at {first.url}" in second.stderr
        first.stop(signal.SIGKILL)
    with Daemon(repo.path, "--branch", "release") as third:
        assert third.audited(tip)["branch"] == third.ready["branch"] == "release"


def test_sigterm_in_mid_audit_is_a_clean_stop_and_the_next_start_makes_up_for_it(repo):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    with Daemon(repo.path) as daemon:
        daemon.wait_for("audit_started")
        daemon.wait_for("audited")
        # While the test holds the cache, the audit cannot get past indexing the new commit.
        cache = sqlite3.connect(repo.path / ".git/memvet/cache/cache.sqlite3")
        with closing(cache):
            cache.execute("BEGIN IMMEDIATE")
            tip = repo.commit(RENAMED)
            daemon.wait_for("audit_started")
            daemon.process.send_signal(signal.SIGTERM)
            daemon.wait_for("stopping")
        assert daemon.stop() == 0
    assert {event["level"] for event in daemon.events} == {"info"}
    assert states(repo) == ([] if daemon.named("audit_interrupted") else ["open"])
    with Daemon(repo.path) as restarted:
        restarted.audited(tip)
    assert states(repo) == ["open"]


def test_it_runs_an_agent_on_a_schedule_which_only_proposes(repo, tmp_path):
    with_stale_memory(repo)
    text = UPLOADS.replace("refresh_token", "renew_session")
    answer = json.dumps({"action": "edit", "text": text, "reason": "renamed"})
    agent = shlex.join([sys.executable, "-c", f"print({answer!r})"])
    with Daemon(repo.path, "--agent", agent, "--agent-schedule", "1s") as daemon:
        assert daemon.wait_for("agent_worked")["result"] == "proposed"
    assert (states(repo), repo.read("AGENTS.md")) == (["proposed"], AGENTS)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["daemon", "--branch", "trunk"], "'trunk' does not exist"),
        (["daemon", "--agent", "no-such-assistant"], "not a program on PATH"),
        (["daemon", "--agent", "true", "--agent-schedule", "often"], "not a schedule"),
        (["daemon", "--config", "absent.toml"], "cannot read absent.toml"),
        (["worker"], "needs --config"),
    ],
)
def test_wrong_usage_exits_2_with_its_cause(repo, args, cause):
    repo.commit({"a": "1"})
    done = repo.memvet(*args)
    assert done.returncode == 2 and cause in done.stderr


def test_a_port_that_is_taken_is_named(repo):
    repo.commit({"a": "1"})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = repo.memvet("daemon", "--port", port := taken.getsockname()[1])
    assert done.returncode == 2 and f"port {port}: Address already in use" in done.stderr
