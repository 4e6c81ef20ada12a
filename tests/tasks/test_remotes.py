import pytest

from memvet.tasks.remotes import Remote, redact

GITHUB = "https://github.com/acme/shop/compare/release/2...memvet/task-1?expand=1"
GITLAB = (
    "https://gitlab.example.invalid/acme/web/shop/-/merge_requests/new"
    "?merge_request%5Bsource_branch%5D=memvet%2Ftask-1&merge_request%5Btarget_branch%5D=release%2F2"
)


@pytest.mark.parametrize(
    ("url", "forge", "link"),
    [
        ("https://me:hunter2@github.com/acme/shop.git", None, GITHUB),
        ("git@github.com:acme/shop.git", None, GITHUB),
        ("ssh://git@github.com:22/acme/shop/", None, GITHUB),
        ("git@gitlab.example.invalid:acme/web/shop.git", None, GITLAB),
        ("git@code.example.invalid:acme/web/shop", "gitlab", GITLAB.replace("gitlab.", "code.")),
        ("git@code.example.invalid:acme/shop.git", None, None),
        ("/srv/github/shop.git", "github", None),
    ],
)
def test_the_link_that_opens_a_pull_request(url, forge, link):
    assert Remote.parse(url).pull_request_link("memvet/task-1", "release/2", forge) == link


def test_a_login_is_kept_apart_from_the_address():
    remote = Remote.parse("https://me:p%40ss@word@git.example.invalid:8443/shop.git")
    assert remote.address == "https://git.example.invalid:8443/shop.git"
    assert remote.login == ("me", "p@ss@word")
    assert "word" not in repr(remote)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no 'https://me:a@b/c@host/x': 403", "no 'https://host/x': 403"),
        ("redis://:pw@host and https://t0ken@other", "redis://host and https://other"),
        ("postgresql://host/db?password=pw&a=1", "postgresql://host/db?password=***&a=1"),
        ("git@host:shop.git", "git@host:shop.git"),
    ],
)
def test_redaction(text, expected):
    assert redact(text) == expected
