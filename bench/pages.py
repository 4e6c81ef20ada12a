"""CPU time of each review page, with 100 tasks and with 10,000.

Each live task has a memory of its own, so 10,000 are measured twice: all of them live, and
then with all but 100 closed and their memories deleted.

    uv run python bench/pages.py
"""

import os
import resource
import statistics
import subprocess
import tempfile
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

from starlette.testclient import TestClient

from memvet.daemon.registry import open_registry
from memvet.daemon.settings import settings_for
from memvet.daemon.web.app import create_app
from memvet.daemon.web.tokens import Access, create_token
from memvet.tasks.auditing import run_audit
from memvet.tasks.listing import count_by_state

FEW, MANY = 100, 10_000
SECTIONS_A_FILE = 50
RUNS = 7
ORIGIN = "http://127.0.0.1:7457"
PAGES = {
    "health": "/r/local",
    "queue": "/r/local/tasks",
    "queue, last page": "/r/local/tasks?page={last}",
    "queue, filtered": "/r/local/tasks?kind=contradiction&q=step",
    "queue, no match": "/r/local/tasks?q=absent",
    "task": "/r/local/tasks/1",
    "fixes of a commit": "/r/local/fixes/{commit}",
    "log": "/r/local/log",
    "metrics": "/metrics",
    "memories": "/r/local/memories",
    "memory": "/r/local/memory?id=Step+1",
    "context": "/r/local/context?path=part0/main.py",
}


def git(*args: str) -> str:
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid")
    return subprocess.check_output(["git", *identity, *args], text=True).strip()


def build(size: int) -> str:
    """One commit moves the file that every memory names. Returns that commit."""
    git("init", "-q", "-b", "main")
    Path("steps.py").write_text("STEPS = []\n")
    for first in range(0, size, SECTIONS_A_FILE):
        os.mkdir(f"part{first}")
        numbers = range(first, first + SECTIONS_A_FILE)
        notes = (f"## Step {n}\n\nStep {n} is listed in `../steps.py`.\n\n" for n in numbers)
        Path(f"part{first}/AGENTS.md").write_text("".join(notes))
    git("add", "-A")
    git("commit", "-qm", "Add the steps")
    git("mv", "steps.py", "stages.py")
    git("commit", "-qm", "Rename them")
    return git("rev-parse", "HEAD")


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def milliseconds(client: TestClient, url: str) -> float:
    start = cpu_seconds()
    client.get(url).raise_for_status()
    return 1000 * (cpu_seconds() - start)


def measure(size: int, commit: str) -> dict[str, float]:
    now = datetime.now(UTC)
    with open_registry(settings_for(None)) as registry:
        with registry.repositories["local"].open() as queue:
            run_audit(queue, now=now)
        assert count_by_state(registry.store)["open"] == size
        token = create_token(registry.store, Access(f"bench-{size}", "reviewer", None), now)
        headers = {"Authorization": f"Bearer {token}"}
        with TestClient(create_app(registry, ORIGIN), ORIGIN, headers=headers) as client:
            urls = {name: url.format(commit=commit, last=size // 50) for name, url in PAGES.items()}
            return {
                name: statistics.median(milliseconds(client, url) for _ in range(RUNS))
                for name, url in urls.items()
            }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        few = measure(FEW, build(FEW))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        commit = build(MANY)
        live = measure(MANY, commit)
        git("rm", "-qr", *(f"part{first}" for first in range(FEW, MANY, SECTIONS_A_FILE)))
        git("commit", "-qm", "Drop most notes")
        closed = measure(FEW, commit)
    print(f"{'median CPU ms':20}{FEW:>6}{f'{MANY:,}, {FEW} live':>20}{f'{MANY:,} live':>20}")
    for name, base in few.items():
        cells = (f"{each[name]:.0f} ({each[name] / base:.1f}x)" for each in (closed, live))
        print(f"{name:20}{base:6.0f}{''.join(cell.rjust(20) for cell in cells)}")


if __name__ == "__main__":
    main()
