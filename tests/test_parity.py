"""One commit gives the same findings by every route."""

from datetime import date

from memvet.checks.dismissals import plan_dismissals
from support.assistants import over_stdio
from support.checking import findings
from support.daemons import Daemon
from support.gates import CODE, NOTES, clone, moved, run, start

MORE = """
Call `invoice()` once. Totals are rounded in `src/biling.py`.

# Silenced

It started in `src/main.py`. <!-- memvet: ignore dead-path: only on old branches -->

Sample rows are in `src/seeds.py`.
"""
KEYS = ("id", "rule", "level", "file", "line", "subject", "message", "replacement", "commit")


def essence(listed):
    return sorted(tuple(finding[key] for key in KEYS) for finding in listed)


def test_the_cli_mcp_and_the_daemon_give_the_same_findings(repo, tmp_path):
    start(repo, {"CLAUDE.md": NOTES + MORE, "src/seeds.py": "SEEDS = []\n"})
    repo.commit({"src/seeds.py": None, "src/main.py": None})
    seeds = [finding for finding in findings(repo) if finding.subject == "src/seeds.py"]
    repo.commit(plan_dismissals(seeds, "a build makes it", "Test", date(2026, 3, 9)))
    renamed = CODE["src/billing.py"].replace("invoice", "bill")
    tip = repo.commit(moved("src/auth.py", "src/login.py") | {"src/billing.py": renamed})

    # A clone each, so that no route is answered from another's cache.
    by_cli = repo.json("check")["findings"]
    with over_stdio(clone(repo, tmp_path / "mcp")) as assistant:
        by_mcp = assistant.call("check_memories")["findings"]
    served = clone(repo, tmp_path / "daemon")
    with Daemon(served.path) as daemon:
        daemon.audited(tip)
    tasks = run(served, "tasks", "--format", "json").json["tasks"]
    briefs = [run(served, "tasks", task["id"], "--format", "json").json for task in tasks]
    by_daemon = [finding for brief in briefs for finding in brief["findings"]]

    assert [finding["subject"] for finding in by_cli] == ["src/auth.py", "invoice", "src/biling.py"]
    assert essence(by_cli) == essence(by_mcp) == essence(by_daemon)
