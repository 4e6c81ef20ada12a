"""Whether the code that a memory cites has changed since the memory was written or verified."""

from datetime import date
from functools import cached_property

from ..checks.findings import Citation
from ..checks.symbols.bodies import cite
from ..checks.symbols.uses import definitions_in
from ..codebase.cache import code_version
from ..codebase.code import Code
from ..codebase.errors import Unreadable
from ..codebase.recall import Recall
from ..codebase.snapshot import Snapshot
from ..memories.model import Memory


class CitedCode:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def has_changed(self, memory: Memory, since: date, citation: Citation) -> bool:
        if stamped := dict(memory.stamp.cited if memory.stamp else ()).get(citation.key):
            return stamped != citation.digest
        blob = self._snapshot.files.get(citation.path)
        version = code_version("checks", "codebase", "tasks/cited.py")
        key = f"cited-change:{version}:{blob}:{since}:{citation.key}"
        try:
            return self._snapshot.repository.cache.remember(
                key, lambda: self._differs(citation, since)
            )
        except Unreadable:
            return False

    def _differs(self, citation: Citation, since: date) -> bool:
        code = self._code
        then = code.position_on(since)
        earlier = [version for version in code.versions(citation.path) if version.position <= then]
        if not earlier:
            return False
        _, path, _, blob = earlier[-1]
        if citation.name is None:
            return blob != citation.digest
        found = definitions_in(code, path, blob, citation.name.rpartition(".")[2])
        # One that was not there has been renamed or moved, which the rules look into.
        return bool(found) and citation.digest not in {
            cite(code, defined).digest for defined in found
        }

    @cached_property
    def _code(self) -> Code:
        return Code(self._snapshot, Recall(self._snapshot, "cited code", {}))
