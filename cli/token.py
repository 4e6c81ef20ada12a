"""memvet token: who may use the daemon over HTTP."""

import argparse
import sys
from datetime import UTC, datetime
from typing import get_args

from ..codebase.errors import MemvetError
from ..daemon.ownership import announced_url
from ..daemon.registry import Registry, open_registry
from ..daemon.settings import settings_for
from ..daemon.web import tokens
from ..daemon.web.links import sign_in_link
from .options import add_config, add_folder, add_format
from .terminal import one_line, print_json, warn


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, summary: str, act: object) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(act=act)
        add_config(added)
        add_format(added)
        add_folder(added)
        return added

    create = action("create", "make a token, and print it this once", _create)
    create.add_argument("name", help="whose it is; the log and commits carry this name")
    create.add_argument("--role", choices=get_args(tokens.Role), default="assistant")
    reach = create.add_mutually_exclusive_group()
    reach.add_argument("--repository", action="append", metavar="NAME", help="repeat for several")
    reach.add_argument("--all-repositories", action="store_true", help="those added later too")
    action("list", "show the tokens, without their secrets", _list)
    action("revoke", "end a token and the browser sessions of its name", _revoke).add_argument(
        "name"
    )
    link = action("link", "print a link that signs a browser in, once, within 15 minutes", _link)
    link.add_argument("name", nargs="?", help="sign in as this reviewer's token")


def run(args: argparse.Namespace) -> int:
    with open_registry(settings_for(args.config)) as registry:
        args.act(args, registry)
    return 0


def _create(args: argparse.Namespace, registry: Registry) -> None:
    access = tokens.Access(args.name, args.role, _reach(args, registry))
    secret = tokens.create_token(registry.store, access, datetime.now(UTC))
    _print(args, access._asdict() | {"token": secret}, secret)
    use = "/mcp, as a bearer token" if args.role == "assistant" else "/sign-in"
    print(
        f"Keep it now: it cannot be shown again. Use it at {registry.url()}{use}.", file=sys.stderr
    )


def _reach(args: argparse.Namespace, registry: Registry) -> list[str] | None:
    served = ", ".join(registry.repositories)
    if not args.repository:
        if registry.team and not args.all_repositories:
            raise MemvetError(f"pass --repository NAME or --all-repositories; there are {served}")
        return None
    for name in args.repository:
        if name not in registry.repositories:
            raise MemvetError(f"no repository is called {name!r}; there are {served}")
    return sorted(set(args.repository))


def _list(args: argparse.Namespace, registry: Registry) -> None:
    found = tokens.list_tokens(registry.store, datetime.now(UTC))
    width = max((len(token.name) for token in found), default=0)
    lines = "\n".join(one_line(f"{token.name:{width}}  {_described(token)}") for token in found)
    listed = {"tokens": [token._asdict() for token in found]}
    _print(args, listed, lines or "No tokens yet; `memvet token create NAME` makes one.")


def _described(token: tokens.Token) -> str:
    if token.revoked_at:
        state = f"revoked {token.revoked_at.date()}"
    else:
        state = f"used {token.last_used_at.date()}" if token.last_used_at else "never used"
    reach = ", ".join(token.repositories or ["all repositories"])
    note = " (a browser signed in by link)" if token.kind == "session" else ""
    return f"{token.role:9}  {state:18}  {reach}{note}"


def _revoke(args: argparse.Namespace, registry: Registry) -> None:
    tokens.revoke_token(registry.store, args.name, datetime.now(UTC))
    _print(args, {"revoked": args.name}, f"Revoked {one_line(args.name)}.")


def _link(args: argparse.Namespace, registry: Registry) -> None:
    link = sign_in_link(registry, registry.url(), args.name)
    _print(args, {"link": link}, link)
    if not registry.team and not announced_url(registry.state):
        warn("no daemon is running here, so the link leads nowhere yet; start `memvet daemon`")


def _print(args: argparse.Namespace, value: object, text: str) -> None:
    if args.format == "json":
        print_json(value)
    else:
        print(text)
