"""Turning a function of a workspace into an MCP tool, whichever transport serves it."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import ToolAnnotations

from ..codebase.errors import MemvetError
from .results import Result, clipped
from .tools.arguments import RepositoryName
from .workspace import Workspace

# Opens the repository that a request names, for its caller, or raises MemvetError.
Host = Callable[[Context[Any, Any], str | None], AbstractContextManager[Workspace]]

_MAX_ERROR = 20_000


def bind(
    function: Callable[..., Result], hints: ToolAnnotations, host: Host, *, shared: bool
) -> Tool:
    """`shared` servers have several repositories, so their tools take one more argument."""

    def call(context: Context[Any, Any], repository: str | None = None, **given: Any) -> Result:
        try:
            with host(context, repository) as workspace:
                return function(workspace, **given)
        except (MemvetError, OSError) as error:
            raise ToolError(clipped(str(error), _MAX_ERROR)) from error

    signature = inspect.signature(function)
    first, *parameters = signature.parameters.values()
    if shared:
        parameters.append(first.replace(name="repository", annotation=RepositoryName, default=None))
    call.__dict__["__signature__"] = signature.replace(
        parameters=[first.replace(name="context", annotation=Context), *parameters]
    )
    return Tool.from_function(
        call,
        name=function.__name__,
        title=function.__name__.replace("_", " ").capitalize(),
        description=" ".join(str(function.__doc__).split()),
        context_kwarg="context",
        annotations=hints,
    )
