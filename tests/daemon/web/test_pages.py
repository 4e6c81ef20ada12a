from datetime import timedelta

import pytest

from memvet.tasks.health import record_failure
from support.daemons import write_server_settings
from support.web import Html, drift, open_web, text_of

HOSTILE = """<img src=x onerror=alert(1)>"'></textarea><script>alert(2)</script>{{ 7*7 }}"""


def crawl(web):
    """Every page that links lead to."""
    pages, waiting = {}, ["/"]
    while waiting:
        url = waiting.pop()
        pages[url] = web.client.get(url)
        links = {a["href"] for tag, a in Html(pages[url].text).tags if tag == "a"}
        waiting += [to for to in links if to[0] == "/" and to not in (*pages, *waiting)]
    assert {url for url, page in pages.items() if page.status_code != 200} == set()
    return pages


def test_markup_in_memories_commits_and_reasons_stays_text(repo, monkeypatch):
    notes = f"# Billing {HOSTILE}\n\nSee `src/billing.py`. {HOSTILE} [a](javascript:alert(3))\n"
    repo.commit({"<img src=y>/AGENTS.md": "# Odd folder\n\nText.\n"})
    drift(repo, notes)
    repo.git("commit", "-q", "--amend", "-m", HOSTILE)
    monkeypatch.chdir(repo.path)
    with open_web() as web:
        web.audit()
        web.propose(notes.replace("billing.py", "invoices.py"), reason=HOSTILE)
        pages = list(crawl(web).values())
        for path in ("tasks", "memories", "context", "memory"):
            query = {"q": HOSTILE, "id": HOSTILE, "path": "src"}
            pages.append(web.client.get(f"/r/local/{path}", params=query))

    assert sum(HOSTILE in text_of(page) for page in pages) > 5
    for page in pages:
        tags = Html(page.text).tags
        assert [tag for tag, _ in tags if tag in ("script", "img")] == ["script"]
        assert not any("onerror" in a or "javascript:" in a.get("href", "") for _, a in tags)


def test_odd_file_names_and_bytes_break_no_page(repo, monkeypatch):
    repo.commit(
        {
            "a b#?%&/AGENTS.md": "# 日本語 / ?\n\nText.\n",
            "caf\udce9/AGENTS.md": b"# Caf\xe9\n\n\x1b[2J `../src/mail.py`\n",
        }
    )
    drift(repo)
    monkeypatch.chdir(repo.path)
    with open_web() as web:
        web.audit()
        pages = crawl(web).values()
        assert web.client.get("/r/local/tasks?q=%00%ff&path=%00").status_code == 200
        assert web.client.get("/r/local/context?path=/src&q=%00").status_code == 200
    for path in ("/%00", "../.."):
        assert web.client.get(f"/r/local/context?path={path}").status_code == 400
    assert any("U+001B" in text_of(page) for page in pages)


def test_health_counts_what_is_false_and_charts_each_day(web, repo):
    repo.commit({"CLAUDE.md": repo.read("CLAUDE.md").replace("mail.py", "receipts.py")})
    web.now += timedelta(days=2)
    web.audit()
    page = web.client.get("/r/local")
    assert "1False now" in text_of(page) and "0 of 3 overdue" in text_of(page)
    assert "From 2026-03-10 to 2026-03-12" in page.text and "false went from 2 to 1" in page.text


def test_an_empty_repository_says_what_to_do(repo, monkeypatch):
    repo.commit({"a.py": ""})
    monkeypatch.chdir(repo.path)
    with open_web() as web:
        assert "No audit has finished yet" in text_of(crawl(web)["/"])
        web.audit()
        assert "memvet memory add" in text_of(crawl(web)["/"])


def test_the_queue_is_filtered_and_paged(repo, monkeypatch):
    drift(
        repo, "".join(f"# Note {n:02}\n\nStep {n} is in `src/billing.py`.\n\n" for n in range(52))
    )
    monkeypatch.chdir(repo.path)
    with open_web() as web:
        web.audit()

        def rows(query):
            tags = Html(web.client.get(f"/r/local/tasks?{query}").text).tags
            return sum("data-row" in attributes for _, attributes in tags)

        queries = ("", "page=2", "q=note+07", "kind=overdue", "state=proposed", "severity=high")
        assert list(map(rows, queries)) == [50, 2, 1, 0, 0, 0]


@pytest.mark.parametrize(
    "query", ["page=0", "page=x", "page=" + "9" * 5000, "state=lost", "kind=%00", "decided=-1"]
)
def test_a_bad_query_is_named(web, query):
    answer = web.client.get(f"/r/local/tasks?{query}")
    assert answer.status_code == 400 and f"{query.partition('=')[0]} must be" in text_of(answer)


def test_memories_are_searched_and_context_carries_corrections(web):
    found = text_of(web.client.get("/r/local/memories?q=receipts"))
    assert "Mail" in found and "Billing" not in found
    context = text_of(web.client.get("/r/local/context?path=src/invoices.py"))
    assert "Invoices are built in" in context and "corrected" in context


def test_credentials_in_a_remotes_address_reach_no_page(tmp_path):
    address = "https://deploy:hunter2@git.test/shop.git"
    config = write_server_settings(tmp_path, {"shop": address, "other": tmp_path / "none"})
    with open_web(config) as web:
        record_failure(web.store, "shop", f"cannot fetch {address}", now=web.now)
        paths = ("/", "/r/shop", "/r/shop/memories", "/r/shop/tasks")
        pages = [web.client.get(path).text for path in paths]
    assert all("https://git.test/shop.git" in page for page in pages[:3])
    assert not any("hunter2" in page or "deploy" in page for page in pages)
