"""The queue's failures that a caller may want to tell apart."""

from collections.abc import Sequence

from ..checks.findings import Finding
from ..codebase.errors import MemvetError, Refused


class NoSuchTask(MemvetError):
    def __init__(self, task_id: int) -> None:
        super().__init__(f"there is no task {task_id}; `memvet tasks --all` lists them")


class Busy(MemvetError):
    """Another process holds a lock, and did not give it up in time."""


class Overtaken(Refused):
    """The memory, or the code that it cites, is no longer what a change was made for."""


class StillWrong(Refused):
    """A change that leaves a contradiction, or adds one."""

    def __init__(self, lead: str, findings: Sequence[Finding]) -> None:
        lines = [f"  {f.file}:{f.line}: {f.message}" for f in findings]
        super().__init__("\n".join([f"{lead}:", *lines]))
        self.findings = tuple(findings)
