"""CPU time of each review page, with 100 tasks and with 10,000.

A page about one task, memory or path is asked for another one each time.

    uv run python bench/pages.py
"""

import resource
import statistics
from contextlib import chdir
from datetime import UTC, datetime

from queues import Checkout, compare
from starlette.testclient import TestClient

from memvet.daemon.registry import open_registry
from memvet.daemon.settings import settings_for
from memvet.daemon.web.app import create_app
from memvet.daemon.web.tokens import Access, create_token

RUNS = 7
ORIGIN = "http://127.0.0.1:7457"
PAGES = {
    "health": "/r/local",
    "queue": "/r/local/tasks",
    "queue, last page": "/r/local/tasks?page={last}",
    "queue, filtered": "/r/local/tasks?kind=contradiction&q=step",
    "queue, no match": "/r/local/tasks?q=absent",
    "task": "/r/local/tasks/{turn}",
    "fixes of a commit": "/r/local/fixes/{commit}",
    "log": "/r/local/log",
    "metrics": "/metrics",
    "memories": "/r/local/memories",
    "memories, searched": "/r/local/memories?q=step+{turn}",
    "memory": "/r/local/memory?id=Step+{turn}",
    "context": "/r/local/context?path=part0/{turn}.py",
}
AFTER_AN_EDIT = ("memories", "memory", "context")


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def median_milliseconds(client: TestClient, checkout: Checkout, url: str, edit: bool) -> float:
    costs: list[float] = []
    for turn in range(1, RUNS + 1):
        if edit:
            checkout.edit_source(turn)
        address = url.format(commit=checkout.commit, last=checkout.live // 50, turn=turn)
        start = cpu_seconds()
        client.get(address).raise_for_status()
        costs.append(1000 * (cpu_seconds() - start))
    return statistics.median(costs)


def measure(checkout: Checkout) -> dict[str, float]:
    cases = {name: (url, False) for name, url in PAGES.items()}
    cases |= {f"{name}, after an edit": (PAGES[name], True) for name in AFTER_AN_EDIT}
    with chdir(checkout.folder), open_registry(settings_for(None)) as registry:
        token = create_token(registry.store, Access("bench", "reviewer", None), datetime.now(UTC))
        headers = {"Authorization": f"Bearer {token}"}
        with TestClient(create_app(registry, ORIGIN), ORIGIN, headers=headers) as client:
            return {
                name: median_milliseconds(client, checkout, *how) for name, how in cases.items()
            }


if __name__ == "__main__":
    compare("median CPU ms", measure)
