"""Running `memvet check` in this process, and the repositories that tests of a gate share."""

import contextlib
import io
import json
import re
import shlex
from typing import NamedTuple

from memvet.cli.main import main

from .repos import Repo

CRITICAL = "<!-- memvet: severity=critical -->"
NOTES = f"""\
# Auth
{CRITICAL}

Sessions are handled in `src/auth.py`.

# Money

Invoices are built in `src/billing.py`.
"""
CODE = {
    "src/auth.py": "def sign_in(user):\n    return user.session()\n",
    "src/billing.py": "def invoice(order):\n    return order.total\n",
    "src/main.py": "print('hello')\n",
}
# Shown only when a run happens to be slow.
_PROGRESS = re.compile(r"memvet: [a-z ]+, [\d,]+ of [\d,]+\n")


class Checked(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def subjects(self):
        return [finding["subject"] for finding in self.json["findings"]]

    def notices(self, kind):
        return [notice["message"] for notice in self.json["notices"] if notice["kind"] == kind]


def run(repo, *args):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(repo.path),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        code = main(list(map(str, args)))
    assert "Traceback" not in err.getvalue(), err.getvalue()
    return Checked(code, out.getvalue(), _PROGRESS.sub("", err.getvalue()))


def check(repo, *args, format="json"):
    return run(repo, "check", *args, "--format", format)


def start(repo, files=None):
    """NOTES and CODE, agreeing, with `files` over them."""
    return repo.commit({"CLAUDE.md": NOTES, **CODE, **(files or {})}, "Start")


def branch(repo, files=None, name="change"):
    repo.git("checkout", "-q", "-b", name)
    return repo.commit(files)


def moved(old, new):
    return {old: None, new: CODE[old]}


def clone(repo, folder, *options):
    repo.git("clone", "-q", *options, repo.path.as_uri(), str(folder))
    return Repo(folder)


def follow_advice(repo, checked):
    """Run the git command that ends the message."""
    repo.git(*shlex.split(checked.err.strip().rpartition(": git ")[2]))


def checked_out_as_pull_request(repo, folder, depth):
    """The branch `change` merged into main and fetched detached, as GitHub's checkout does."""
    repo.git("checkout", "-q", "--detach", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "change")
    repo.git("update-ref", "refs/pull/1/merge", "HEAD")
    runner = Repo.create(folder)
    runner.git("remote", "add", "origin", repo.path.as_uri())
    runner.git("fetch", "-q", f"--depth={depth}", "origin", "refs/pull/1/merge:refs/remotes/pull")
    runner.git("checkout", "-q", "--detach", "refs/remotes/pull")
    return runner
