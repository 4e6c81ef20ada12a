from concurrent.futures import ThreadPoolExecutor

import pytest

from support.memories import by_id, doctrine_item, stored

CONTRACT = {"id", "title", "version", "freshness", "overdue", "expired", "verified"}


@pytest.fixture(params=["memvet", "doctrine"])
def shop(repo, request):
    repo.commit({"src/a.py": "A = 1\n"} | (doctrine_item() if request.param == "doctrine" else {}))
    return repo


def titles(repo, *args):
    memories = repo.json("memory", *args)["memories"]
    assert all(memory.keys() >= CONTRACT for memory in memories)
    return [memory["title"] for memory in memories]


def test_a_memorys_whole_life(shop):
    options = ("--title", "Oven heat", "--path", "a.py", "--glob", "/web/*", "-C", "src")
    added = shop.json("memory", "add", *options, stdin="Preheat first.\n")
    assert added.keys() >= CONTRACT
    assert (added["scope"]["paths"], added["scope"]["globs"]) == (["src/a.py"], ["web/*"])
    second = shop.memvet("memory", "add", "--title", "Oven heat limits", "--body", "At most 250.")
    assert added["id"] in second.stderr
    assert shop.memvet("memory", "link", "Oven heat limits", added["key"]).returncode == 0
    assert titles(shop, "search", "--query", "250", "--expand") == ["Oven heat limits", "Oven heat"]
    assert shop.json("memory", "verify", added["id"])["verified"]
    assert titles(shop, "list", "--verified") == ["Oven heat"]
    assert "Preheat first." in shop.memvet("memory", "retrieve", "--path", "src/a.py").stdout

    assert not shop.json("memory", "edit", added["id"], stdin="Preheat well.")["verified"]
    stale = ("edit", added["id"], "--body", "Late.", "--expect-version", added["version"])
    refused = shop.memvet("memory", *stale)
    assert refused.returncode == 1 and "Preheat well." in refused.stdout
    assert len(shop.json("memory", "history", added["id"])["versions"]) == 2

    assert shop.json("memory", "delete", added["id"])["status"] == "archived"
    assert titles(shop, "retrieve", "--query", "preheat") == []
    assert shop.json("memory", "restore", added["id"])["status"] == "active"
    assert shop.memvet("memory", "purge", added["id"], stdin="y\n").returncode == 1
    assert shop.memvet("memory", "purge", added["id"], "--yes").returncode == 0
    assert shop.memvet("memory", "show", added["id"]).returncode == 2


def test_writers_racing_on_one_memory_lose_nothing(shop):
    name = shop.json("memory", "add", "--title", "Log", "--body", "start")["id"]

    def append(line):
        current = shop.json("memory", "show", name)
        while line not in current["body"].split():
            save = ("--body", current["body"] + line, "--expect-version", current["version"])
            current = shop.json("memory", "edit", name, *save)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(append, ["a", "b", "c"]))
    assert sorted(by_id(shop)[name].body.split()) == ["a", "b", "c", "start"]


def test_list_filters_and_pages(repo):
    repo.commit(stored("a", type="thread") | stored("b") | stored("c", status="archived"))
    assert titles(repo, "list", "--all", "--limit", "2", "--page", "2") == ["c"]
    assert titles(repo, "list", "--expired", "--as-of", "2026-06-16") == ["a"]
    assert titles(repo, "list", "--type", "Fact") == ["b"]


def test_a_memory_cannot_steer_the_terminal(repo):
    repo.commit(stored("a", "\x1b[2J text", title='"\\e[31m red"'))
    for command in (["list"], ["show", "a"], ["retrieve"], ["history", "a", "--diff"]):
        output = repo.memvet("memory", *command).stdout
        assert "red" in output and "\x1b" not in output
