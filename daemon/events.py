"""The log: named events on standard error, as JSON unless a person is watching."""

import logging
import sys
from collections.abc import Callable

import structlog
from structlog.typing import EventDict, Processor

from ..codebase.errors import MemvetError
from ..tasks.remotes import redact

log = structlog.stdlib.get_logger("memvet")

_EXPECTED = (MemvetError, OSError)


def start_logging(printable: Callable[[str], str]) -> None:
    """Libraries log through the same pipe, so nothing of theirs escapes redaction either."""
    steps: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        _cleaned(printable),
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    renderer = (
        structlog.dev.ConsoleRenderer(sort_keys=False, pad_event_to=18)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(processors=[*steps, formatter.remove_processors_meta, renderer]))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("memvet").setLevel(logging.INFO)
    # It warns of each tick that it skips while the one before still runs.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    structlog.configure(
        [formatter.wrap_for_formatter], logger_factory=structlog.stdlib.LoggerFactory()
    )


def failure_text(error: Exception) -> str:
    expected = isinstance(error, _EXPECTED)
    return redact(str(error) if expected else f"a bug in memvet; please report it: {error!r}")


def log_failure(event: str, error: Exception, **context: object) -> None:
    """For a failure that the daemon outlives. A bug gets its traceback."""
    bug = None if isinstance(error, _EXPECTED) else error
    log.error(event, **context, error=failure_text(error), exc_info=bug)


def _cleaned(printable: Callable[[str], str]) -> Processor:
    def clean(_logger: object, _method: str, event: EventDict) -> EventDict:
        given = ((key, value) for key, value in event.items() if value is not None)
        return {k: printable(redact(v)) if isinstance(v, str) else v for k, v in given}

    return clean
