"""Where each editor looks for MCP servers and hooks, and the entry that memvet needs there.

An entry that is already there stays as it is, whatever its owner has made of it.
"""

import json
import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial

import tomlkit
from tomlkit.items import InlineTable

from .jsonc import Document
from .toml import parse, table_at

# From the words that start memvet and a file's text, to the file's new text.
Addition = Callable[[Sequence[str], str], str]

_HOOK_SECONDS = 15
_OUR_HOOK = re.compile(r"memvet[^|;&]* hook\b")
# These editors do not promise to start a server in the project's folder.
_IN_WORKSPACE = ("-C", "${workspaceFolder}")


def _json_server(key: str, options: Sequence[str], memvet: Sequence[str], text: str) -> str:
    document = Document(text)
    server = {"type": "stdio", "command": memvet[0], "args": [*memvet[1:], *options, "mcp"]}
    document.set_default((key, "memvet"), server)
    return document.text


def _codex_server(memvet: Sequence[str], text: str) -> str:
    document = parse(text)
    if table_at(document, "mcp_servers", "memvet") is not None:
        return text
    # The first call may have to read a long history.
    server = {"command": memvet[0], "args": [*memvet[1:], "mcp"], "tool_timeout_sec": 300}
    if isinstance(servers := table_at(document, "mcp_servers"), InlineTable):
        servers["memvet"] = server
        return document.as_string()
    # Among dotted keys, tomlkit would put the header above keys that are not its own.
    before = text.rstrip("\n") + "\n\n" if text.strip() else ""
    return before + tomlkit.dumps({"mcp_servers": {"memvet": server}})


def _claude_style_hooks(matchers: dict[str, str], memvet: Sequence[str], text: str) -> str:
    document = Document(text)
    for event, matcher in matchers.items():
        handlers = {"hooks": [{"type": "command", **_handler(memvet)}]}
        _add_hook(document, event, {"matcher": matcher, **handlers} if matcher else handlers)
    return document.text


def _cursor_hooks(memvet: Sequence[str], text: str) -> str:
    document = Document(text)
    document.set_default(("version",), 1)
    for event in ("sessionStart", "postToolUse"):
        _add_hook(document, event, _handler(memvet))
    return document.text


def _handler(memvet: Sequence[str]) -> dict[str, object]:
    # A teammate who has not installed memvet is not to get an error at every tool call.
    return {"command": f"{shlex.join([*memvet, 'hook'])} || true", "timeout": _HOOK_SECONDS}


def _add_hook(document: Document, event: str, entry: object) -> None:
    present = json.dumps(document.get(("hooks", event)))
    if not _OUR_HOOK.search(present) and json.dumps(entry) not in present:
        document.append(("hooks", event), entry)


_claude_hooks = partial(
    _claude_style_hooks,
    {
        "SessionStart": "",
        "PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
        # `git mv a b && make test` moves the file also when the tests fail.
        "PostToolUseFailure": "Bash",
    },
)

EDITORS: dict[str, dict[str, Addition]] = {
    "claude": {
        ".mcp.json": partial(_json_server, "mcpServers", ()),
        ".claude/settings.json": _claude_hooks,
    },
    "cursor": {
        ".cursor/mcp.json": partial(_json_server, "mcpServers", _IN_WORKSPACE),
        ".cursor/hooks.json": _cursor_hooks,
    },
    "codex": {
        ".codex/config.toml": _codex_server,
        ".codex/hooks.json": partial(
            _claude_style_hooks, {"SessionStart": "", "PostToolUse": "Bash|apply_patch"}
        ),
    },
    "vscode": {
        ".vscode/mcp.json": partial(_json_server, "servers", _IN_WORKSPACE),
        # VS Code runs Claude Code's hooks, so a file of its own would run ours twice.
        ".claude/settings.json": _claude_hooks,
    },
}
