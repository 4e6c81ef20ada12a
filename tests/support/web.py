"""The HTTP app on real repositories and a real queue, called in-process."""

from contextlib import contextmanager
from datetime import UTC, datetime
from html.parser import HTMLParser

from starlette.testclient import TestClient

from memvet.daemon.registry import open_registry
from memvet.daemon.settings import settings_for
from memvet.daemon.web.app import create_app
from memvet.daemon.web.tokens import Access, create_token
from memvet.tasks.auditing import run_audit
from memvet.tasks.leases import claim
from memvet.tasks.listing import Filter, list_tasks
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose
from memvet.tasks.states import STATES

ORIGIN = "http://127.0.0.1:7457"
NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)

NOTES = """\
# Billing

Invoices are built in `src/billing.py`.

# Mail

Receipts are sent from `src/mail.py`.

# Style

Prefer small functions.
"""
MENDED = "# Billing\n\nInvoices are built in `src/invoices.py`, one for each order.\n"


def drift(repo, notes=NOTES):
    """One commit moves two files that the notes name. Returns that commit."""
    code = {"billing": "def build():\n    return 1\n", "mail": "def send():\n    return 2\n"}
    repo.commit({"CLAUDE.md": notes} | {f"src/{name}.py": text for name, text in code.items()})
    repo.git("mv", "src/billing.py", "src/invoices.py")
    repo.git("mv", "src/mail.py", "src/receipts.py")
    return repo.commit(message="Name modules for what they make")


class Web:
    """`client` is a signed-in reviewer's browser. Audits run only when a test says so."""

    def __init__(self, registry):
        self.registry, self.store, self.now = registry, registry.store, NOW
        self.app = create_app(registry, ORIGIN, lambda: self.now)
        self.client = self.browser(self.token("Reviewer", "reviewer"))

    def token(self, name, role, repositories=None):
        return create_token(self.store, Access(name, role, repositories), self.now)

    def caller(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return TestClient(self.app, ORIGIN, headers=headers, follow_redirects=False)

    def browser(self, token):
        client = TestClient(self.app, ORIGIN, headers={"Origin": ORIGIN, "Accept": "text/html"})
        assert client.post("/sign-in", data={"token": token}, follow_redirects=False).is_redirect
        return client

    def audit(self):
        for served in self.registry.repositories.values():
            served.fetch()
            with served.open() as queue:
                run_audit(queue, now=self.now)

    def task(self, title="Billing", repository="local"):
        return list_tasks(self.store, Filter([repository], STATES, text=title)).items[-1]

    def propose(self, text=MENDED, title="Billing", repository="local", reason="it moved"):
        with self.registry.repositories[repository].open() as queue:
            lease = claim(queue, self.task(title, repository).id, by="Assistant", now=self.now)
            change = Change("edit", text)
            return propose(queue, lease.task.id, lease.token, change, reason, now=self.now)

    def submit(self, page, action, **typed):
        """Send the form of `page` whose action ends in `action`, as a browser would."""
        url, fields = next(form for form in Html(page.text).forms if form[0].endswith(action))
        fields = {name: value.replace("\n", "\r\n") for name, value in (fields | typed).items()}
        return self.client.post(url, data=fields)


@contextmanager
def open_web(config=None):
    """Without `config`, for the checkout in the current folder."""
    with open_registry(settings_for(config and str(config))) as registry:
        yield Web(registry)


class Html(HTMLParser):
    """A page's tags, its visible text, and each form's action with its fields."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.forms, self._words = [], [], []
        self._inside, self._field, self._selected = None, None, False
        self.feed(source)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append((tag, attributes))
        self._inside, self._selected = tag, "selected" in attributes
        if tag == "form":
            self.forms.append((attributes.get("action", ""), {}))
        elif tag in ("input", "textarea", "select"):
            self._field = attributes.get("name")
            if self._field:
                self.forms[-1][1][self._field] = attributes.get("value") or ""

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._field and (self._inside == "textarea" or (self._inside and self._selected)):
            self.forms[-1][1][self._field] = data.removeprefix("\n")
        if self._inside not in ("style", "script"):
            self._words.append(data)


def text_of(response):
    return Html(response.text).text
