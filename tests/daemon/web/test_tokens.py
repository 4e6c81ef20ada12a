from concurrent.futures import ThreadPoolExecutor

import pytest

from memvet.codebase.errors import MemvetError, Refused
from memvet.daemon.web import tokens
from memvet.daemon.web.tokens import Access
from memvet.tasks.store import Store, sqlite_url
from support.postgres import postgres_server, postgres_url  # noqa: F401
from support.web import NOW

LEAD = Access("Lead", "reviewer", ["shop"])


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    local = request.param == "sqlite"
    with Store(
        sqlite_url(tmp_path / "q") if local else request.getfixturevalue("postgres_url")
    ) as s:
        yield s


def test_a_link_raced_for_starts_one_session(store):
    code = tokens.create_link(store, LEAD, NOW)
    with ThreadPoolExecutor(6) as pool:
        attempts = [pool.submit(tokens.start_session, store, code, NOW) for _ in range(6)]
    assert sum(isinstance(attempt.exception(), Refused) for attempt in attempts) == 5
    assert [token.kind for token in tokens.list_tokens(store, NOW)] == ["session"]


def test_a_name_used_again_revives_nothing_of_the_revoked_token(store):
    old = tokens.create_token(store, LEAD, NOW)
    session = tokens.start_session(store, old, NOW)
    assert tokens.authenticate(store, "session", session, NOW) == LEAD
    assert [token.last_used_at for token in tokens.list_tokens(store, NOW)] == [NOW]
    with pytest.raises(Refused, match="already called"):
        tokens.create_token(store, LEAD, NOW)

    tokens.revoke_token(store, "Lead", NOW)
    new = tokens.create_token(store, LEAD._replace(repositories=None), NOW)
    assert tokens.authenticate(store, "token", new, NOW).sees("vault")
    assert tokens.authenticate(store, "token", old, NOW) is None
    assert tokens.authenticate(store, "session", session, NOW) is None


def test_a_name_cannot_forge_a_commits_author_or_a_log_line(store):
    for name in ("", "a\nb", "a <b>", "\x1b[2J", "a" * 101):
        with pytest.raises(MemvetError, match="a token's name is"):
            tokens.create_token(store, LEAD._replace(name=name), NOW)
