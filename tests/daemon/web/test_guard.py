import base64
import hashlib
import re
from datetime import timedelta

import pytest
from starlette.testclient import TestClient

from memvet.daemon.web.tokens import create_link_for, revoke_token
from memvet.daemon.web.visit import MAX_REQUEST_BYTES
from memvet.tasks.listing import list_events
from support.web import NOTES, ORIGIN, text_of

OPEN = {"/healthz", "/sign-in"}
FOR_ASSISTANTS = {"/mcp", "/metrics", "/api/repositories/{repository}/audit"}


def walk(web, client, skipping, repository="local", title="Billing"):
    """Call every route of the app's own table, with a form that a reviewer could send."""
    task = web.task(title, repository)
    form = {"proposal": task.proposal, "proposals": task.proposal, "version": task.version}
    form |= {"id": task.memory, "text": "# New\n\nText.\n", "reason": "no", "until": "2027-01-01"}
    answers = {}
    for route in web.app.routes:
        path = route.path.format(repository=repository, task=task.id, commit="0")
        for method in route.methods or ("GET", "POST", "DELETE"):
            if route.path not in skipping:
                answers[method, route.path] = client.request(method, path, params=form, data=form)
    assert ("POST", "/r/{repository}/tasks/{task}/approve") in answers
    return answers


@pytest.fixture
def nothing_changes(web, repo):
    web.propose()
    before = list_events(web.store).total
    yield
    assert list_events(web.store).total == before
    assert repo.read("CLAUDE.md") == NOTES and not repo.git("status", "--porcelain")


def statuses(answers):
    assert not any("Invoices" in answer.text for answer in answers.values())
    return {answer.status_code for answer in answers.values()}


@pytest.mark.usefixtures("nothing_changes")
class TestEveryRoute:
    def test_without_a_token(self, web):
        assert statuses(walk(web, web.caller(), OPEN)) == {401}
        assert [web.caller().get(path).status_code for path in OPEN] == [200, 200]
        assert web.caller().get("/not-a-route").status_code == 401

    @pytest.mark.parametrize("role", ["assistant", "reviewer"])
    def test_with_a_revoked_token(self, web, role):
        caller = web.caller(web.token("Old", role))
        assert caller.get("/metrics").status_code == 200
        revoke_token(web.store, "Old", web.now)
        assert statuses(walk(web, caller, OPEN)) == {401}

    def test_with_the_session_of_a_revoked_token(self, web):
        revoke_token(web.store, "Reviewer", web.now)
        assert statuses(walk(web, web.client, OPEN)) == {401}

    def test_with_an_assistants_token(self, web):
        token = web.token("Bot", "assistant")
        assert statuses(walk(web, web.caller(token), OPEN | FOR_ASSISTANTS)) == {403}

        refused = web.caller().post("/sign-in", data={"token": token})
        assert refused.status_code == 401 and not refused.cookies
        as_cookie = web.caller()
        as_cookie.headers.update({"Origin": ORIGIN, "Cookie": f"memvet-7457={token}"})
        assert statuses(walk(web, as_cookie, OPEN)) == {401}

    def test_no_get_changes_anything(self, web):
        task = web.task()
        for route in web.app.routes:
            path = route.path.format(repository="local", task=task.id, commit="0")
            answer = web.client.get(path, params={"id": task.memory, "proposal": task.proposal})
            assert answer.status_code in (200, 401, 405), path

    @pytest.mark.parametrize("origin", ["https://other.test", "null", "http://127.0.0.1:3000"])
    def test_from_another_origin(self, web, origin):
        web.client.headers["Origin"] = origin
        assert statuses(walk(web, web.client, ())) == {403}

    def test_under_another_host_name(self, web):
        web.client.headers.update({"Host": "other.test:7457", "Origin": "http://other.test:7457"})
        assert statuses(walk(web, web.client, ())) == {421}

    def test_a_cookie_alone_changes_nothing(self, web):
        del web.client.headers["Origin"]
        answers = walk(web, web.client, ())
        assert statuses({key: a for key, a in answers.items() if key[0] == "POST"}) == {403}

    def test_an_oversized_request_is_refused(self, web):
        answer = web.client.post("/sign-in", data={"token": "x" * MAX_REQUEST_BYTES})
        assert answer.status_code == 413


def test_a_token_is_confined_to_its_repositories(team):
    token = team.token("Narrow", "reviewer", ["shop"])
    browser, caller = team.browser(token), team.caller(token)
    elsewhere = {route.path for route in team.app.routes if "{repository}" not in route.path}
    assert statuses(walk(team, caller, elsewhere, "vault", "Payroll")) == {404}

    theirs = team.task("Payroll", "vault")
    for answer in (
        browser.get(f"/r/shop/tasks/{theirs.id}"),
        browser.get(f"/r/shop?decided={theirs.id}"),
        browser.post(f"/r/shop/tasks/{theirs.id}/approve", data={"proposal": theirs.proposal}),
        browser.post("/r/shop/fixes/0", data={"proposals": theirs.proposal}),
        browser.post(
            f"/r/shop/tasks/{team.task('Mail', 'shop').id}/approve",
            data={"proposal": theirs.proposal},
        ),
    ):
        assert answer.status_code in (404, 409) and "Payroll" not in answer.text
    assert team.task("Payroll", "vault").state == "open"
    for path in ("/", "/r/shop/tasks", "/r/shop/log"):
        assert "vault" not in browser.get(path).text and "ayroll" not in browser.get(path).text
    assert "shop" in caller.get("/metrics").text and "vault" not in caller.get("/metrics").text
    assert "vault" in text_of(team.client.get("/"))


def test_the_policy_allows_only_the_pages_own_style_and_script(web):
    for answer in (web.client.get("/r/local"), web.caller().get("/"), web.client.get("/r/none")):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        for tag in ("style", "script"):
            (source,) = re.findall(f"<{tag}>(.*?)</{tag}>", answer.text, re.DOTALL)
            digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
            assert f"{tag}-src 'sha256-{digest}';" in policy


@pytest.mark.parametrize("host", ["memvet.test", "127.0.0.1:7457"])
def test_behind_a_tls_proxy_that_keeps_or_rewrites_the_host(team, host):
    headers = {"Host": host, "Origin": "https://memvet.test"}
    proxy = TestClient(team.app, ORIGIN, headers=headers, follow_redirects=False)
    answer = proxy.post("/sign-in", data={"token": team.token("Far", "reviewer")})
    cookie = answer.headers["set-cookie"]
    assert "Secure" in cookie and "HttpOnly" in cookie and answer.headers["location"] == "/"

    proxy.headers["Cookie"] = cookie.partition(";")[0]
    assert proxy.post("/r/shop/audit").headers["location"].startswith("/r/shop")
    assert proxy.post("/r/shop/audit", headers={"Origin": "http://memvet.test"}).status_code == 403


def test_a_link_signs_in_once_and_looking_does_not_spend_it(web):
    code = create_link_for(web.store, "Reviewer", web.now)
    assert web.caller().get("/sign-in", params={"code": code}).status_code == 200
    assert web.caller(code).get("/r/local").status_code == 401
    assert web.browser(code).get("/r/local").status_code == 200
    assert "used already" in text_of(web.caller().post("/sign-in", data={"token": code}))


def test_links_and_sessions_expire(web):
    code = create_link_for(web.store, "Reviewer", web.now)
    web.now += timedelta(minutes=16)
    assert web.caller().post("/sign-in", data={"token": code}).status_code == 401
    assert web.client.get("/r/local").status_code == 200
    web.now += timedelta(days=30)
    assert web.client.get("/r/local").status_code == 401


def test_signing_out_ends_the_session_and_not_only_the_cookie(web):
    kept = dict(web.client.cookies)
    web.client.post("/sign-out")
    web.client.cookies.update(kept)
    assert web.client.get("/r/local").status_code == 401


@pytest.mark.parametrize(
    ("back", "goes_to"),
    [("/r/local/tasks?q=a", "/r/local/tasks?q=a")]
    + [(away, "/") for away in ("//a.test", "/\\a.test", "https://a.test", "/\t/a.test")],
)
def test_signing_in_returns_to_a_page_of_this_site_only(web, back, goes_to):
    form = {"token": web.token("Other", "reviewer"), "back": back}
    assert web.caller().post("/sign-in", data=form).headers["location"] == goes_to
