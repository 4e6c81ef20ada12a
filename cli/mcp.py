"""`memvet mcp`: the tools for one checkout, on standard input and output."""

import argparse
import os
from contextlib import AbstractContextManager
from typing import Any

from mcp.server.mcpserver import Context

from ..assistant.server import build_server
from ..assistant.workspace import Workspace, local_workspace
from ..codebase.repository import Repository
from ..tasks.store import local_store
from .options import add_as_of, add_outside, now


def configure(parser: argparse.ArgumentParser) -> None:
    add_outside(parser)
    add_as_of(parser)


def run(args: argparse.Namespace) -> int:
    with Repository(os.getcwd()) as repository, local_store(repository) as store:

        def host(context: Context[Any, Any], _: str | None) -> AbstractContextManager[Workspace]:
            client = context.session.client_params
            caller = "".join(filter(str.isprintable, client.client_info.name)) if client else ""
            caller = caller[:80] or "assistant"
            return local_workspace(store, repository.root, caller, now(args), args.outside)

        build_server(host, shared=False).run()
    return 0
