import os
import socket
from contextlib import ExitStack

import pytest

from memvet.daemon.lifetime import Lifetime
from memvet.daemon.notify import Notifier
from memvet.daemon.pulse import STALLED_SECONDS, Pulse
from support.daemons import Daemon
from support.teams import team_of


@pytest.fixture
def manager(tmp_path_factory, monkeypatch):
    """Stands where systemd would: the socket that NOTIFY_SOCKET names."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(str(tmp_path_factory.mktemp("n") / "s"))
        channel.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", channel.getsockname())
        monkeypatch.setenv("WATCHDOG_USEC", "120000000")
        yield channel


def heard(channel):
    return channel.recv(4096).decode().split("\n")


def test_a_real_daemon_says_ready_alive_and_stopping(manager, repo):
    repo.commit({"a": "1"})
    with Daemon(repo.path) as daemon:
        assert heard(manager) == ["READY=1", f"STATUS=serving at {daemon.url}"]
        assert heard(manager)[0] == "WATCHDOG=1"
    while (message := heard(manager)[0]) == "WATCHDOG=1":
        pass
    assert message == "STOPPING=1"


def test_an_abstract_address_and_another_processs_watchdog(monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind("")
        monkeypatch.setenv("NOTIFY_SOCKET", "@" + channel.getsockname()[1:].decode())
        monkeypatch.setenv("WATCHDOG_USEC", "120000000")
        monkeypatch.setenv("WATCHDOG_PID", str(os.getppid()))
        Notifier().alive("one\nREADY=1")
        assert heard(channel) == ["STATUS=one READY=1"]
    assert "NOTIFY_SOCKET" not in os.environ


def test_the_watchdog_is_answered_only_while_jobs_move(manager, tmp_path):
    with team_of(tmp_path, {"shop": "nowhere"}) as team:
        seconds = 0
        pulse = team.registry.pulse = Pulse(lambda: seconds)
        lifetime = Lifetime(team.registry, ExitStack())
        with pulse.job("audit of shop"):
            seconds += STALLED_SECONDS + 1
            lifetime.answer_watchdog("serving")
            assert heard(manager) == ["STATUS=stalled: audit of shop"]
            assert not team.registry.healthy()
            pulse.beat()
            lifetime.answer_watchdog("serving")
            assert heard(manager) == ["WATCHDOG=1", "STATUS=serving"]


def test_a_remote_that_fails_is_no_stall_and_workers_that_ended_are_one(manager, tmp_path):
    with team_of(tmp_path, {"shop": "nowhere"}) as team:
        team.look()
        with ExitStack() as parts:
            lifetime = Lifetime(team.registry, parts)
            lifetime.start_workers()
            lifetime.answer_watchdog("serving")
            assert heard(manager)[0] == "WATCHDOG=1"
        lifetime.answer_watchdog("serving")
        assert heard(manager) == ["STATUS=stalled: workers"]
