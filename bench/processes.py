"""Timing whole processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

MEMVET = str(Path(sys.executable).with_name("memvet"))


class Cost(NamedTuple):
    seconds: float
    # With that of its children.
    cpu_seconds: float
    peak_megabytes: float


def measure(command: Sequence[str], folder: Path, stdin: bytes = b"") -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdin
        process.stdin.write(stdin)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command[:3])} exited {process.returncode} in {folder}")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def in_turn(rounds: int, contenders: dict[str, Callable[[], Cost]]) -> dict[str, Cost]:
    """Medians. Taking turns spreads any drift of the machine over all of them."""
    runs = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {
        name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True)))
        for name in contenders
    }


def git(folder: Path, *args: str, stdin: bytes = b"") -> str:
    identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    command = ["git", *identity, *args]
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, check=True)
    return done.stdout.decode()
