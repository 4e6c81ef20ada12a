"""Mechanical fixes, offered on an open task for a person to take."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from ..checks.findings import Finding
from ..checks.fixes import fixed_text, plan_fixes
from ..codebase.cache import code_version
from ..codebase.snapshot import Snapshot
from ..memories.model import Memory
from .patches import diff_of, edits_of


class Suggestion(NamedTuple):
    text: str
    diff: str
    reason: str
    cause: str | None


def suggest(snapshot: Snapshot, memory: Memory, findings: Sequence[Finding]) -> Suggestion | None:
    fixable = [finding for finding in findings if finding.fixable]
    if not fixable or not memory.writable:
        return None
    inputs = ascii((memory.version, fixable, [snapshot.files.get(f.file) for f in fixable]))
    code = code_version("checks/fixes.py", "tasks/patches.py", "tasks/suggestions.py")
    key = f"suggestion:{code}:{hashlib.sha1(inputs.encode()).hexdigest()}"
    return snapshot.repository.cache.remember(key, lambda: _suggest(snapshot, memory, fixable))


def _suggest(snapshot: Snapshot, memory: Memory, fixable: list[Finding]) -> Suggestion | None:
    diff = diff_of(edits_of(snapshot, plan_fixes(snapshot, fixable)))
    swaps = dict.fromkeys(f"`{f.subject}` is now `{f.replacement}`" for f in fixable)
    causes = {finding.commit for finding in fixable}
    cause = causes.pop() if len(causes) == 1 else None
    text = fixed_text(memory, fixable) or memory.text
    return Suggestion(text, diff, "; ".join(swaps), cause) if diff else None
