"""`memvet daemon`"""

import argparse

from ..codebase.errors import MemvetError
from ..daemon.events import start_logging
from ..daemon.schedules import Schedule
from ..daemon.service import run_daemon
from ..daemon.settings import DEFAULT_PORT, AgentSettings, DaemonSettings, settings_for
from .options import add_config
from .terminal import plain


def configure(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument(
        "--port",
        type=_port,
        metavar="N",
        help=f"for the review page (default: {DEFAULT_PORT}); 0 takes any free one",
    )
    local = parser.add_argument_group("in a checkout, with no settings file")
    local.add_argument("--branch", help="audit this branch, and not the default one")
    local.add_argument("--agent", metavar="CMD", help="run `memvet work` with this assistant")
    local.add_argument(
        "--agent-schedule",
        type=Schedule,
        metavar="WHEN",
        help="an interval such as 30m, or a cron line in UTC (default: 1h)",
    )


def run(args: argparse.Namespace) -> int:
    settings = _settings(args)
    start_logging(plain)
    run_daemon(settings, args.branch)
    return 0


def _settings(args: argparse.Namespace) -> DaemonSettings:
    if args.config and (args.branch or args.agent):
        raise MemvetError(f"a team server takes its branches and its agent from {args.config}")
    if args.agent_schedule and not args.agent:
        raise MemvetError("--agent-schedule needs --agent")
    settings = settings_for(args.config)
    if args.port is not None:
        settings.port = args.port
    if args.agent:
        settings.agent = AgentSettings.model_validate({"command": args.agent})
        settings.agent.schedule = args.agent_schedule or settings.agent.schedule
    return settings


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, from 0 to 65535")
    return int(text)
