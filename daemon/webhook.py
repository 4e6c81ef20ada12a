"""Tells a Slack-compatible webhook of critical contradictions and waiting proposals, once each."""

import html
import itertools
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ..codebase.errors import MemvetError
from ..tasks.listing import Filter, list_tasks
from ..tasks.model import Task
from ..tasks.notices import claim_notices, forget_notices
from ..tasks.states import UNDECIDED
from ..tasks.store import Store
from .events import log, log_failure

MAX_LINES = 10
PAUSE_AFTER_FAILURE = timedelta(minutes=1)

_SECONDS = 10
_MAX_CHARACTERS = 200


class Webhook:
    def __init__(self, url: str, store: Store, repositories: list[str], page_url: str) -> None:
        self._url = url
        self._store = store
        self._repositories = repositories
        self._page_url = page_url
        # Spares the database a write at each look; it is the database that decides.
        self._told: set[str] = set()
        self._paused_until: datetime | None = None

    def tick(self, now: datetime) -> None:
        if self._paused_until and now < self._paused_until:
            return
        news: dict[str, dict[str, str]] = {}
        current = set[str]()
        for task, key, what in self._news():
            current.add(key)
            if key not in self._told:
                news.setdefault(task.repository, {})[key] = self._line(task, what)
        try:
            for repository, lines in news.items():
                self._tell(repository, lines, now)
            self._told = current
        except MemvetError as error:
            self._paused_until = now + PAUSE_AFTER_FAILURE
            log_failure("webhook_failed", error)

    def _news(self) -> Iterator[tuple[Task, str, str]]:
        critical = Filter(self._repositories, UNDECIDED, kind="contradiction", severity="critical")
        for task in self._tasks(critical):
            for finding in task.findings:
                if finding.level == "contradiction":
                    what = f"critical contradiction: {finding.message}"
                    yield task, f"contradiction:{task.id}:{finding.id}", what
        for task in self._tasks(Filter(self._repositories, ("proposed",))):
            yield task, f"proposal:{task.proposal}", "a proposal waits for review"

    def _tasks(self, wanted: Filter) -> Iterator[Task]:
        for number in itertools.count(1):
            page = list_tasks(self._store, wanted, page=number, size=200)
            yield from page.items
            if number >= page.pages:
                return

    def _line(self, task: Task, what: str) -> str:
        link = f"{self._page_url}/r/{quote(task.repository)}/tasks/{task.id}"
        return f"• <{link}|#{task.id}> {_inert(f'{task.file}, {task.title}')}: {_inert(what)}"

    def _tell(self, repository: str, lines: dict[str, str], now: datetime) -> None:
        if not (keys := claim_notices(self._store, repository, lines.keys(), now=now)):
            return
        shown = [line for key, line in lines.items() if key in keys][:MAX_LINES]
        if len(keys) > MAX_LINES:
            shown.append(f"and {len(keys) - MAX_LINES} more")
        try:
            _post(self._url, "\n".join([f"memvet: {repository}", *shown]))
        except MemvetError:
            forget_notices(self._store, repository, keys)
            raise
        log.info("webhook_sent", repository=repository, notices=len(keys))


def _inert(text: str) -> str:
    """Slack reads mentions and links from angle brackets."""
    return html.escape(" ".join(text.split())[:_MAX_CHARACTERS], quote=False)


class _NoRedirects(HTTPRedirectHandler):
    """A redirected POST would lose its body, and pass for sent."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(url: str, text: str) -> None:
    """The address is itself the secret, so no error repeats it."""
    body = json.dumps({"text": text}).encode()
    try:
        request = Request(url, body, {"Content-Type": "application/json", "User-Agent": "memvet"})
        build_opener(_NoRedirects).open(request, timeout=_SECONDS).close()
    except HTTPError as error:
        error.close()
        raise MemvetError(f"the webhook answered {error.code}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else type(error).__name__
        raise MemvetError(f"cannot reach the webhook: {cause}") from None
