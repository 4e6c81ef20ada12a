"""`memvet worker`"""

import argparse
from pathlib import Path

from ..codebase.errors import MemvetError
from ..daemon.events import log, start_logging
from ..daemon.lifetime import lifetime_of
from ..daemon.registry import open_registry
from ..daemon.settings import settings_for
from .options import add_config
from .terminal import plain


def configure(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument(
        "--state",
        type=Path,
        metavar="DIR",
        help="a folder for this worker's own clones (default: workers/1 in the state folder)",
    )


def run(args: argparse.Namespace) -> int:
    settings = settings_for(args.config)
    if not settings.redis or not settings.state:
        raise MemvetError(
            "a worker needs --config with a team server's settings that name `database` and "
            "`redis`; without those, `memvet daemon` does its own audits"
        )
    settings.state = (args.state or settings.state / "workers" / "1").absolute()
    start_logging(plain)
    with open_registry(settings) as registry, lifetime_of(registry) as lifetime:
        lifetime.start_workers()
        log.info("ready", repositories=len(registry.repositories), state=str(settings.state))
        lifetime.run("taking audit jobs")
    return 0
