"""What a running process uses, as Linux's /proc tells it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    megabytes: float
    descriptors: int
    threads: int
    children: int


def usage(pid):
    folder = Path(f"/proc/{pid}")
    pages = int((folder / "statm").read_text().split()[1])
    threads, children = list((folder / "task").iterdir()), 0
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            children += int(_fields(status)[1]) == pid
    megabytes = round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20, 1)
    return Usage(megabytes, len(os.listdir(folder / "fd")), len(threads), children)


def cpu_seconds(pid):
    """With the children that it has waited for."""
    ticks = _fields(Path(f"/proc/{pid}/stat"))[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def _fields(status):
    return status.read_text().rpartition(")")[2].split()
