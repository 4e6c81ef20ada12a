"""What an editor sends to a hook, and the reply that it understands.

Codex and VS Code follow Claude Code's format. Cursor's events start in lower case.
"""

import json
import os
import re
from typing import Any, NamedTuple, cast

from ...codebase.repository import Repository

_MAX_PATHS = 50
_PATH_KEYS = ("file_path", "notebook_path", "filePath", "path")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_SHELL_WORD = re.compile(r"""'([^'\n]+)'|"([^"\n]+)"|([^\s'";|&<>()]+)""")
_READING_TOOL = re.compile("read|grep|glob|list", re.IGNORECASE)
_EVENTS = ("sessionstart", "posttooluse", "posttoolusefailure")


class Event(NamedTuple):
    name: str
    session: str
    # A subagent shares its parent's session, but not what its parent has been told.
    agent: str
    folder: str
    # Absolute, and not all of them files: any word of a shell command may name one.
    paths: tuple[str, ...]
    resumed: bool
    only_reads: bool

    @property
    def starts_session(self) -> bool:
        return self.name.lower() == "sessionstart"

    @property
    def from_cursor(self) -> bool:
        return self.name[0].islower()


def read_event(payload: bytes) -> Event | None:
    """None for the events that memvet has nothing to say to."""
    fields = _as_object(json.loads(payload))
    name = _text(fields, "hook_event_name", "hookEventName")
    if name.lower() not in _EVENTS:
        return None
    # In a worktree, `cwd` follows the assistant and CLAUDE_PROJECT_DIR does not.
    folder = os.path.abspath(_text(fields, "cwd") or next(iter(fields.get("workspace_roots", "."))))
    names = _file_names(_as_object(fields.get("tool_input")))
    return Event(
        name,
        session=_text(fields, "conversation_id", "session_id", "sessionId"),
        agent=_text(fields, "agent_id"),
        folder=folder,
        paths=tuple(
            os.path.join(folder, name) for name in names[:_MAX_PATHS] if name.isprintable()
        ),
        resumed=fields.get("source") == "resume",
        only_reads=bool(_READING_TOOL.match(_text(fields, "tool_name"))),
    )


def reply(event: Event, context: str) -> str:
    """Context alone: a `decision` would block, and an "allow" would skip a permission prompt."""
    if event.from_cursor:
        return json.dumps({"additional_context": context})
    output = {"hookEventName": event.name, "additionalContext": context}
    return json.dumps({"hookSpecificOutput": output})


def _file_names(tool_input: dict[str, Any]) -> list[str]:
    if path := _text(tool_input, *_PATH_KEYS):
        return [path]
    command = _text(tool_input, "command")
    names = _PATCHED_FILE.findall(command) or map("".join, _SHELL_WORD.findall(command))
    return list(dict.fromkeys(names))


def _as_object(value: object) -> dict[str, Any]:
    return cast(dict[str, Any], value) if isinstance(value, dict) else {}


def _text(fields: dict[str, Any], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")


def from_root(repository: Repository, location: str) -> str:
    return os.path.relpath(os.path.realpath(location), repository.root)
