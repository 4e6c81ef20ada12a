"""The rate of two workers against that of one, on PostgreSQL and Redis. Linux only.

Each worker is held to a core of its own, as if on its own machine: left free, one worker's git
processes would take the second core too. A job is a first fetch and a cold audit.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from memvet.daemon import jobs
from support.daemons import Service, commit_as_nobody, write_server_settings
from support.postgres import new_database, running_postgres
from support.processes import cpu_seconds
from support.repos import Repo
from support.servers import Redis
from support.teams import team_from

MODULES = 200
COMMITS = 20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("this needs two cores")
    commit_as_nobody()
    with tempfile.TemporaryDirectory() as scratch, running_postgres() as postgres:
        repo = generate(Path(scratch, "repo"))
        addresses = {f"shop-{number}": repo.path for number in range(args.repositories)}
        ratios = []
        for _ in range(args.rounds):
            one, two = (rate(count, addresses, postgres, scratch) for count in (1, 2))
            ratios.append(two / one)
    print(f"two workers audit {statistics.median(ratios):.2f}x as fast as one")


def generate(folder):
    """A memory for each module. Each commit renames a function that one of them names."""
    repo = Repo.create(folder)
    notes = (
        f"## Part {n}\n\nCall `load_{n}_0()` in `src/part_{n}.py`.\n\n" for n in range(MODULES)
    )
    modules = {f"src/part_{n}.py": module(n, "load") for n in range(MODULES)}
    repo.commit({"AGENTS.md": "".join(notes), **modules})
    for number in range(COMMITS):
        repo.commit({f"src/part_{number}.py": module(number, "read")})
    return repo


def module(number, verb):
    function = "def {verb}_{number}_{n}(rows):\n    return [row * {n} + {number} for row in rows]\n"
    return "\n\n".join(function.format(verb=verb, number=number, n=n) for n in range(40))


def rate(count, addresses, postgres, scratch):
    """Audits a second, from the requests until none waits."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    with Redis(folder) as redis, ExitStack() as stack:
        database = new_database(postgres)
        config = write_server_settings(folder, addresses, database=database, redis=redis.url)
        cores = sorted(os.sched_getaffinity(0))[:count]
        pids = [stack.enter_context(worker_on(core, config)).process.pid for core in cores]
        team = stack.enter_context(team_from(config))
        began, spent = time.monotonic(), sum(map(cpu_seconds, pids))
        for served in team.registry.repositories.values():
            served.request_audit()
        while jobs.waiting(team.store):
            time.sleep(0.1)
        seconds, spent = time.monotonic() - began, sum(map(cpu_seconds, pids)) - spent
        assert not team.errors(), team.errors()
        assert {task.repository for task in team.tasks()} == addresses.keys()
    print(f"{count} worker(s): {len(addresses)} audits in {seconds:.1f} s, {spent:.1f} s of CPU")
    return len(addresses) / seconds


def worker_on(core, config):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        return Service("worker", "--config", config, "--state", f"on-{core}", cwd=config.parent)
    finally:
        os.sched_setaffinity(0, cores)


if __name__ == "__main__":
    main()
