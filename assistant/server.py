"""The MCP server: one set of tools and prompts, for standard input and for HTTP."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import ValidationError

from . import prompts
from .binding import Host, bind
from .results import Result, clipped, faults_in
from .tools import checking, reading, refresh, writing

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# None is destructive: a change to an existing memory is only ever a proposal.
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_REPEATABLE = _ADDS.model_copy(update={"idempotent_hint": True})

_TOOLS: dict[Callable[..., Result], ToolAnnotations] = {
    refresh.list_refresh_tasks: _READS,
    refresh.claim_refresh_task: _ADDS,
    refresh.propose_refresh: _REPEATABLE,
    refresh.release_refresh_task: _REPEATABLE,
    refresh.request_refresh: _REPEATABLE,
    checking.check_memories: _READS,
    reading.get_context: _READS,
    reading.search_memories: _READS,
    reading.read_memory: _READS,
    writing.write_memory: _ADDS,
    writing.update_memory: _ADDS,
    writing.delete_memory: _ADDS,
}


def build_server(host: Host, *, shared: bool = True, **options: Any) -> MCPServer[Any]:
    """`host` is called for each tool call, in a worker thread. `options` go to `MCPServer`."""
    server = _Server(
        "memvet",
        version=version("memvet"),
        instructions=prompts.read("instructions"),
        tools=[bind(function, hints, host, shared=shared) for function, hints in _TOOLS.items()],
        log_level=None,
        **options,
    )
    server.prompt()(refresh_memories)
    server.prompt()(record_memory)
    return server


def refresh_memories() -> str:
    """Work through the memories that are stale, and propose their refresh."""
    return prompts.read("refresh_memories", "judging")


def record_memory() -> str:
    """Save what this work taught, if anything, as a memory that will be found again."""
    return prompts.read("record_memory")


class _Server(MCPServer[Any]):
    """Says what to mend in a call. The SDK would pass over a misspelt argument in silence."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        known = (self._tool_input_schema(name) or {}).get("properties", arguments)
        if unknown := clipped(", ".join(sorted(arguments.keys() - known.keys())), 200):
            raise ToolError(f"{name} has no argument {unknown}; it takes {', '.join(known)}")
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            if type(error) is ToolError and isinstance(error.__cause__, ValidationError):
                raise ToolError(f"{name} was not run: {faults_in(error.__cause__)}") from None
            raise
