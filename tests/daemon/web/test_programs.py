import pytest
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient

from support.web import ORIGIN


def test_metrics_parse_and_match_the_queue(web):
    web.propose()
    text = web.caller(web.token("Scraper", "assistant")).get("/metrics").text
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["memvet_memories", "local"] == 3
    assert samples["memvet_findings", "contradiction", "local"] == 2
    assert samples["memvet_tasks", "local", "open"] == 1
    assert samples["memvet_tasks", "local", "proposed"] == 1
    assert samples["memvet_audit_timestamp_seconds", "local"] == web.now.timestamp()


def test_a_token_asks_for_an_audit_of_its_own_repository(team):
    caller = team.caller(team.token("Pipeline", "assistant", ["shop"]))
    assert caller.post("/api/repositories/shop/audit").status_code == 202
    assert caller.post("/api/repositories/vault/audit").status_code == 404
    assert [each.waiting() for each in team.registry.repositories.values()] == [True, False]


@pytest.fixture
def call(team):
    with TestClient(team.app, ORIGIN) as client:

        def call(token, tool, url="/mcp", **arguments):
            message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
            message["params"] = {"name": tool, "arguments": arguments}
            headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
            return client.post(url, json=message, headers=headers).json()["result"]

        yield call


def test_mcp_reaches_only_the_tokens_repositories(team, call):
    narrow = team.token("Narrow", "assistant", ["shop"])
    assert "Billing" in str(call(narrow, "list_refresh_tasks"))
    for result in (
        call(narrow, "list_refresh_tasks", repository="vault"),
        call(narrow, "list_refresh_tasks", "/mcp?repository=vault"),
        call(narrow, "claim_refresh_task", task_id=team.task("Payroll", "vault").id),
    ):
        assert result["isError"] and "Payroll" not in str(result)


def test_with_several_repositories_mcp_is_told_which(team, call):
    wide = team.token("Wide", "assistant")
    assert "shop, vault" in call(wide, "list_refresh_tasks")["content"][0]["text"]
    assert "Payroll" in str(call(wide, "list_refresh_tasks", repository="vault"))
    call(wide, "claim_refresh_task", "/mcp?repository=vault")
    assert team.task("Payroll", "vault").holder == "Wide"
