from queue import SimpleQueue

import pytest
import redis

from memvet.daemon import broker
from memvet.daemon.broker import Messages
from support.servers import Redis


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(broker, "RESEND_SECONDS", 0)
    with Redis(tmp_path) as server:
        yield server


def test_messages_do_not_pile_up_while_no_worker_runs(server):
    messages = Messages(server.url)
    for _ in range(5):
        messages.resend({"shop", "billing"})
    with redis.Redis.from_url(server.url) as client:
        assert client.llen("memvet:audits") == 2


def test_a_message_is_sent_again_after_redis_forgot_it(server):
    messages, arrivals = Messages(server.url), SimpleQueue()
    messages.send("shop")
    server.kill()
    server.start()
    messages.resend({"shop"})
    with Messages(server.url).consumed(arrivals.put, threads=1):
        assert arrivals.get(timeout=60) == "shop"


def test_a_redis_that_is_down_is_noted_without_its_password(server):
    server.kill()
    (messages := Messages(server.url)).send("shop")
    assert "cannot reach Redis" in messages.trouble and "hunter2" not in messages.trouble
