"""Claude Code's auto memory: Markdown files that it keeps for each project on this machine."""

import json
import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

from ...codebase.errors import MemvetError
from ..fields import digest, read_day, wording_of
from ..model import Collection, Lifespan, Memory, Passage, Problem, Scope
from ..parsing import MAX_MEMORY_BYTES, checked_text
from .front_matter import read_front_matter

# Past this length Claude Code cuts a project's name, and adds a hash.
_NAME_LENGTH = 200
_LIFESPANS: dict[str, Lifespan] = {
    "user": "semantic",
    "feedback": "semantic",
    "reference": "procedural",
}


def read_auto_memory(checkout: str) -> Collection:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute()
    try:
        folder = _chosen_folder(home / "settings.json") or _project_folder(home, checkout)
    except (OSError, ValueError, AttributeError, TypeError) as error:
        return Collection((), (Problem(str(home / "settings.json"), f"cannot read it: {error}"),))
    memories: list[Memory] = []
    problems: list[Problem] = []
    for file in sorted(file for file in folder.rglob("*.md") if file.is_file()):
        try:
            memories.append(_memory(file, str(file.relative_to(folder).with_suffix(""))))
        except (MemvetError, OSError) as error:
            problems.append(Problem(str(file), str(error)))
    return Collection(tuple(memories), tuple(problems))


def _chosen_folder(settings: Path) -> Path | None:
    """Only the user's own settings count: a repository must not point us at other files."""
    chosen = settings.exists() and json.loads(settings.read_bytes()).get("autoMemoryDirectory")
    return Path(chosen).expanduser() if chosen else None


def _project_folder(home: Path, checkout: str) -> Path:
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME") or re.sub("[^A-Za-z0-9]", "-", checkout)
    cut = list(home.glob(f"projects/{name[:_NAME_LENGTH]}*")) if name[_NAME_LENGTH:] else []
    return (cut[0] if len(cut) == 1 else home / "projects" / name[:_NAME_LENGTH]) / "memory"


def _memory(file: Path, name: str) -> Memory:
    with file.open("rb") as opened:
        text = checked_text(opened.read(MAX_MEMORY_BYTES + 1))
    lines = text.split("\n")
    front = read_front_matter(lines)
    nested = front.get("metadata")
    metadata = cast(dict[str, Any], nested) if isinstance(nested, dict) else {}
    modified = front.word("modified") or metadata.get("modified")
    body = "\n".join(lines[front.length :])
    return Memory(
        id=f"auto-memory:{name}",
        source="auto-memory",
        title=front.word("name") or name,
        body=body,
        text=text,
        file=str(file),
        line=1,
        version=digest(text),
        wording=wording_of(body, Scope()),
        passages=(Passage(str(file), front.length + 1, body),),
        summary=front.word("description"),
        lifespan=_LIFESPANS.get(front.word("type") or str(metadata.get("type")), "episodic"),
        origin="assistant",
        created=read_day("modified", modified or datetime.fromtimestamp(file.stat().st_mtime, UTC)),
        writable=False,
    )
