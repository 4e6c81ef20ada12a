from datetime import UTC, datetime

from memvet.daemon.web.tokens import Access, authenticate, start_session
from memvet.tasks.store import Store, sqlite_url
from support.daemons import write_server_settings


def test_a_token_is_shown_once_stored_hashed_listed_and_revoked(repo):
    repo.commit()
    secret = repo.memvet("token", "create", "laptop").stdout.strip()
    state = repo.path / ".git/memvet"
    assert not any(
        secret.encode() in file.read_bytes()
        for file in state.glob("queue.sqlite3*")
        if file.is_file()
    )
    assert repo.memvet("token", "create", "laptop").returncode == 1

    with Store(sqlite_url(state / "queue.sqlite3")) as store:
        now = datetime.now(UTC)
        assert authenticate(store, "token", secret, now) == Access("laptop", "assistant", None)
        assert "only a reviewer's" in repo.memvet("token", "link", "laptop").stderr
        assert "no daemon is running" in repo.memvet("token", "link").stderr
        assert repo.memvet("token", "revoke", "laptop").returncode == 0
        assert authenticate(store, "token", secret, now) is None
    listed = repo.memvet("token", "list").stdout
    assert "laptop" in listed and "revoked" in listed and secret not in listed


def test_on_a_server_a_token_names_its_repositories(repo, tmp_path):
    remotes = {"shop": tmp_path / "a", "vault": tmp_path / "b"}
    config = write_server_settings(tmp_path, remotes, public_url="https://memvet.test")
    create = ("token", "create", "lead", "--role", "reviewer", "--config", config)
    for unclear in ((), ("--repository", "shopp")):
        refused = repo.memvet(*create, *unclear)
        assert refused.returncode == 2 and "there are shop, vault" in refused.stderr
    assert repo.json(*create, "--repository", "shop")["repositories"] == ["shop"]

    url, _, code = repo.json("token", "link", "lead", "--config", config)["link"].partition(
        "?code="
    )
    assert url == "https://memvet.test/sign-in"
    with Store(sqlite_url(tmp_path / "state/queue.sqlite3")) as store:
        now = datetime.now(UTC)
        access = authenticate(store, "session", start_session(store, code, now), now)
    assert access == Access("lead", "reviewer", ["shop"])
