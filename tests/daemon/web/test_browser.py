"""The real daemon, a real MCP client and Chromium."""

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect, sync_playwright

from support.assistants import connected
from support.daemons import Daemon
from support.programs import need
from support.web import MENDED, NOTES, drift

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 120_000


@pytest.fixture
def page():
    chromium = need("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = [*OFFLINE, "--disable-gpu", "--disable-quic", "--no-first-run"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.set_default_timeout(PATIENCE_MS)
        # A breach of the content security policy is reported on the console.
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        yield page
        assert faults == []


def propose_over_http(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    http = httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False)
    with connected(streamable_http_client(f"{url}/mcp", http_client=http)) as assistant:
        claim = assistant.call("claim_refresh_task")
        assistant.call("propose_refresh", **assistant.answer(claim, text=MENDED))


def test_from_a_commit_through_a_proposal_and_approval_to_a_closed_task(page, repo):
    first = repo.commit({"CLAUDE.md": NOTES, "src/billing.py": "A = 1\n", "src/mail.py": ""})
    with Daemon(repo.path) as daemon:
        daemon.audited(first)
        repo.git("mv", "src/billing.py", "src/invoices.py")
        daemon.audited(repo.commit(message="Rename billing"))
        propose_over_http(daemon.url, repo.json("token", "create", "Assistant")["token"])

        page.goto(daemon.ready["sign_in"])
        page.get_by_role("link", name="Billing").first.click()
        expect(page.locator(".contradiction mark")).to_have_text("src/billing.py")
        expect(page.locator("ins").first).to_have_text("invoices")
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("status")).to_contain_text("commit it to finish")
        assert MENDED in repo.read("CLAUDE.md")

        daemon.audited(repo.commit(message="Refresh the notes"))
        page.goto(f"{daemon.url}/r/local/tasks?state=closed")
        expect(page.get_by_role("listitem").filter(has_text="Billing")).to_contain_text("done")
        assert repo.json("tasks")["tasks"] == []


def test_by_keyboard_in_the_dark_and_on_a_phone(page, repo):
    commit = drift(repo)
    with Daemon(repo.path) as daemon:
        daemon.audited(commit)
        page.goto(repo.json("token", "link")["link"])

        def press(keys, arrive_at):
            for key in keys.split():
                page.keyboard.press(key)
            expect(arrive_at).to_be_visible()
            page.wait_for_load_state()

        press("", page.get_by_role("heading", name="What is false now"))
        press("g q", page.get_by_role("heading", name="Queue"))
        press("j j k Enter", page.get_by_role("heading", name="Billing"))
        press("d", page.get_by_role("textbox", name="Reason"))
        page.keyboard.type("an example")
        press("Control+Enter", page.get_by_text("is dismissed"))
        press("u", page.get_by_text("is open again"))

        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.keyboard.press("t")
        page.reload()
        expect(page.locator("body")).not_to_have_css("background-color", light)

        page.set_viewport_size({"width": 360, "height": 740})
        paths = ("", "/tasks", "/tasks/1", "/tasks/1?edit=1", "/memories", "/context?path=src")
        for path in (*paths, "/memory?id=Billing", "/memory/edit?id=Billing", "/log"):
            page.goto(f"{daemon.url}/r/local{path}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
            fields = page.locator("input:not([type=hidden]), select, textarea")
            assert fields.evaluate_all("all => all.every((field) => field.labels.length)"), path
