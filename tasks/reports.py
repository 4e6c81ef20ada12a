"""The audit of a whole catalog, which a run of requests asks for again and again."""

from ..checks.audit import Report, audit
from ..memories.catalog import Catalog
from ..memories.keeping import Recent, SameMemories, same_files

_REPORTS = Recent[Report](3)


def report_of(catalog: Catalog) -> Report:
    # Memories outside the repository change without any file of the snapshot.
    key = same_files(catalog.snapshot), SameMemories(catalog.memories)
    return _REPORTS.remember(
        key, lambda: audit(catalog.snapshot, catalog.memories, catalog.settings)
    )
