"""A repository with a queue, a clock of its own, and short ways to act on both."""

import os
import signal
import traceback
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from memvet.codebase.repository import Repository
from memvet.memories.model import Memory
from memvet.tasks import approvals, auditing, briefs, leases, listing, proposals
from memvet.tasks.ledger import writing
from memvet.tasks.model import Change, Reason
from memvet.tasks.queue import local_queue
from memvet.tasks.reasons import task_row
from memvet.tasks.states import STATES
from memvet.tasks.store import Store

START = datetime(2026, 3, 10, 9, tzinfo=UTC)

CODE = """\
def refresh_token(client):
    answer = client.post("/token", retries=3)
    answer.raise_for_status()
    return answer.json()["access_token"]


def upload_file(client, path):
    with open(path, "rb") as file:
        return client.put("/files", data=file.read(), timeout=30)
"""
RENAMED = CODE.replace("refresh_token", "renew_session")
REWRITTEN = CODE.partition("def upload_file")[0] + (
    "def upload_file(client, path):\n"
    "    for index, chunk in enumerate(split_in_parts(path, size=CHUNK)):\n"
    "        if not client.send_part(index, chunk).ok:\n"
    "            raise UploadFailed(index)\n"
    "    client.finish_upload()\n"
)
AUTH = "## Auth\n\nCall `refresh_token()` for each request.\n"
UPLOADS = "## Uploads\n\n`upload_file()` reads the whole file and puts it to the server at once.\n"
STYLE = "## Style\n\nKeep functions short.\n"
NOTES = f"{AUTH}\n{UPLOADS}\n{STYLE}"
MENDED = "## Auth\n\nCall `renew_session()` first.\n"


def stored(title, body="Something to keep in mind.", **fields):
    """The text of a memory in memvet's own store."""
    fields = {"title": title, "created": "2026-03-01"} | fields
    front = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in fields.items())
    return f"---\n{front}---\n{body}\n"


class Desk:
    """Each call opens the repository afresh, as a command or a request does."""

    def __init__(self, repo, url):
        self.repo = repo
        self.url = url
        self.store = Store(url)
        self.now = START

    @contextmanager
    def queue(self, branch=None):
        with Repository(self.repo.path) as repository:
            yield local_queue(self.store, repository, branch)

    def do(self, function, *args, **options):
        with self.queue() as queue:
            return function(queue, *args, now=self.now, **options)

    def decide(self, function, *args, **options):
        return self.do(function, *args, by="reviewer", **options)

    def wait(self, **span):
        self.now += timedelta(**span)

    def restart(self):
        self.store.close()
        self.store = Store(self.url)

    def audit(self):
        return self.do(auditing.run_audit)

    def break_auth(self, notes=NOTES):
        """A commit renames a function that a section names. Returns the task for it."""
        self.repo.commit({"src/auth.py": CODE, "AGENTS.md": notes})
        self.repo.commit({"src/auth.py": RENAMED}, "Rename refresh_token")
        (task,) = self.audit().opened
        return task

    def doubt_uploads(self):
        """A commit rewrites a function that a section describes. Returns the task for it."""
        self.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
        self.repo.commit({"src/auth.py": REWRITTEN}, "Upload in parts")
        (task,) = self.audit().opened
        return task

    def claim(self, task_id=None, by="assistant", **options):
        return self.do(leases.claim, task_id, by=by, **options)

    def propose(self, task_id, text=MENDED, action="edit"):
        change = Change(action, text if action == "edit" else None)
        token = self.claim(task_id).token
        return self.do(proposals.propose, task_id, token, change, "it follows the code")

    def approve(self, task_id, proposal_id=None):
        return self.decide(approvals.approve, task_id, proposal_id or self.task(task_id).proposal)

    def brief(self, task_id):
        with self.queue() as queue:
            return briefs.brief(queue, task_id)

    def task(self, task_id):
        return listing.get_task(self.store, task_id)

    def state(self, task_id):
        return self.task(task_id).state

    def tasks(self, **where):
        return listing.list_tasks(self.store, listing.Filter(**where), size=10_000).items

    def states(self):
        return [task.state for task in sorted(self.tasks(states=STATES), key=lambda t: t.id)]

    def fill(self, count, first=0):
        """Tasks for memories that do not exist, where only the queue itself is under test."""
        with self.queue() as queue, writing(queue, "test", self.now) as ledger:
            for n in range(first, first + count):
                memory = Memory(f"m{n}", "memvet", f"Note {n}", "", "", f"notes/{n}.md", 1, "v")
                reasons = [Reason("flagged", "flag", "look at it")]
                ledger.open(task_row(memory, reasons, self.now.date(), False), "")

    def fork(self, work):
        """Run `work()` in a child process, with connections of its own. Returns its pid."""
        self.store.close()
        if pid := os.fork():
            return pid
        try:
            work()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def die():
    os.kill(os.getpid(), signal.SIGKILL)
