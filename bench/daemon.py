"""What a daemon costs when idle, and whether it grows over many audits. Linux only."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.assistants import AUTH, RENAMED, with_stale_memory
from support.daemons import Daemon, commit_as_nobody, write_server_settings
from support.processes import Usage, cpu_seconds, usage
from support.repos import Repo


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=1000)
    parser.add_argument("--idle-seconds", type=float, default=60)
    parser.add_argument("--team", action="store_true", help="serve a bare clone, not a checkout")
    args = parser.parse_args()
    commit_as_nobody()
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo.create(Path(scratch, "repo"))
        tip = with_stale_memory(repo)
        if args.team:
            config = write_server_settings(Path(scratch), {"local": repo.path}, schedule="1m")
            os.environ["MEMVET_CONFIG"] = str(config)
        with Daemon(repo.path) as daemon:
            daemon.audited(tip)
            print(f"idle: {idle_share(daemon, args.idle_seconds):.2%} of a core")
            audit_often(daemon, repo, args.audits)


def idle_share(daemon, seconds):
    before = cpu_seconds(daemon.process.pid)
    time.sleep(seconds)
    return (cpu_seconds(daemon.process.pid) - before) / seconds


def audit_often(daemon, repo, count):
    """Each audit follows a commit, which by turns mends the memory's code and breaks it."""
    token = repo.json("token", "create", "bench", "--all-repositories")["token"]
    address = f"{daemon.url}/api/repositories/local/audit"
    request = Request(address, headers={"Authorization": f"Bearer {token}"}, method="POST")
    print(*(f"{name:>12}" for name in ("audits", *Usage._fields)))
    for number in range(1, count + 1):
        tip = repo.commit({"src/auth.py": AUTH} if number % 2 else RENAMED)
        urlopen(request).close()
        daemon.audited(tip)
        if number % max(count // 10, 1) == 0:
            print(*(f"{value:>12}" for value in (number, *at_rest(daemon))), flush=True)


def at_rest(daemon):
    """The least of a few samples, since a tick starts a short-lived git."""
    samples = []
    for _ in range(5):
        time.sleep(0.3)
        samples.append(usage(daemon.process.pid))
    return map(min, zip(*samples, strict=True))


if __name__ == "__main__":
    main()
